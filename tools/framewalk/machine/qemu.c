/* QEMU's command line. docs/platforms.md gives the reasons for its parts. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "machine/firmware.h"
#include "machine/machine.h"

/*
 * Under -icount, an instruction takes 2^shift ns of the guest's time, so runs
 * repeat exactly. A timer can stop at any one instruction only if it ticks at
 * least that often.
 */
static const struct board {
	const char *name;
	const char *cpu;
	unsigned long monitors; /* harts that have no supervisor mode */
	const char *shift;
} riscv_boards[] = {
	{ "virt", "rv64,sscofpmf=true", 0, "8" },
	/* Its CPU claims Sstc but has no clock, which crashes OpenSBI 1.6. */
	{ "spike", "rv64,sscofpmf=true,sstc=false", 0, "8" },
	/* Its timer runs at 1 MHz. */
	{ "sifive_u", "sifive-u54", 1, "10" },
};

#define S390X_SHIFT "3"

static const struct board *find_board(const char *machine)
{
	size_t length = strcspn(machine, ",");

	for (size_t i = 0; i < COUNT_OF(riscv_boards); i++)
		if (text_starts(machine, riscv_boards[i].name) &&
		    strlen(riscv_boards[i].name) == length)
			return &riscv_boards[i];
	return &riscv_boards[0];
}

static void add_cpus(struct words *command, const struct qemu_job *job,
		     unsigned long monitors, const char *shift)
{
	WORDS_ADD(command, "-smp",
		  text_format("%lu", qemu_cpu_count(job) + monitors));
	if (!job->options->no_icount)
		WORDS_ADD(command, "-icount",
			  text_format("shift=%s,sleep=off",
				      job->icount_shift ? job->icount_shift :
							  shift));
}

static void add_riscv64(struct words *command, const struct qemu_job *job,
			const char *machine)
{
	const struct options *options = job->options;
	const struct board *board = find_board(machine);
	const char *bios = options->bios;

	add_cpus(command, job, board->monitors, board->shift);
	WORDS_ADD(command, "-cpu", options->cpu ? options->cpu : board->cpu,
		  "-monitor", "none", "-serial", "stdio");
	if (!options->no_icount)
		WORDS_ADD(command, "-chardev",
			  "file,id=log,path=/dev/stdout,append=on",
			  "-semihosting-config",
			  "enable=on,target=native,chardev=log");
	if (!bios)
		return;
	if (!text_equal(bios, "default") && access(bios, R_OK))
		message_fail(STATUS_BAD_INPUT, "--bios %s: %m", bios);
	WORDS_ADD(command, "-bios", bios);
}

static void add_s390x(struct words *command, const struct qemu_job *job)
{
	add_cpus(command, job, 0, S390X_SHIFT);
	if (job->options->cpu)
		WORDS_ADD(command, "-cpu", job->options->cpu);
	WORDS_ADD(command, "-nodefaults", "-action", "panic=exit-failure",
		  "-rtc", "clock=vm,base=2020-01-01", "-chardev",
		  "stdio,id=log", "-device", "sclpconsole,chardev=log");
}

unsigned long qemu_cpu_count(const struct qemu_job *job)
{
	return job->options->smp ? strtoul(job->options->smp, NULL, 10) : 1;
}

const char *qemu_firmware(const struct qemu_job *job)
{
	return job->firmware ? job->firmware :
			       firmware_build(job->options, job->isa, NULL, 0);
}

struct buffer qemu_initrd(const struct qemu_job *job)
{
	size_t size = bundle_size(&job->bundle);
	struct buffer initrd = { resize(NULL, size, 1), size, size };

	bundle_write(&job->bundle, initrd.bytes);
	return initrd;
}

static char *write_initrd(const struct qemu_job *job)
{
	char *path = cleanup_scratch_path("initrd");
	struct buffer initrd = qemu_initrd(job);

	file_write(path, initrd.bytes, initrd.size);
	free(initrd.bytes);
	return path;
}

struct words qemu_command(const struct qemu_job *job)
{
	const struct options *options = job->options;
	const char *isa = job->isa->name;
	const char *machine = options->machine ?
				      options->machine :
				      job->isa->list[ISA_MACHINES][0];
	struct words command = { 0 };

	WORDS_ADD(&command,
		  options->qemu ? options->qemu :
				  text_format("qemu-system-%s", isa),
		  "-M", machine, "-m", text_format("%dM", QEMU_MEGABYTES),
		  "-nic", "none", "-display", "none", "-no-reboot");
	if (text_equal(isa, "riscv64"))
		add_riscv64(&command, job, machine);
	else
		add_s390x(&command, job);
	WORDS_ADD(&command, "-kernel", qemu_firmware(job));
	if (!job->take_line)
		WORDS_ADD(&command, "-initrd", write_initrd(job));
	WORDS_ADD(&command, "-append", words_join(&job->boot_arguments, " "));
	return command;
}
