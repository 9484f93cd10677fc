/*
 * framewalk image. The command that is to be built in runs as usual, but on a
 * machine that writes the image and boots nothing.
 */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/process.h"
#include "commands/bringup/bringup.h"
#include "commands/shared_options.h"
#include "machine/image.h"
#include "session/input.h"
#include "session/session.h"

#define PAGE 4096

struct image_options {
	struct common_options common; /* its operands are the inner command */
	const char *output;
	const char *base;
	const char *ram;
	const char *format;
};

static const struct option_spec option_table[] = {
	{ "-o", "FILE", OPTION(text, image_options, output),
	  .help = "Where to put the image" },
	{ "--base", "ADDRESS", OPTION(text, image_options, base),
	  .help = "Where it will be loaded. Default: 0x80200000 (riscv64) or 0x10000 (s390x)" },
	{ "--ram", "ADDRESS", OPTION(text, image_options, ram),
	  .help = "riscv64: where RAM begins, for U-Boot's booti. Default: the base's gigabyte" },
	{ "--format", "FORMAT", OPTION(choice, image_options, format),
	  .choices = "elf bin hex", .help = "elf, bin or hex" },
	{ .group = arch_group },
	{ .group = output_group },
	{ 0 },
};

/* Our own options may also stand among the inner command's. Returns the rest. */
static struct words take_own_options(struct common_options *options)
{
	const char **word = options->operands.word;
	struct words own = { 0 }, rest = { 0 };

	for (; *word && !text_equal(*word, "--"); word++) {
		bool has_value = text_equal(*word, "-o") ||
				 text_equal(*word, "--base") ||
				 text_equal(*word, "--ram") ||
				 text_equal(*word, "--format");

		if (has_value && word[1])
			words_add(&own, *word++);
		if (has_value || text_starts(*word, "-o") ||
		    text_starts(*word, "--base=") ||
		    text_starts(*word, "--ram=") ||
		    text_starts(*word, "--format=") ||
		    text_equal(*word, "--json"))
			words_add(&own, *word);
		else
			words_add(&rest, *word);
	}
	words_add_each(&rest, word);
	if (own.count)
		options_parse(options, own.word);
	return rest;
}

static void refuse_unused(const struct common_options *inner)
{
	static const char *const for_emulators[] = { "--machine", "--cpu",
						     "--bios", "--qemu",
						     "--timeout" };

	for (size_t i = 0; i < COUNT_OF(for_emulators); i++)
		if (options_given(inner, for_emulators[i]))
			fail_input("%s has no effect in an image",
				   for_emulators[i]);
	array_each(spec, &inner->specs)
		if (spec->for_report && !spec->changes_log &&
		    options_given(inner, spec->name))
			fail_input(
				"%s has no effect in an image; give it to `framewalk decode`",
				spec->name);
}

static struct common_options *read_inner_command(struct common_options *own)
{
	struct words rest = take_own_options(own);
	const struct command *command =
		command_find(own->commands, rest.word[0]);
	struct common_options *inner = options_new(own->commands, command);

	if (!command->fits_in_image)
		fail_input(
			"an image cannot hold %s, only run, verify, record, trace, skid or bringup",
			command->name);
	inner->arch = own->arch;
	options_parse(inner, rest.word + 1);
	if (inner->help) {
		options_print_help(inner);
		exit(STATUS_DONE);
	}
	if (command->has_log && !inner->operands.count)
		fail_input("an image of %s needs a program", command->name);
	refuse_unused(inner);
	if (text_equal(command->name, "record") &&
	    options_given(inner, "--skid"))
		message("--skid needs interrupts at exact instructions, so this image will run only under QEMU's -icount");
	process_verbose |= inner->verbose;
	return inner;
}

static uint64_t read_address(const char *option, const char *text,
			     bool may_be_zero)
{
	uint64_t address;
	char *end;

	errno = 0;
	address = strtoull(text, &end, text_starts(text, "0x") ? 16 : 10);
	if (*text < '0' || *text > '9' || *end || errno || address % PAGE ||
	    !(address || may_be_zero))
		fail_input(
			"%s needs a multiple of %d%s, such as 0x80200000, not '%s'%s",
			option, PAGE, may_be_zero ? "" : " above 0", text,
			text_starts(text, "0x") ?
				"" :
				" (without 0x it is decimal)");
	return address;
}

static const char *choose_format(const struct image_options *options)
{
	const char *extension = path_extension(options->output);

	if (options->format)
		return options->format;
	if (text_equal(extension, ".bin") || text_equal(extension, ".hex"))
		return extension + 1;
	return "elf";
}

/* A file on stdin becomes the task's input. A pipe might never end. */
static struct buffer read_input(void)
{
	struct stat status;

	if (!fstat(STDIN_FILENO, &status) && S_ISREG(status.st_mode))
		return file_read("/dev/stdin");
	return (struct buffer){ 0 };
}

static void emit(const struct image *image)
{
	array_each(file, &image->written) {
		json_t *json = emit_run(file->isa->name);

		emit_text(json, "file", file->path);
		emit_text(json, "format", image->format);
		emit_address(json, "base", file->base);
		emit_address(json, "end", file->end);
		emit_text(json, "arguments", file->arguments);
	}
	emit_print();
}

static int run(void *given)
{
	static struct image image = { .machine.run = image_write };
	struct image_options *options = given;
	struct common_options *inner = read_inner_command(&options->common);
	struct machine_options *machine =
		inner->command->has_log ?
			&((struct session_options *)inner)->machine :
			&((struct bringup_options *)inner)->machine;
	int status;

	if (!options->output)
		fail_input("image needs -o FILE");
	image.path = options->output;
	if (options->base)
		image.base = read_address("--base", options->base, false);
	image.has_ram = options->ram != NULL;
	if (image.has_ram)
		image.ram = read_address("--ram", options->ram, true);
	image.format = choose_format(options);
	image.quiet = options->common.json;
	if (inner->command->has_log)
		task_input.data = read_input();

	machine->replacement = &image.machine;
	status = inner->command->run(inner);
	if (status == STATUS_DONE && !image.written.count)
		fail_input(
			"--base %s picks an ISA that gets no image; give --arch",
			options->base);
	if (options->common.json)
		emit(&image);
	return status;
}

const struct command image_command = {
	.name = "image",
	.operands = "COMMAND [OPTION...] [PROGRAM...] [-- ARG...]",
	.summary = "Make one file for a board, with a command built in",
	.description =
		"Links the firmware with a command (run, verify, record, trace, skid or\n"
		"bringup), its options and its tasks, so that it boots with no initrd and no\n"
		"boot arguments. A file on stdin becomes the task's input. bringup prints TAP\n"
		"on the console; the others print a log, which `framewalk decode` reads.",
	.example =
		"framewalk image -o bringup.bin --base 0x80400000 bringup --quick",
	.options = option_table,
	.options_size = sizeof(struct image_options),
	.run = run,
	.wraps_command = true,
};
