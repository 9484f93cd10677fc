/*
 * The walker shares its file with kernel-only code, and the file includes much
 * of the kernel. So it is preprocessed after our shim (lib/harness/linux), with
 * the tree's own <asm/...> headers and an empty file for every other one. Then
 * all that the entry point cannot reach is cut, and the rest compiled.
 */
#include "walker/linux_tree.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/process.h"
#include "walker/linux_headers.h"
#include "walker/slice.h"

#define USUAL_ENTRY "arch_stack_walk_user"
#define PERF_ENTRY "perf_callchain_user"
#define GENERIC_ENTRY "unwind_user"
#define GENERIC_HOOKS "include/asm/unwind_user.h"
#define WAY "HAVE_UNWIND_USER_"

/* The ways that have a reader in a file of its own: see lib/harness/linux/readers.h. */
static const struct {
	const char *way, *function;
} readers[] = { { "SFRAME", "sframe_add_section" },
		{ "EH_FRAME", "eh_frame_add_section" } };

void linux_tree_check(const char *tree)
{
	struct stat status;

	if (stat(tree, &status))
		fail_input("--linux %s is not a Linux source tree: %m", tree);
	if (!S_ISDIR(status.st_mode))
		fail_input(
			"--linux %s is not a Linux source tree: it is not a directory",
			tree);
	if (!file_is_in(tree, "arch/riscv/kernel") &&
	    !file_is_in(tree, "arch/s390/kernel") &&
	    !(file_is_in(tree, "arch") && file_is_in(tree, "Kbuild")))
		fail_input(
			"--linux %s is not a Linux source tree: it has neither arch/riscv/kernel nor arch/s390/kernel",
			tree);
}

