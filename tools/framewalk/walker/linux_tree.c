/*
 * The walker shares its file with kernel-only code, and the file includes much
 * of the kernel. So it is preprocessed after our shim (lib/harness/linux), with
 * the tree's own <asm/...> headers and an empty file for every other one. Then
 * all that the entry point cannot reach is cut, and the rest compiled.
 */
#include "walker/linux_tree.h"

#include <dirent.h>
#include <errno.h>
#include <regex.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/process.h"
#include "walker/slice.h"

#define USUAL_ENTRY "arch_stack_walk_user"
#define PERF_ENTRY "perf_callchain_user"
#define GENERIC_ENTRY "unwind_user"
#define GENERIC_HOOKS "include/asm/unwind_user.h"

/* The shim replaces these headers, whose macros would override the shim's. */
static const char *const replaced[] = {
	"asm/atomic.h",	   "asm/barrier.h", "asm/bitops.h",
	"asm/bug.h",	   "asm/cmpxchg.h", "asm/compat.h",
	"asm/current.h",   "asm/mmu.h",	    "asm/page.h",
	"asm/percpu.h",	   "asm/pgtable.h", "asm/processor.h",
	"asm/rwonce.h",	   "asm/string.h",  "asm/thread_info.h",
	"asm/uaccess.h",   "asm/vdso.h",    "asm/linkage.h",
	"asm/byteorder.h", "asm/swab.h",
};

/* In Linux these arrive through the <linux/...> headers. */
static const char *const implied[] = { "<asm/ptrace.h", "<asm/sigcontext.h" };

struct headers {
	struct words directories; /* where real ones are found */
	const char *
		generic; /* the tree's include/, for the generic walker's own */
	const char *blanks; /* the directory of the empty ones */
	struct words seen;
};

static bool has(const char *directory, const char *name)
{
	return !access(text_format("%s/%s", directory, name), F_OK);
}

void linux_tree_check(const char *tree)
{
	struct stat status;

	if (stat(tree, &status))
		fail_input("--linux %s is not a Linux source tree: %m", tree);
	if (!S_ISDIR(status.st_mode))
		fail_input(
			"--linux %s is not a Linux source tree: it is not a directory",
			tree);
	if (!has(tree, "arch/riscv/kernel") && !has(tree, "arch/s390/kernel") &&
	    !(has(tree, "arch") && has(tree, "Kbuild")))
		fail_input(
			"--linux %s is not a Linux source tree: it has neither arch/riscv/kernel nor arch/s390/kernel",
			tree);
}

/* Counts the matches in a file, and adds the group of each to `groups`. */
static size_t search(const char *path, const char *pattern,
		     struct words *groups)
{
	struct buffer file = file_read(path);
	regmatch_t match[2];
	size_t count = 0;
	regex_t regex;

	regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE);
	for (const char *at = file.bytes;
	     at && !regexec(&regex, at, 2, match, count ? REG_NOTBOL : 0);
	     at += match[0].rm_eo, count++)
		if (groups)
			words_add(groups, text_until(at + match[1].rm_so,
						     at + match[1].rm_eo));
	regfree(&regex);
	free(file.bytes);
	return count;
}

/* In Linux's style, only a function's definition starts in the first column. */
static bool defines_entry(const char *path, const char *entry)
{
	return !access(path, F_OK) &&
	       search(path,
		      text_format("^([a-z_][a-z_ \t]*[ \t])?%s[ \t]*\\(",
				  entry),
		      NULL);
}

/* The file in that directory which defines `entry`, or NULL. */
static const char *find_entry(const char *directory, const char *entry)
{
	const char *usual = text_format("%s/stacktrace.c", directory);
	struct dirent **files;
	int count;

	if (defines_entry(usual, entry))
		return usual;
	count = scandir(directory, &files, NULL, alphasort);
	for (int i = 0; i < count; i++) {
		char *path = text_format("%s/%s", directory, files[i]->d_name);

		if (text_equal(path_extension(path), ".c") &&
		    defines_entry(path, entry))
			return path;
	}
	return NULL;
}

