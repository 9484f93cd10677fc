/* Every option, in the order that --help lists them. */
#include "log_format.h"
#include "options.h"

#define EVERY (~0u)
#define WALKING (COMMAND_VERIFY | COMMAND_RECORD | COMMAND_SKID)
#define RUNNING (COMMAND_RUN | WALKING)
#define COMPILING (COMMAND_BUILD | RUNNING)

#define WALKERS "linux-2019 linux-2023 linux-2024 frame exact cfi"

/* JSON's integers are signed. */
#define ANY INT64_MAX

#define SET(parser, name) option_##parser, offsetof(struct options, name)

const struct option_spec option_table[] = {
	{ "-o", "FILE", COMMAND_BUILD, SET(text, output),
	  .help = "Where to put the task. Default: the first input's name, with .elf, in this directory" },

	{ "--walker", "NAME", COMMAND_VERIFY, SET(choices, walkers),
	  .choices = WALKERS,
	  .help = "A walker to judge (repeatable): linux-2019 (riscv64), linux-2023 (s390x), linux-2024, frame, exact or cfi. Default: all but cfi" },
	{ "--require", "NAME", COMMAND_VERIFY, SET(choices, required),
	  .choices = WALKERS,
	  .help = "Exit with 1 unless this walker is exact at every judged step (repeatable)" },
	{ "--sites", "N", COMMAND_VERIFY, SET(number, sites), .most = 65536,
	  .help = "How many of each walker's worst sites to print. Default: 3" },
	{ "--steps", "FILE", COMMAND_VERIFY, SET(text, steps_file),
	  .help = "Write every step's truth and chains, as lines of JSON" },

	{ "--event", "EVENT", COMMAND_RECORD, SET(choice, event),
	  .choices = "instructions cycles timer",
	  .help = "What to sample on: instructions, cycles (riscv64) or timer" },
	{ "--period", "N", COMMAND_RECORD, SET(number, period), .least = 1,
	  .most = UINT64_C(1) << 62,
	  .help = "Instructions from one sample to the next. Default: 1000" },
	{ "--walker", "NAME", COMMAND_RECORD | COMMAND_SKID,
	  SET(choices, walkers), .choices = WALKERS,
	  .help = "linux-2019 (riscv64), linux-2023 (s390x), linux-2024, frame, exact (the default) or cfi" },
	{ "--skid", "N|A-B", COMMAND_RECORD, SET(skids, skid), .most = 1,
	  .help = "Take each interrupt N instructions late, or a random A to B" },
	{ "--skid", "N|A-B,...", COMMAND_SKID, SET(skids, skid),
	  .most = LOG_MAX_SKIDS,
	  .help = "The skids to try: N instructions, or a random A to B. Default: 0,1,2,4,8,16,32" },
	{ "--skid-policy", "NAME", COMMAND_RECORD, SET(choice, skid_policy),
	  .choices = "mixed interrupt corrected",
	  .help = "How a late sample gets its chain: mixed, interrupt (the default) or corrected" },
	{ "--seed", "N", COMMAND_RECORD | COMMAND_SKID, SET(number, seed),
	  .most = ANY, .help = "Seeds the random skids. Default: 1" },
	{ "--samples", "FILE", COMMAND_RECORD, SET(text, samples_file),
	  .help = "Write every sample, as lines of JSON" },
	{ "--folded", "FILE", COMMAND_RECORD, SET(text, folded_file),
	  .help = "Write folded stacks, as flamegraph.pl reads them" },

	{ "--arch", "ISA", EVERY, SET(choice, arch), .choices = "riscv64 s390x",
	  .help = "riscv64 or s390x. Default: both" },
	{ "--cc", "COMPILER", COMPILING, SET(text, cc),
	  .help = "gcc (the default), clang (the newest installed), or a program" },
	{ "-O", "LEVEL", COMPILING, SET(choice, optimization),
	  .choices = "0 1 2 3 s g z",
	  .help = "-O0, -O1, -O2 (the default), -O3, -Os, -Og or -Oz" },
	{ "--cflags", "STRING", COMPILING, SET(words, cflags),
	  .help = "More flags for compiling and linking. They come last, and win" },

	{ "--max-steps", "N", RUNNING, SET(number, max_steps), .least = 1,
	  .most = ANY, .help = "Stop the task after N instructions" },
	{ "--timeout", "SECONDS", RUNNING | COMMAND_BENCH,
	  SET(seconds, timeout),
	  .help = "Stop each ISA's run after this long. Default: no limit while it makes progress" },
	{ "--max-stack", "N", RUNNING, SET(number, max_stack), .least = 1,
	  .most = LOG_MAX_STACK,
	  .help = "The most entries in a chain. Default: 127" },
	{ "--source", "NAME", RUNNING, SET(choice, source),
	  .choices = "sbi-pmu sstc sbi-timer cpu-timer",
	  .help = "The interrupt source: sbi-pmu, sstc or sbi-timer (riscv64), or cpu-timer (s390x)" },
	{ "--machine", "NAME", RUNNING, SET(text, machine),
	  .help = "QEMU's machine. Default: virt, or s390-ccw-virtio" },
	{ "--cpu", "NAME", RUNNING, SET(text, cpu),
	  .help = "QEMU's CPU model, with its properties" },
	{ "--bios", "FILE", RUNNING, SET(text, bios),
	  .help = "The SBI firmware (riscv64). Default: QEMU's OpenSBI" },
	{ "--qemu", "PROGRAM", RUNNING | COMMAND_BENCH, SET(text, qemu),
	  .help = "The emulator. Default: qemu-system-ISA" },

	{ "--json", NULL, EVERY, SET(flag, json),
	  .help = "Print the results as JSON" },
	{ "-v", NULL, EVERY, SET(flag, verbose),
	  .help = "Print each command that is run" },
	{ "--help", NULL, EVERY, SET(flag, help), .help = "Print this help" },
	{ 0 },
};
