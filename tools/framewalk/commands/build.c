/* framewalk build */
#include "program/compile.h"
#include "program/program.h"
#include "base/emit.h"

static int build(const struct options *options)
{
	struct program programs[ISA_COUNT];
	struct output outputs[ISA_COUNT];
	size_t count = program_prepare(options, programs);
	const char *name = programs[0].name;
	const char *path = options->output;
	json_t *runs = json_array();

	if (!path)
		path = text_format("%.*s.elf",
				   (int)(path_extension(name) - name), name);
	else if (compile_is_source(path))
		message_fail(STATUS_BAD_INPUT,
			     "-o %s would replace a source file", path);

	for (size_t i = 0; i < count; i++)
		outputs[i] = program_open_output(&programs[i], path, 0777);
	for (size_t i = 0; i < count; i++) {
		const struct program *program = &programs[i];

		fwrite(program->image.bytes, 1, program->image.size,
		       outputs[i].stream);
		output_commit(&outputs[i]);
		json_array_append_new(runs,
				      json_pack("{ssso}", "arch",
						program->isa->name, "output",
						result_text(outputs[i].path)));
		/* Say where it went, unless that is where the user said. */
		if (!options->json && outputs[i].path != options->output)
			printf("%s\n", outputs[i].path);
	}
	if (options->json)
		result_print_json(runs);
	return STATUS_DONE;
}

const struct command build_command = {
	.name = "build",
	.bit = COMMAND_BUILD,
	.operands = "FILE...",
	.summary = "Compile a task",
	.description =
		"Builds a task from .c, .S, .o and .a files: a static ELF file, linked with\n"
		"newlib, that also runs under qemu-user and on Linux. When both ISAs are built,\n"
		"each one's name goes before the output's extension.",
	.example =
		"framewalk build --arch s390x --cc clang -Os -o demo.elf demo.c",
	.run = build,
};
