/*
 * framewalk image. The command that is to be built in runs as usual, up to the
 * point where it would boot. There we take what QEMU would have been given, and
 * link it into the firmware.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands/bringup/bringup.h"
#include "base/cleanup.h"
#include "machine/firmware.h"
#include "machine/image_format.h"
#include "base/process.h"
#include "report/report.h"
#include "session/session.h"

#define PAGE 4096
#define MAX_ARGUMENTS 895

#define BUILDABLE                                                        \
	(COMMAND_RUN | COMMAND_VERIFY | COMMAND_RECORD | COMMAND_TRACE | \
	 COMMAND_SKID | COMMAND_BRINGUP)

static struct {
	struct options own;
	struct options inner;
	uint64_t base; /* 0 for each ISA's usual one */
	const char *format;
	struct buffer input;
	json_t *runs;
} image;

/* Our own options may also stand among the inner command's. Returns the rest. */
static struct words take_own_options(const char **word)
{
	struct words own = { 0 }, rest = { 0 };

	for (; *word && !text_equal(*word, "--"); word++) {
		bool has_value = text_equal(*word, "-o") ||
				 text_equal(*word, "--base") ||
				 text_equal(*word, "--format");

		if (has_value && word[1])
			words_add(&own, *word++);
		if (has_value || text_starts(*word, "-o") ||
		    text_starts(*word, "--base=") ||
		    text_starts(*word, "--format=") ||
		    text_equal(*word, "--json"))
			words_add(&own, *word);
		else
			words_add(&rest, *word);
	}
	words_add_each(&rest, word);
	if (own.count)
		options_parse(&image.own, &image_command, (char **)own.word);
	return rest;
}

static void refuse_unused(const struct options *inner)
{
	const struct {
		const char *name;
		bool given;
		bool for_decode;
	} unused[] = {
		{ "--machine", inner->machine != NULL, false },
		{ "--cpu", inner->cpu != NULL, false },
		{ "--bios", inner->bios != NULL, false },
		{ "--qemu", inner->qemu != NULL, false },
		{ "--timeout", inner->timeout > 0, false },
		{ "--require", inner->required.count > 0, true },
		{ "--baseline", inner->baseline != NULL, true },
		{ "--tap", inner->tap, true },
		{ "--samples", inner->samples_file != NULL, true },
		{ "--folded", inner->folded_file != NULL, true },
		{ "--svg", inner->svg_file != NULL, true },
		{ "--offsets", inner->offsets, true },
	};

	for (size_t i = 0; i < COUNT_OF(unused); i++)
		if (unused[i].given)
			message_fail(STATUS_BAD_INPUT,
				     "%s has no effect in an image%s",
				     unused[i].name,
				     unused[i].for_decode ?
					     "; give it to `framewalk decode`" :
					     "");
}

static void read_inner_command(void)
{
	struct words rest = take_own_options(image.own.inputs.word);
	const struct command *command = command_find(rest.word[0]);
	struct options *inner = &image.inner;

	if (!(command->bit & BUILDABLE))
		message_fail(
			STATUS_BAD_INPUT,
			"an image cannot hold %s, only run, verify, record, trace, skid or bringup",
			command->name);
	inner->arch = image.own.arch;
	options_parse(inner, command, (char **)rest.word + 1);
	if (inner->help) {
		options_print_help(command);
		exit(STATUS_DONE);
	}
	if (command->bit != COMMAND_BRINGUP && !inner->inputs.count)
		message_fail(STATUS_BAD_INPUT, "an image of %s needs a program",
			     command->name);
	refuse_unused(inner);
	if (command->bit == COMMAND_RECORD && inner->skid)
		message("--skid needs interrupts at exact instructions, so this image will run only under QEMU's -icount");
	process_verbose |= inner->verbose;
}

static bool fits(const struct isa *isa)
{
	return !image.base ||
	       (image.base >= isa->lowest_base && image.base < isa->base_limit);
}

static _Noreturn void refuse_base(const struct isa *isa)
{
	message_fail(STATUS_BAD_INPUT,
		     "--base for %s must be from %#" PRIx64
		     " and below %#" PRIx64,
		     isa->name, isa->lowest_base, isa->base_limit);
}

static void read_base(const char *text)
{
	char *end;

	errno = 0;
	image.base = strtoull(text, &end, text_starts(text, "0x") ? 16 : 10);
	if (*text < '0' || *text > '9' || *end || errno || !image.base ||
	    image.base % PAGE)
		message_fail(
			STATUS_BAD_INPUT,
			"--base needs a multiple of %d above 0, such as 0x80200000, not '%s'%s",
			PAGE, text,
			text_starts(text, "0x") ?
				"" :
				" (without 0x it is decimal)");
}

static const char *choose_format(void)
{
	const char *extension = path_extension(image.own.output);

	if (image.own.format)
		return image.own.format;
	if (text_equal(extension, ".bin") || text_equal(extension, ".hex"))
		return extension + 1;
	return "elf";
}

/* A file on stdin becomes the task's input. A pipe might never end. */
static void read_input(void)
{
	struct stat status;

	if (!fstat(STDIN_FILENO, &status) && S_ISREG(status.st_mode))
		image.input = file_read("/dev/stdin");
}