/* In Linux's style, only a function's definition starts in the first column. */
static bool defines_entry(const char *path, const char *entry)
{
	return !access(path, F_OK) &&
	       file_search(path,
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

static const char *linux_name(const struct isa *isa)
{
	return text_equal(isa->name, "s390x") ? "s390" : "riscv";
}

static const char *arch_folder(const char *tree, const struct isa *isa)
{
	return text_format("%s/arch/%s", realpath(tree, NULL), linux_name(isa));
}

static const char *unwind_folder(const char *tree)
{
	return text_format("%s/kernel/unwind", realpath(tree, NULL));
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
	const char *source = find_entry(unwind_folder(tree), GENERIC_ENTRY);

	if (!source)
		fail_input(
			"--linux %s is too old: nothing in kernel/unwind defines " GENERIC_ENTRY,
			tree);
	if (!file_is_in(arch_folder(tree, isa), GENERIC_HOOKS))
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
	if (!file_is_in(arch, "kernel"))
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

/*
 * The generic walker's ways of unwinding, such as "SFRAME": those that the
 * architecture selects, and then as -D and -U in the user's flags say.
 */
static struct words list_ways(const struct walker_options *options,
			      const char *arch)
{
	struct words named = { 0 }, ways = { 0 };

	if (text_equal(entry_of(options), GENERIC_ENTRY) &&
	    file_is_in(arch, "Kconfig"))
		file_search(text_format("%s/Kconfig", arch),
			    "^[ \t]*select[ \t]+" WAY "([A-Z_]+)", &named);
	words_each(flag, &options->cflags)
		if (text_starts(flag, "-DCONFIG_" WAY))
			words_add(&named,
				  text_before(flag + strlen("-DCONFIG_" WAY),
					      "="));
	words_each(way, &named)
		if (!words_contain(&options->cflags,
				   text_format("-UCONFIG_" WAY "%s", way)))
			words_add_once(&ways, way);
	if (!ways.count && text_equal(entry_of(options), GENERIC_ENTRY))
		message("no " WAY " option is on, so " GENERIC_ENTRY
			" has no way to unwind (they are read from %s/Kconfig)",
			arch);
	return ways;
}

static const char *reader_source(const char *tree, const char *way,
				 const char *function)
{
	const char *source = find_entry(unwind_folder(tree), function);

	if (!source)
		fail_input(
			"--linux %s has no reader for " WAY
			"%s: nothing in kernel/unwind defines %s (--walker-cflags -UCONFIG_" WAY
			"%s goes without)",
			tree, way, function, way);
	return source;
}

/* They are compiled as one. The other entry points may call the usual one's file. */
static struct words list_sources(const struct walker_options *options,
				 const struct isa *isa,
				 const struct words *ways)
{
	const char *tree = options->linux_tree;
	const char *usual = find_entry(
		text_format("%s/kernel", arch_folder(tree, isa)), USUAL_ENTRY);
	struct words sources = { 0 };

	if (usual)
		words_add(&sources, usual);
	words_add_once(&sources, linux_tree_source(options, isa));
	for (size_t i = 0; i < COUNT_OF(readers); i++)
		if (words_contain(ways, readers[i].way))
			words_add_once(&sources,
				       reader_source(tree, readers[i].way,
						     readers[i].function));
	words_each(path, &options->sources)
		if (linux_tree_owns(options, path))
			words_add_once(&sources, realpath(path, NULL));
	return sources;
}

static void run_compiler(const struct words *command, const char *tree,
			 const struct isa *isa)
{
	if (!process_relay(command))
		fail_input(
			"the walker of %s does not compile for %s (if the shim lacks something that it uses, add that with --walker-cflags '-include FILE')",
			tree, isa->name);
}

const char *linux_tree_compile(const struct walker_options *options,
			       const struct isa *isa,
			       const struct words *compiler)
{
	const char *shim = process_built_file("share/walker/linux");
	const char *arch = arch_folder(options->linux_tree, isa);
	const char *source = linux_tree_source(options, isa);
	struct words ways = list_ways(options, arch);
	struct words sources = list_sources(options, isa, &ways);
	const char *stem =
		cleanup_scratch_path(text_format("linux-%s", isa->name));
	const char *text = text_format("%s.i", stem);
	const char *object = text_format("%s.o", stem);
	struct words expand = { 0 }, compile = { 0 };
	struct linux_headers headers = {
		.generic = text_format("%s/include",
				       realpath(options->linux_tree, NULL)),
		.blanks = stem
	};
	struct buffer unit;

	message_progress("%s: compiling %s", isa->name, source);
	WORDS_ADD(&headers.directories, text_format("%s/include", arch),
		  text_format("%s/include/uapi", arch),
		  text_format("%s/%s", shim, isa->name));

	/* The shim comes before any -include of the user's. */
	WORDS_ADD(&expand, compiler->word[0], "-include",
		  text_format("%s/kernel.h", shim), "-include",
		  text_format("%s/%s/machine.h", shim, isa->name));
	words_add(&expand, text_format("-DSHIM_ENTRY_%s", entry_of(options)));
	if (text_equal(entry_of(options), GENERIC_ENTRY))
		words_add(&expand, "-DCONFIG_UNWIND_USER=1");
	words_each(way, &ways)
		words_add(&expand, text_format("-DCONFIG_" WAY "%s=1", way));
	words_add_each(&expand, compiler->word + 1);
	linux_headers_provide(&headers, &sources, &expand);
	words_each(path, &sources)
		WORDS_ADD(&expand, "-include", path);
	WORDS_ADD(&expand, "-w", "-E", text_format("%s/adapter.c", shim), "-o",
		  text);
	run_compiler(&expand, options->linux_tree, isa);

	unit = file_read(text);
	slice(unit.bytes, "fwalk_user_", text_format("%s/include/", arch));
	file_write(text, unit.bytes, unit.size);
	words_append(&compile, compiler);
	/* Most warnings would be about the expansions of the shim's macros. */
	WORDS_ADD(&compile, "-Wno-all", "-c", text, "-o", object);
	run_compiler(&compile, options->linux_tree, isa);
	return object;
}
