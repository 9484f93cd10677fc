/* QEMU. docs/stepping.md gives the reasons for the parts of its command line. */
#include <unistd.h>

#include "base/cleanup.h"
#include "base/process.h"
#include "base/suggest.h"
#include "machine/emulator.h"
#include "machine/firmware.h"
#include "machine/shared_ram.h"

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

static void add_cpus(struct words *command, const struct machine_job *job,
		     unsigned long monitors, const char *shift)
{
	WORDS_ADD(command, "-smp",
		  text_format("%lu", emulator_cpu_count(job) + monitors));
	if (!job->options->no_icount)
		WORDS_ADD(command, "-icount",
			  text_format("shift=%s,sleep=off",
				      job->icount_shift ?: shift));
}

static void add_riscv64(struct words *command, const struct machine_job *job,
			const char *machine)
{
	const struct machine_options *options = job->options;
	const struct board *board = find_board(machine);
	const char *bios = options->bios;

	add_cpus(command, job, board->monitors, board->shift);
	WORDS_ADD(command, "-cpu", options->cpu ?: board->cpu, "-monitor",
		  "none", "-serial", "stdio");
	if (!options->no_icount)
		WORDS_ADD(command, "-chardev",
			  "file,id=log,path=/dev/stdout,append=on",
			  "-semihosting-config",
			  "enable=on,target=native,chardev=log");
	if (!bios)
		return;
	if (!text_equal(bios, "default") && access(bios, R_OK))
		fail_input("--bios %s: %m", bios);
	WORDS_ADD(command, "-bios", bios);
}

static void add_s390x(struct words *command, const struct machine_job *job)
{
	add_cpus(command, job, 0, S390X_SHIFT);
	if (job->options->cpu)
		WORDS_ADD(command, "-cpu", job->options->cpu);
	WORDS_ADD(command, "-nodefaults", "-action", "panic=exit-failure",
		  "-rtc", "clock=vm,base=2020-01-01", "-chardev",
		  "stdio,id=log", "-device", "sclpconsole,chardev=log");
}

static char *write_initrd(const struct machine_job *job)
{
	char *path = cleanup_scratch_path("initrd");
	struct buffer initrd = machine_initrd(job);

	file_write(path, initrd.bytes, initrd.size);
	free(initrd.bytes);
	return path;
}

/* Returns the boot argument that lets the firmware ask. In real time it just waits. */
static char *share_ram(struct words *command, const struct machine_job *job)
{
	WORDS_ADD(
		command, "-object",
		text_format(
			"memory-backend-file,id=ram,share=on,size=%dM,mem-path=%s",
			EMULATOR_MEGABYTES,
			shared_ram_open((size_t)EMULATOR_MEGABYTES << 20)),
		"-machine", "memory-backend=ram");
	return text_format(" ask=%d",
			   job->options->no_icount ? 1 : SHARED_RAM_FILLER);
}

static pid_t start(const struct machine_job *job, const int streams[3])
{
	const struct machine_options *options = job->options;
	const char *isa = job->isa->name;
	const char *machine = options->name ?: job->isa->list[ISA_MACHINES][0];
	struct words command = { 0 };
	const char *asks;

	WORDS_ADD(&command, options->qemu ?: text_format("qemu-system-%s", isa),
		  "-M", machine, "-m", text_format("%dM", EMULATOR_MEGABYTES),
		  "-nic", "none", "-display", "none", "-no-reboot");
	if (text_equal(isa, "riscv64"))
		add_riscv64(&command, job, machine);
	else
		add_s390x(&command, job);
	WORDS_ADD(&command, "-kernel",
		  firmware_build(job->walkers, job->isa, NULL, 0));
	if (machine_has_initrd(job))
		WORDS_ADD(&command, "-initrd", write_initrd(job));
	asks = job->answer ? share_ram(&command, job) : "";
	WORDS_ADD(&command, "-append",
		  text_format("%s%s", words_join(&job->boot_arguments, " "),
			      asks));
	return process_start(&command, streams, !options->no_icount);
}

static const char *suggest_machine(const char *machine)
{
	struct words known = { 0 };

	for (size_t i = 0; i < ISA_COUNT; i++)
		words_add_each(&known, isa_table[i].list[ISA_MACHINES]);
	return machine && !words_contain(&known, machine) ?
		       suggest(machine, &known) :
		       "";
}

static void diagnose(const struct machine_options *options, int status,
		     const char *error, struct machine_outcome *outcome)
{
	(void)status;
	if (!*error || !(options->name || options->cpu || options->bios))
		return;
	outcome->failure =
		text_format("QEMU rejects --machine, --cpu or --bios: %s%s",
			    error, suggest_machine(options->name));
	outcome->status = STATUS_BAD_INPUT;
}

struct emulator qemu_emulator = {
	.machine = { emulator_run, .is_live = true, .gives_log = true,
		     .can_ask = true },
	.name = "QEMU",
	.start = start,
	.boot_input = "",
	.stop_input = (const char[]){ LOG_STOP_REQUEST, 0 },
	.diagnose = diagnose,
};