/* Wraps bytes in an object file, in the section that the linker script names. */
static const char *wrap(const struct isa *isa, const char *section,
			const void *bytes, size_t size)
{
	const char *name = text_format("%s%s", isa->name, section);
	const char *data = cleanup_scratch_path(name);
	const char *object = text_format("%s.o", data);
	struct words command = { 0 };

	file_write(data, bytes, size);
	/* Its symbols are named after the path, which differs from run to run. */
	WORDS_ADD(&command, isa_tool(isa, "objcopy"), "-I", "binary", "-O",
		  isa->elf_target, "--strip-all", "--rename-section",
		  text_format(".data=%s,alloc,load,readonly,data,contents",
			      section),
		  data, object);
	if (!process_run_aloud(&command))
		message_fail(STATUS_RUN_FAILED, "%s failed", command.word[0]);
	return object;
}

static void announce(const struct isa *isa, const char *path,
		     const struct flat *flat, const char *arguments)
{
	json_array_append_new(image.runs,
			      json_pack("{sssosssososo}", "arch", isa->name,
					"file", result_text(path), "format",
					image.format, "base",
					result_address(flat->entry), "end",
					result_address(flat->end), "arguments",
					result_text(arguments)));
	if (!image.own.json)
		message("%s: wrote %s (%s), which takes %#" PRIx64
			" to %#" PRIx64,
			isa->name, path, image.format, flat->entry, flat->end);
}

/* `initrd` may be NULL. With `both`, the other ISA's image is asked for too. */
static void make_image(const struct isa *isa, bool both,
		       const struct words *boot_arguments,
		       const struct buffer *initrd)
{
	const struct isa *other = &isa_table[isa == isa_table];
	char *arguments = words_join(boot_arguments, " ");
	struct words objects = { 0 };
	struct output output;
	struct flat flat;

	/* An address that only one of them can have picks that ISA. */
	if (!fits(isa) && !(both && fits(other)))
		refuse_base(isa);
	if (!fits(isa))
		return;
	if (strlen(arguments) > MAX_ARGUMENTS)
		message_fail(STATUS_BAD_INPUT,
			     "the boot arguments are longer than %d characters",
			     MAX_ARGUMENTS);
	output = output_open(image.own.output,
			     both && fits(other) ? isa->name : NULL, 0666);

	words_add(&objects, wrap(isa, ".builtin.arguments", arguments,
				 strlen(arguments)));
	if (initrd)
		words_add(&objects, wrap(isa, ".builtin.initrd", initrd->bytes,
					 initrd->size));
	flat = flat_read(
		firmware_build(&image.inner, isa, &objects, image.base));
	if (flat.end > isa->base_limit)
		message_fail(STATUS_BAD_INPUT,
			     "the image would end at %#" PRIx64
			     ", and for %s it must end below %#" PRIx64,
			     flat.end, isa->name, isa->base_limit);
	image_format_write(output.stream, image.format, isa, &flat);
	output_commit(&output);
	announce(isa, output.path, &flat, arguments);
	flat_free(&flat);
}

static struct qemu_outcome take_job(struct run *run, const struct qemu_job *job)
{
	struct qemu_job fed = *job;
	struct buffer initrd;

	fed.bundle.input =
		(struct bundle_part){ image.input.bytes, image.input.size };
	initrd = qemu_initrd(&fed);
	make_image(job->isa, run->program->one_of_two, &job->boot_arguments,
		   &initrd);
	free(initrd.bytes);
	return (struct qemu_outcome){ 0 };
}

static void make_bringup_images(void)
{
	struct words arguments = bringup_boot_arguments(&image.inner);
	const char *arch = image.inner.arch;

	for (size_t i = 0; i < ISA_COUNT; i++)
		if (!arch || text_equal(arch, isa_table[i].name))
			make_image(&isa_table[i], !arch, &arguments, NULL);
}

static int run(const struct options *options)
{
	static const struct stand_in stand_in = { take_job, .silent = true };
	int status = STATUS_DONE;

	image.own = *options;
	image.runs = json_array();
	read_inner_command();
	if (!image.own.output)
		message_fail(STATUS_BAD_INPUT, "image needs -o FILE");
	if (image.own.base)
		read_base(image.own.base);
	image.format = choose_format();

	if (image.inner.command->bit == COMMAND_BRINGUP) {
		make_bringup_images();
	} else {
		read_input();
		session_replace_machine(&stand_in);
		status = image.inner.command->run(&image.inner);
	}
	if (image.own.json)
		result_print_json(image.runs);
	return status;
}

const struct command image_command = {
	.name = "image",
	.bit = COMMAND_IMAGE,
	.operands = "COMMAND [OPTION...] [PROGRAM...] [-- ARG...]",
	.summary = "Make one file for a board, with a command built in",
	.description =
		"Links the firmware with a command (run, verify, record, trace, skid or\n"
		"bringup), its options and its tasks, so that it boots with no initrd and no\n"
		"boot arguments. A file on stdin becomes the task's input. bringup prints TAP\n"
		"on the console; the others print a log, which `framewalk decode` reads.",
	.example =
		"framewalk image -o bringup.bin --base 0x80400000 bringup --quick",
	.run = run,
};
