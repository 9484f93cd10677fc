#include "program/compile.h"

#include <glob.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/process.h"
#include "program/elf_check.h"

/* The first line that `program option` prints. */
static char *first_line(const char *program, const char *option)
{
	struct words command = { 0 };
	struct buffer answer = { 0 };

	WORDS_ADD(&command, program, option);
	if (!process_run(&command, &answer, true))
		fail_input("%s is not GCC or Clang: `%s %s` failed", program,
			   program, option);
	answer.bytes[strcspn(answer.bytes, "\n")] = '\0';
	return answer.bytes;
}

/* 0 if `path` is not a Clang. Debian installs clang-N beside an older clang. */
static long clang_version(const char *path)
{
	const char *suffix = path_name(path) + strlen("clang");
	long version;
	char *end;

	if (access(path, X_OK))
		return 0;
	if (!*suffix)
		return strtol(first_line(path, "-dumpversion"), NULL, 10);
	version = strtol(suffix + 1, &end, 10);
	return *suffix == '-' && !*end ? version : 0;
}

static const char *newest_clang(void)
{
	const char *search = getenv("PATH");
	char *directories = text_format("%s", search ?: "/usr/bin");
	struct words seen = { 0 };
	const char *newest = NULL;
	long newest_version = 0;

	while (directories) {
		glob_t found;

		if (glob(text_format("%s/clang*", strsep(&directories, ":")), 0,
			 NULL, &found))
			continue;
		for (size_t i = 0; i < found.gl_pathc; i++) {
			const char *path = found.gl_pathv[i];
			long version;

			if (words_contain(&seen, path_name(path)))
				continue;
			words_add(&seen, path_name(path));
			version = clang_version(path);
			if (version > newest_version) {
				newest_version = version;
				newest = path;
			}
		}
	}
	if (!newest)
		fail_input(
			"--cc clang: no Clang is installed (Debian's package is clang-19)");
	return newest;
}

struct compiler compile_find_compiler(const char *name)
{
	const char *target;

	if (!name || text_equal(name, "gcc"))
		return (struct compiler){ 0 };
	if (text_equal(name, "clang"))
		return (struct compiler){ newest_clang(), true, NULL };
	if (strstr(first_line(name, "--version"), "clang"))
		return (struct compiler){ name, true, NULL };

	target = first_line(name, "-dumpmachine");
	for (size_t i = 0; i < ISA_COUNT; i++)
		if (text_starts(target, isa_table[i].name))
			return (struct compiler){ name, false, &isa_table[i] };
	fail_input("%s compiles for '%s', not for riscv64 or s390x", name,
		   target);
}

bool compile_is_cplusplus(const char *path)
{
	const char *extension = path_extension(path);

	return text_equal(extension, ".cc") || text_equal(extension, ".cpp");
}

bool compile_is_source(const char *path)
{
	const char *extension = path_extension(path);

	return !strcasecmp(extension, ".c") || !strcasecmp(extension, ".s") ||
	       compile_is_cplusplus(path);
}

bool compile_is_object(const char *path)
{
	const char *extension = path_extension(path);

	return text_equal(extension, ".o") || text_equal(extension, ".a");
}

/* The flags that affect the code. --cflags come later, and override them. */
static struct words default_flags(const struct compile_options *options,
				  const struct isa *isa)
{
	const char *level = options->optimization;
	struct words flags = { 0 };

	WORDS_ADD(&flags, text_format("-O%s", level ?: "2"), "-g",
		  "-fasynchronous-unwind-tables");
	words_add_each(&flags, isa->cflags);
	return flags;
}

char *compile_flags(const struct compile_options *options,
		    const struct isa *isa)
{
	struct words flags = default_flags(options, isa);

	words_append(&flags, &options->cflags);
	return words_join(&flags, " ");
}

/* The compiler and the flags that compiling and linking share. `newlib` may be NULL. */
static struct words start_command(const struct compile_options *options,
				  const struct compiler *compiler,
				  const struct isa *isa, const char *newlib)
{
	struct words flags = default_flags(options, isa);
	struct words command = { 0 };

	words_add(&command, compiler->program ?: isa_tool(isa, "gcc"));
	if (compiler->is_clang)
		/* GNU ld 2.40 crashes on Clang 19's DWARF 5 for riscv64. */
		WORDS_ADD(&command,
			  text_format("--target=%s-linux-gnu", isa->name),
			  "-Qunused-arguments", "-fdebug-default-version=4");
	/* The compiler's own headers come first, then newlib's; never glibc's. */
	if (newlib && compiler->is_clang)
		words_add(&command, "-nostdlibinc");
	else if (newlib)
		WORDS_ADD(&command, "-nostdinc", "-iwithprefix", "include");
	if (newlib)
		WORDS_ADD(&command, "-idirafter",
			  text_format("%s/include", newlib), "-fno-pie",
			  "-fno-stack-protector");
	words_append(&command, &flags);
	return command;
}

/* A compiler takes "@name" for a file of options. */
static const char *operand(const char *path)
{
	return *path == '@' ? text_format("./%s", path) : path;
}

