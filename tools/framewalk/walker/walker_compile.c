#include "walker/walker_compile.h"

#include "base/cache.h"
#include "base/cleanup.h"
#include "base/file.h"
#include "base/intern.h"
#include "base/process.h"
#include "program/compile.h"

char *walker_scratch(const struct isa *isa, const char *name, const char *part)
{
	return cleanup_scratch_path(
		text_format("walker-%s-%s%s", isa->name, name, part));
}

/* C++ gets the toolchain's own headers, since libstdc++'s need glibc's. */
static struct words compiler_for(const struct walker_options *options,
				 const struct isa *isa, bool is_cplusplus)
{
	struct words command = { 0 };

	words_add(&command, isa_tool(isa, is_cplusplus ? "g++" : "gcc"));
	words_split(&command,
		    file_read(isa_built_file(isa, "walker.flags")).bytes);
	WORDS_ADD(&command, "-isystem", process_built_file("share/walker"));
	if (is_cplusplus)
		WORDS_ADD(&command, "-std=gnu++17", "-fno-exceptions",
			  "-fno-rtti", "-fno-threadsafe-statics",
			  "-fno-gnu-unique", "-Dthread_local=");
	else
		WORDS_ADD(&command, "-std=gnu11",
			  "-Werror=implicit-function-declaration", "-nostdinc",
			  "-iwithprefix", "include", "-idirafter",
			  isa_built_file(isa, "sysroot/include"));
	words_append(&command, &options->cflags);
	return command;
}

struct words walker_compiler(const struct walker_options *options,
			     const struct isa *isa)
{
	return compiler_for(options, isa, false);
}

/*
 * An object is known by its command and its preprocessed source, in which -dD puts
 * the compiler's version. NULL if it may depend on more: the assembler reads files too.
 */
static char *cache_name(const struct words *compile)
{
	struct words command = { 0 };
	struct buffer text = { 0 };
	char *line = words_quote(compile), *name = NULL;

	words_append(&command, compile);
	WORDS_ADD(&command, "-E", "-dD");
	if (process_run(&command, &text, true) && text.size &&
	    !strstr(text.bytes, ".incbin") && !strstr(text.bytes, ".include")) {
		buffer_add(&text, line, strlen(line));
		name = text_format("walkers/%016" PRIx64 "-%zu",
				   intern_hash(text.bytes, text.size),
				   text.size);
	}
	free(text.bytes);
	return name;
}

/* In the cache, an object is followed by its hash. */
static bool recall(const char *name, const char *object)
{
	struct buffer kept = cache_read(name);
	size_t size = kept.size - sizeof(uint64_t);
	bool is_whole = kept.size > sizeof(uint64_t) &&
			!memcmp(kept.bytes + size,
				&(uint64_t){ intern_hash(kept.bytes, size) },
				sizeof(uint64_t));

	if (is_whole)
		file_write(object, kept.bytes, size);
	free(kept.bytes);
	return is_whole;
}

static void keep(const char *name, const char *object)
{
	struct buffer file = file_read(object);
	uint64_t hash = intern_hash(file.bytes, file.size);

	buffer_add(&file, &hash, sizeof(hash));
	cache_write(name, &file);
	free(file.bytes);
}

const char *walker_compile(const struct walker_options *options,
			   const struct isa *isa, const char *source,
			   const char *object)
{
	/* A tool takes "@name" for a file of options. */
	const char *operand =
		strchr("@-", *source) ? text_format("./%s", source) : source;
	struct words command;
	const char *name;

	if (compile_is_object(source))
		return operand;
	command = compiler_for(options, isa, compile_is_cplusplus(source));
	words_add(&command, operand);
	name = cache_name(&command);
	if (name && recall(name, object))
		return object;
	WORDS_ADD(&command, "-c", "-o", object);
	message_progress("%s: compiling %s", isa->name, source);
	if (!process_relay(&command))
		fail_input("%s does not compile for %s", source, isa->name);
	if (name)
		keep(name, object);
	return object;
}