static void write_blank(const struct headers *headers, const char *name)
{
	char *path = text_format("%s/%s", headers->blanks, name);

	for (char *slash = path + strlen(headers->blanks); slash;
	     slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		if (mkdir(path, 0700) && errno != EEXIST)
			fail_run("%s: %m", path);
		*slash = '/';
	}
	file_write(path, "", 0);
}

/* `include` is <name> or "name", without its last character. */
static const char *find_header(const struct headers *headers,
			       const char *include, const char *includer)
{
	const char *name = include + 1;
	char *beside = path_folder(includer);

	if (*include == '"' && has(beside, name))
		return realpath(text_format("%s/%s", beside, name), NULL);
	for (size_t i = 0; i < COUNT_OF(replaced); i++)
		if (text_equal(name, replaced[i]))
			return NULL;
	words_each(directory, &headers->directories)
		if (has(directory, name))
			return text_format("%s/%s", directory, name);
	if (strstr(name, "/" GENERIC_ENTRY) && has(headers->generic, name))
		return text_format("%s/%s", headers->generic, name);
	return NULL;
}

/* Makes sure that every header which this file may include exists. */
static void provide_headers(struct headers *headers, const char *path)
{
	struct words includes = { 0 };

	if (words_contain(&headers->seen, path))
		return;
	words_add(&headers->seen, path);
	search(path, "^[ \t]*#[ \t]*include[ \t]*([<\"][^>\"]+)", &includes);
	words_each(include, &includes) {
		const char *name = include + 1;
		const char *header = find_header(headers, include, path);

		if (header)
			provide_headers(headers, header);
		/* A name with no folder may be the user's header, found by -I. */
		else if (*include == '<' && strchr(name, '/') &&
			 !strstr(name, ".."))
			write_blank(headers, name);
	}
}

static const char *linux_name(const struct isa *isa)
{
	return text_equal(isa->name, "s390x") ? "s390" : "riscv";
}

static const char *arch_folder(const char *tree, const struct isa *isa)
{
	return text_format("%s/arch/%s", realpath(tree, NULL), linux_name(isa));
}

static const char *entry_of(const struct walker_options *options)
{
	return options->linux_entry ?: USUAL_ENTRY;
}

bool linux_tree_owns(const struct walker_options *options, const char *path)
{
	const char *real = realpath(path, NULL);

	return options->linux_tree && real &&
	       text_equal(path_extension(path), ".c") &&
	       text_starts(real,
			   text_format("%s/",
				       realpath(options->linux_tree, NULL)));
}

static const char *generic_source(const char *tree, const struct isa *isa)
{
	const char *source = find_entry(text_format("%s/kernel/unwind",
						    realpath(tree, NULL)),
					GENERIC_ENTRY);

	if (!source)
		fail_input(
			"--linux %s is too old: nothing in kernel/unwind defines " GENERIC_ENTRY,
			tree);
	if (!has(arch_folder(tree, isa), GENERIC_HOOKS))
		fail_input("--linux %s has no arch/%s/" GENERIC_HOOKS
			   ", so its " GENERIC_ENTRY
			   " does not serve %s (--arch picks one ISA)",
			   tree, linux_name(isa), isa->name);
	return source;
}

const char *linux_tree_source(const struct walker_options *options,
			      const struct isa *isa)
{
	const char *tree = options->linux_tree, *entry = entry_of(options);
	const char *arch = arch_folder(tree, isa);
	const char *kernel = text_format("%s/kernel", arch);
	const char *source = text_equal(entry, GENERIC_ENTRY) ?
				     generic_source(tree, isa) :
				     find_entry(kernel, entry);

	if (source)
		return source;
	if (!has(arch, "kernel"))
		fail_input(
			"--linux %s has no arch/%s/kernel, so no %s: it is too old or incomplete (--arch picks one ISA)",
			tree, linux_name(isa), entry);
	fail_input(
		"--linux %s is too old for %s: nothing in arch/%s/kernel defines %s, which both ISAs have in Linux 6.12%s",
		tree, isa->name, linux_name(isa), entry,
		find_entry(kernel, PERF_ENTRY) ?
			" (try --linux-entry " PERF_ENTRY ")" :
			"");
}

