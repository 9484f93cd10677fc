/* Hercules, a second implementation of s390x. Its stdin takes commands. */
#include <fnmatch.h>
#include <libgen.h>
#include <sys/resource.h>

#include "base/cleanup.h"
#include "base/process.h"
#include "machine/emulator.h"
#include "machine/firmware.h"
#include "machine/flat.h"

#define MAX_CPUS 8

/* The status of `env` if it finds no program. */
#define NOT_FOUND 127

/* From the entry point, as drivers/s390x/platform.c reads them. */
#define INITRD_START 0x408
#define INITRD_SIZE 0x410
#define COMMAND_LINE 0x480
#define COMMAND_LINE_SIZE 896

#define MEGABYTE (UINT64_C(1) << 20)

static char *write_text(const char *name, const char *text)
{
	char *path = cleanup_scratch_path(name);

	file_write(path, text, strlen(text));
	return path;
}

/* Writes a file, and adds it to the list of those to be loaded. */
static void place(struct words *list, const char *name, uint64_t address,
		  const void *bytes, size_t size)
{
	file_write(cleanup_scratch_path(name), bytes, size);
	words_add(list, text_format("%s 0x%" PRIx64 "\n", name, address));
}

/* Does what QEMU's loader would. */
static void write_memory(const struct machine_job *job)
{
	struct flat flat =
		flat_read(firmware_build(job->walkers, job->isa, NULL, 0));
	char *arguments = words_join(&job->boot_arguments, " ");
	struct words list = { 0 };
	char psw[sizeof(uint64_t)];

	if (strlen(arguments) >= COMMAND_LINE_SIZE)
		fail_input("the boot arguments are longer than %d characters",
			   COMMAND_LINE_SIZE - 1);
	memcpy(flat.bytes.bytes + COMMAND_LINE, arguments,
	       strlen(arguments) + 1);
	if (machine_has_initrd(job)) {
		uint64_t address = (flat.end / MEGABYTE + 1) * MEGABYTE;
		struct buffer initrd = machine_initrd(job);

		flat_store(flat.bytes.bytes + INITRD_START, address, 8);
		flat_store(flat.bytes.bytes + INITRD_SIZE, initrd.size, 8);
		place(&list, "initrd", address, initrd.bytes, initrd.size);
		free(initrd.bytes);
	}
	flat_store(psw, flat_psw(&flat), sizeof(psw));
	place(&list, "psw", 0, psw, sizeof(psw));
	place(&list, "firmware.bin", flat.entry, flat.bytes.bytes,
	      flat.bytes.size);
	write_text("firmware.ins", words_join(&list, ""));
	flat_free(&flat);
}

/*
 * Hercules needs a device. With no terminal among them, it opens no network
 * port. By default it would change the priority of its threads.
 */
static char *write_configuration(unsigned long cpus)
{
	int nice = getpriority(PRIO_PROCESS, 0);

	return write_text(
		"hercules.cnf",
		text_format("ARCHMODE z/Arch\nMAINSIZE %d\nNUMCPU %lu\n"
			    "CODEPAGE 819/037\nOSTAILOR QUIET\n"
			    "HERCPRIO %d\nCPUPRIO %d\nTODPRIO %d\nDEVPRIO %d\n"
			    "000C 3505 /dev/null\n",
			    EMULATOR_MEGABYTES, cpus, nice, nice, nice, nice));
}

static pid_t start(const struct machine_job *job, const int streams[3])
{
	const struct machine_options *options = job->options;
	const char *program = options->qemu ?: "hercules";
	struct words command = { 0 };

	if (options->cpu)
		fail_input("--cpu names a model of QEMU's; Hercules has none");
	if (emulator_cpu_count(job) > MAX_CPUS)
		fail_input("Hercules has at most %d CPUs", MAX_CPUS);
	if (strchr(program, '/') && !(program = realpath(program, NULL)))
		fail_input("--qemu %s: %m", options->qemu);
	write_memory(job);

	/* Hercules cannot quote every path, so it runs in its files' folder. */
	WORDS_ADD(&command, "env", "-C",
		  dirname(write_configuration(emulator_cpu_count(job))),
		  "HERCULES_RC=/dev/stdin", "LC_ALL=C", program, "-d", "-f",
		  "hercules.cnf");
	return process_start(&command, streams, false);
}

static bool matches(const char *text, const char *pattern)
{
	return fnmatch(pattern, text, 0) == 0;
}

/* Its own messages, and the echo of our commands, mix with the firmware's. */
static bool is_message(const char *text)
{
	return matches(text, "HHC*") || matches(text, "CPU????: SIGP *") ||
	       matches(text, "          PSW=*") || matches(text, ".q");
}

/* A code such as HHCCP011I ends in E or S if the message is an error. */
static void take_message(struct emulator_console *console, const char *text)
{
	if (matches(text, "HHCCP007I * set to z/Arch"))
		console->active = true;
	else if (matches(text, "HHCCP011I CPU0000*") ||
		 (!console->active && matches(text, "HHC?????[ES] *")))
		console->failure =
			text_format("Hercules stopped too soon: %s", text);
}

static bool take_line(struct emulator_console *console, const char *line,
		      size_t size)
{
	const char *colour_end = memchr(line, '>', size);
	size_t skip = 0;
	char *text;

	/* Hercules strips a line's colour, unless its buffer ends inside it. */
	if (colour_end && strncmp(line, "<pnl,", 5) == 0)
		skip = (size_t)(colour_end + 1 - line);
	text = text_format("%.*s", (int)(size - skip - 1), line + skip);
	size = strlen(text);

	if (!console->active || is_message(text) ||
	    (console->unfinished && *text != '\\')) {
		take_message(console, text);
		free(text);
		return false;
	}
	skip = console->unfinished;
	if (!console->unfinished)
		console->line.size = 0;
	console->unfinished = size > skip && text[size - 1] == '\\';
	buffer_add(&console->line, text + skip,
		   size - skip - console->unfinished);
	if (!console->unfinished)
		buffer_add(&console->line, "\n", 1);
	free(text);
	return !console->unfinished;
}

static void diagnose(const struct machine_options *options, int status,
		     const char *error, struct machine_outcome *outcome)
{
	const char *program = options->qemu ?: "hercules";

	(void)error;
	(void)outcome;
	if (status == NOT_FOUND)
		fail_input("cannot run %s: %s", program,
			   process_missing(program));
}

struct emulator hercules_emulator = {
	.machine = { emulator_run, .is_live = true, .gives_log = true },
	.name = "Hercules",
	.start = start,
	.boot_input = "ipl ./firmware.ins\n",
	.stop_input = ".q\n",
	.take_line = take_line,
	.diagnose = diagnose,
};
