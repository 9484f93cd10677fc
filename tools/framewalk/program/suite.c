#include "program/suite.h"

#include <ctype.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/process.h"

char *suite_source(void)
{
	return process_built_file("share/suite/suite.c");
}

/* Each shape has a main() of its own, so all its symbols become SHAPE.symbol. */
static void rename_symbols(const struct isa *isa, const char *object,
			   const char *shape)
{
	struct words list = { 0 }, rename = { 0 }, seen = { 0 };
	struct buffer names = { 0 };

	WORDS_ADD(&list, isa_tool(isa, "nm"), "--defined-only",
		  "--format=just-symbols", object);
	WORDS_ADD(&rename, isa_tool(isa, "objcopy"), object);
	process_run(&list, &names, false);
	for (const char *name; (name = strsep(&names.bytes, "\n"));) {
		if ((!isalpha((unsigned char)*name) && *name != '_') ||
		    words_contain(&seen, name))
			continue;
		words_add(&seen, name);
		WORDS_ADD(&rename, "--redefine-sym",
			  text_format("%s=%s.%s", name, shape, name));
	}
	if (!process_relay(&rename))
		fail_input(
			"the suite's shape %s is no plain object file; check --cflags",
			shape);
}

/* `line` has the shape's name, its sources, and the flags that make it that shape. */
static char *compile_shape(const struct words *line, struct words *command,
			   const struct isa *isa)
{
	const char *shape = line->word[0];
	char *object = cleanup_scratch_path(text_format("%s.o", shape));

	for (const char **word = line->word + 1; *word; word++)
		words_add(command, **word == '-' ?
					   *word :
					   process_built_file(text_format(
						   "share/suite/%s", *word)));
	WORDS_ADD(command, "-r", "-nostdlib", "-no-pie", "-Wl,-z,noexecstack",
		  "-o", object);
	message_progress("%s: compiling the suite's shape %s", isa->name,
			 shape);
	if (!process_relay(command))
		fail_input("the suite's shape %s does not compile for %s",
			   shape, isa->name);
	rename_symbols(isa, object, shape);
	return object;
}

char *suite_compile(const struct compile_options *options,
		    const struct compiler *compiler, const struct isa *isa)
{
	char *lines = file_read(isa_built_file(isa, "suite.shapes")).bytes;
	struct compile_options with_shapes = *options;
	struct words inputs = { 0 }, shapes = { 0 };

	if (options->libc && text_equal(options->libc, "glibc"))
		fail_input(
			"the suite needs newlib, so --libc glibc needs a PROGRAM");
	words_add(&inputs, suite_source());
	while (lines && *lines) {
		struct words command = compile_command(options, compiler, isa);
		struct words line = { 0 };

		words_split(&line, strsep(&lines, "\n"));
		words_add(&inputs, compile_shape(&line, &command, isa));
		words_add(&shapes, text_format("each(%s)", line.word[0]));
	}
	with_shapes.cflags = (struct words){ 0 };
	words_add(&with_shapes.cflags,
		  text_format("-DSHAPES(each)=%s", words_join(&shapes, "")));
	words_append(&with_shapes.cflags, &options->cflags);
	return compile_task(&inputs, &with_shapes, compiler, isa);
}
