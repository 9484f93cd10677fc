/* QEMU's command line. docs/platforms.md gives the reasons for its parts. */
#include <string.h>
#include <unistd.h>

#include "process.h"
#include "qemu.h"

#define MEMORY "512M"

/*
 * Under -icount, an instruction takes 2^shift ns of the guest's time, so runs
 * repeat exactly. A timer can stop at any one instruction only if it ticks at
 * least that often.
 */
static const struct board {
	const char *name;
	const char *cpu;
	const char *harts;
	const char *icount;
} riscv_boards[] = {
	{ "virt", "rv64,sscofpmf=true", "1", "shift=8,sleep=off" },
	/* Its hart 0 has no supervisor mode, and its timer runs at 1 MHz. */
	{ "sifive_u", "sifive-u54", "2", "shift=10,sleep=off" },
};

static const struct board *find_board(const char *machine)
{
	size_t length = strcspn(machine, ",");

	for (size_t i = 0; i < COUNT_OF(riscv_boards); i++)
		if (text_starts(machine, riscv_boards[i].name) &&
		    strlen(riscv_boards[i].name) == length)
			return &riscv_boards[i];
	return &riscv_boards[0];
}

static void add_riscv64(struct words *command, const struct options *options,
			const char *machine)
{
	const struct board *board = find_board(machine);
	const char *bios = options->bios;

	WORDS_ADD(command, "-cpu", options->cpu ? options->cpu : board->cpu,
		  "-smp", board->harts, "-icount", board->icount, "-monitor",
		  "none", "-serial", "stdio", "-chardev",
		  "file,id=log,path=/dev/stdout,append=on",
		  "-semihosting-config", "enable=on,target=native,chardev=log");
	if (!bios)
		return;
	if (!text_equal(bios, "default") && access(bios, R_OK))
		message_fail(STATUS_BAD_INPUT, "--bios %s: %m", bios);
	WORDS_ADD(command, "-bios", bios);
}

static void add_s390x(struct words *command, const struct options *options)
{
	if (options->cpu)
		WORDS_ADD(command, "-cpu", options->cpu);
	WORDS_ADD(command, "-nodefaults", "-action", "panic=exit-failure",
		  "-icount", "shift=3,sleep=off", "-rtc",
		  "clock=vm,base=2020-01-01", "-chardev", "stdio,id=log",
		  "-device", "sclpconsole,chardev=log");
}

struct words qemu_command(const struct qemu_job *job, const char *initrd)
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
		  "-M", machine, "-m", MEMORY, "-nic", "none", "-display",
		  "none", "-no-reboot");
	if (text_equal(isa, "riscv64"))
		add_riscv64(&command, options, machine);
	else
		add_s390x(&command, options);
	WORDS_ADD(&command, "-kernel",
		  process_built_file(text_format("%s/firmware.elf", isa)),
		  "-initrd", initrd, "-append",
		  words_join(&job->boot_arguments, " "));
	return command;
}
