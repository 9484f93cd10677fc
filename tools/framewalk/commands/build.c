/* framewalk build */
#include "base/emit.h"
#include "commands/shared_options.h"
#include "program/program.h"

struct build_options {
	struct common_options common;
	struct compile_options compile;
	const char *output;
};

static const struct option_spec option_table[] = {
	{ "-o", "FILE", OPTION(text, build_options, output),
	  .help = "Where to put the task. Default: the first input's name, with .elf, in this directory" },
	{ .group = arch_group },
	OPTION_GROUP(compile_group, build_options, compile),
	{ .group = output_group },
	{ 0 },
};

static int build(void *given)
{
	const struct build_options *options = given;
	struct program_plan plan = { &options->compile,
				     .refuses_linked = true };
	struct isa_choice choice = isa_choose(options->common.arch);
	struct program programs[ISA_COUNT];
	struct output outputs[ISA_COUNT];
	const char *path = options->output;
	size_t count;

	program_plan(&plan, &options->common.operands, &(struct words){ 0 },
		     &choice);
	count = program_build(&plan, choice.only, programs);
	if (!path)
		path = text_format("%s.elf", path_stem(programs[0].name));
	else if (compile_is_source(path))
		fail_input("-o %s would replace a source file", path);

	for (size_t i = 0; i < count; i++)
		outputs[i] = output_open(
			path, choice.only ? NULL : programs[i].isa->name, 0777);
	for (size_t i = 0; i < count; i++) {
		const struct program *program = &programs[i];

		fwrite(program->image.bytes, 1, program->image.size,
		       outputs[i].stream);
		output_commit(&outputs[i]);
		emit_text(emit_run(program->isa->name), "output",
			  outputs[i].path);
		/* Say where it went, unless that is where the user said. */
		if (!options->common.json && outputs[i].path != options->output)
			printf("%s\n", outputs[i].path);
	}
	if (options->common.json)
		emit_print();
	return STATUS_DONE;
}

const struct command build_command = {
	.name = "build",
	.operands = "FILE...",
	.summary = "Compile a task",
	.description =
		"Builds a task from .c, .S, .o and .a files: a static ELF file, linked with\n"
		"newlib, that also runs under qemu-user and on Linux. When both ISAs are built,\n"
		"each one's name goes before the output's extension.",
	.example =
		"framewalk build --arch s390x --cc clang -Os -o demo.elf demo.c",
	.options = option_table,
	.options_size = sizeof(struct build_options),
	.run = build,
};