/* They are compiled as one. The other entry points may call the usual one's file. */
static struct words list_sources(const struct walker_options *options,
				 const struct isa *isa)
{
	const char *usual = find_entry(
		text_format("%s/kernel", arch_folder(options->linux_tree, isa)),
		USUAL_ENTRY);
	struct words sources = { 0 };

	if (usual)
		words_add(&sources, usual);
	words_add_once(&sources, linux_tree_source(options, isa));
	words_each(path, &options->sources)
		if (linux_tree_owns(options, path))
			words_add_once(&sources, realpath(path, NULL));
	return sources;
}

/* The ways of unwinding that the architecture selects for the generic walker. */
static void add_selected(struct words *flags, const char *arch)
{
	struct words selected = { 0 };

	words_add(flags, "-DCONFIG_UNWIND_USER=1");
	if (has(arch, "Kconfig"))
		search(text_format("%s/Kconfig", arch),
		       "^[ \t]*select[ \t]+(HAVE_UNWIND_USER_[A-Z_]+)",
		       &selected);
	words_each(name, &selected)
		if (text_equal(name, "HAVE_UNWIND_USER_SFRAME"))
			message("the shim cannot run the tree's SFrame reader, so " GENERIC_ENTRY
				" is judged without it");
		else
			words_add(flags, text_format("-DCONFIG_%s=1", name));
}

static void run_compiler(const struct words *command, const char *source,
			 const struct isa *isa)
{
	if (!process_relay(command))
		fail_input(
			"%s does not compile for %s (if the shim lacks something that it uses, add that with --walker-cflags '-include FILE')",
			source, isa->name);
}

const char *linux_tree_compile(const struct walker_options *options,
			       const struct isa *isa,
			       const struct words *compiler)
{
	const char *shim = process_built_file("share/walker/linux");
	const char *arch = arch_folder(options->linux_tree, isa);
	const char *source = linux_tree_source(options, isa);
	struct words sources = list_sources(options, isa);
	const char *stem =
		cleanup_scratch_path(text_format("linux-%s", isa->name));
	const char *text = text_format("%s.i", stem);
	const char *object = text_format("%s.o", stem);
	struct words expand = { 0 }, compile = { 0 };
	struct headers headers = { .generic = text_format(
					   "%s/include",
					   realpath(options->linux_tree, NULL)),
				   .blanks = stem };
	struct buffer unit;

	message_progress("%s: compiling %s", isa->name, source);
	WORDS_ADD(&headers.directories, text_format("%s/include", arch),
		  text_format("%s/include/uapi", arch),
		  text_format("%s/%s", shim, isa->name));
	words_each(path, &sources)
		provide_headers(&headers, path);

	/* The shim comes before any -include of the user's. */
	WORDS_ADD(&expand, compiler->word[0], "-include",
		  text_format("%s/kernel.h", shim), "-include",
		  text_format("%s/%s/machine.h", shim, isa->name));
	words_add(&expand, text_format("-DSHIM_ENTRY_%s", entry_of(options)));
	if (text_equal(entry_of(options), GENERIC_ENTRY))
		add_selected(&expand, arch);
	words_add_each(&expand, compiler->word + 1);
	WORDS_ADD(&expand, "-I", headers.blanks);
	words_each(directory, &headers.directories)
		WORDS_ADD(&expand, "-I", directory);
	WORDS_ADD(&expand, "-idirafter", headers.generic);
	for (size_t i = 0; i < COUNT_OF(implied); i++) {
		const char *header = find_header(&headers, implied[i], source);

		if (header) {
			provide_headers(&headers, header);
			WORDS_ADD(&expand, "-include", header);
		}
	}
	words_each(path, &sources)
		WORDS_ADD(&expand, "-include", path);
	WORDS_ADD(&expand, "-w", "-E", text_format("%s/adapter.c", shim), "-o",
		  text);
	run_compiler(&expand, source, isa);

	unit = file_read(text);
	slice(unit.bytes, "fwalk_user_", text_format("%s/include/", arch));
	file_write(text, unit.bytes, unit.size);
	words_append(&compile, compiler);
	/* Most warnings would be about the expansions of the shim's macros. */
	WORDS_ADD(&compile, "-Wno-all", "-c", text, "-o", object);
	run_compiler(&compile, source, isa);
	return object;
}