/*
 * Mapping symbols and local labels mark places inside functions, and other
 * tools would show them in place of the functions' names.
 */
static void strip_labels(const struct isa *isa, const char *task)
{
	struct words command = { 0 };

	WORDS_ADD(&command, isa_tool(isa, "objcopy"), "--wildcard", "-N", "$x*",
		  "-N", "$d", "-N", "$d.*", "-N", ".L*", task);
	if (!process_relay(&command))
		fail_input(
			"the compiler's output for %s is not a program; check --cflags",
			isa->name);
}

/* A linker ignores a file's wish for an executable stack under task.ld. */
static void add_object(struct words *link, const char *path)
{
	struct buffer file = file_read(path);

	words_add(link, path);
	if (elf_check_executable_stack(path, &file))
		words_add_once(link, "-Wl,--defsym=__executable_stack=1");
	free(file.bytes);
}

/* The first C++ source, or NULL. */
static const char *find_cplusplus(const struct words *inputs,
				  const struct compile_options *options)
{
	words_each(input, inputs) {
		if (!compile_is_cplusplus(input))
			continue;
		if (options->libc && !text_equal(options->libc, "glibc"))
			fail_input("%s is C++, which needs --libc glibc",
				   input);
		return input;
	}
	return NULL;
}

static char *find_newlib(const char *libc, const struct isa *isa)
{
	char *sysroot;

	if (!libc || text_equal(libc, "newlib"))
		return isa_built_file(isa, "sysroot");
	sysroot = text_format("%s/%s/sysroot", libc, isa->name);
	if (access(text_format("%s/lib/libc.a", sysroot), R_OK))
		fail_input(
			"--libc takes newlib, glibc, or a folder that `make libc BUILD=FOLDER` has filled; there is no %s/lib/libc.a",
			sysroot);
	return sysroot;
}

struct words compile_command(const struct compile_options *options,
			     const struct compiler *compiler,
			     const struct isa *isa)
{
	struct words command = start_command(options, compiler, isa,
					     find_newlib(options->libc, isa));

	words_append(&command, &options->cflags);
	return command;
}

char *compile_task(const struct words *inputs,
		   const struct compile_options *options,
		   const struct compiler *compiler, const struct isa *isa)
{
	bool has_cplusplus = find_cplusplus(inputs, options);
	bool has_glibc = has_cplusplus ||
			 (options->libc && text_equal(options->libc, "glibc"));
	char *newlib = has_glibc ? NULL : find_newlib(options->libc, isa);
	char *task = cleanup_scratch_path(text_format("%s.elf", isa->name));
	struct words link = start_command(options, compiler, isa, newlib);

	if (newlib)
		WORDS_ADD(&link, "-static", "-no-pie", "-nostdlib",
			  "-Wl,--eh-frame-hdr,--build-id=none,-z,noexecstack",
			  "-T", text_format("%s/lib/task.ld", newlib),
			  text_format("-L%s/lib", newlib),
			  text_format("%s/lib/crt0.o", newlib));

	/*
	 * The linker may record an object file's name, so each gets a fixed
	 * one. The compiler's random names would make equal builds differ.
	 */
	for (size_t i = 0; i < inputs->count; i++) {
		const char *input = operand(inputs->word[i]);
		struct words command;
		char *object;

		if (!compile_is_source(input)) {
			add_object(&link, input);
			continue;
		}
		object = cleanup_scratch_path(text_format("%zu.o", i));
		command = start_command(options, compiler, isa, newlib);
		words_append(&command, &options->cflags);
		/* GCC notes its flags in the DWARF by itself. */
		if (compiler->is_clang)
			WORDS_ADD(&command, "-Xclang", "-dwarf-debug-flags",
				  "-Xclang", compile_flags(options, isa));
		/* We take this for C from a caseless file system, not for C++. */
		if (text_equal(path_extension(input), ".C"))
			WORDS_ADD(&command, "-x", "c");
		WORDS_ADD(&command, "-c", input, "-o", object);
		message_progress("%s: compiling %s", isa->name, input);
		if (!process_relay(&command))
			fail_input("%s does not compile for %s", input,
				   isa->name);
		add_object(&link, object);
	}

	words_append(&link, &options->cflags);
	/* The driver is C's, so do what C++'s would. */
	if (has_cplusplus && !words_contain(&link, "-static-libgcc"))
		words_add(&link, "-shared-libgcc");
	if (has_cplusplus)
		words_add(&link, words_contain(&link, "-static-libstdc++") ?
					 "-l:libstdc++.a" :
					 "-lstdc++");
	if (has_glibc)
		WORDS_ADD(&link, "-Wl,--as-needed", "-lm", "-o", task);
	else
		WORDS_ADD(&link, "-Wl,--start-group", "-lm", "-lc", "-lgcc",
			  "-lgcc_eh", "-Wl,--end-group", "-o", task);
	if (!process_relay(&link))
		fail_input("%s does not link for %s", words_join(inputs, " "),
			   isa->name);
	strip_labels(isa, task);
	message_clear_progress();
	return task;
}
