/* Every option, in the order that --help lists them. */
#include "log_format.h"
#include "base/options.h"

#define EVERY (~0u)
#define ONE_WALKER (COMMAND_RECORD | COMMAND_TRACE | COMMAND_SKID)
#define WALKING (COMMAND_VERIFY | COMMAND_EXPLAIN | ONE_WALKER)
#define RUNNING (COMMAND_RUN | WALKING)
#define BOOTING (RUNNING | COMMAND_BRINGUP)
#define MULTITASKING (COMMAND_RUN | COMMAND_VERIFY | ONE_WALKER)

/* decode prints the reports of the others. */
#define VERDICTS (COMMAND_VERIFY | COMMAND_DECODE)
#define DRAWING (COMMAND_EXPLAIN | COMMAND_DECODE)
#define PROFILE (COMMAND_RECORD | COMMAND_DECODE)
#define COMPILING (COMMAND_BUILD | COMMAND_DECODE | RUNNING)

/* JSON's integers are signed. */
#define ANY INT64_MAX

#define SET(parser, name) option_##parser, offsetof(struct options, name)

const struct option_spec option_table[] = {
	{ "-o", "FILE", COMMAND_BUILD, SET(text, output),
	  .help = "Where to put the task. Default: the first input's name, with .elf, in this directory" },

	{ "--walker", "NAME|FILE.c", COMMAND_VERIFY | COMMAND_EXPLAIN,
	  SET(walkers, walkers), .choices = OPTIONS_BUILT_IN_WALKERS,
	  .help = "A walker to judge (repeatable): linux-2019 (riscv64), linux-2023 (s390x), linux-2024, frame, exact, cfi, code, or a file of your own. Default: all but cfi and code" },
	{ "--walker", "NAME|FILE.c", ONE_WALKER, SET(walkers, walkers),
	  .choices = OPTIONS_BUILT_IN_WALKERS,
	  .help = "linux-2019 (riscv64), linux-2023 (s390x), linux-2024, frame, exact (the default), cfi, code, or a file of your own" },
	{ "--walker-source", "FILE", WALKING, SET(texts, walker_sources),
	  .help = "One more source file of your walker (repeatable)" },
	{ "--walker-cflags", "STRING", WALKING, SET(words, walker_cflags),
	  .help = "More flags for compiling your walker, or the Linux tree's" },
	{ "--linux", "DIR", WALKING, SET(text, linux_tree),
	  .help = "Take the user-stack walker of this Linux source tree, as linux-tree" },

	{ "--require", "NAME[:POSITION]", VERDICTS, SET(list, required),
	  .help = "Exit with 1 unless this walker is exact at every judged step, or at each in one position: prologue, body, epilogue or frameless (repeatable)" },
	{ "--baseline", "FILE", VERDICTS, SET(text, baseline),
	  .help = "Exit with 1 if any site is worse than in this saved --json" },
	{ "--only", "FUNCTION", COMMAND_VERIFY, SET(list, only),
	  .help = "Judge only the steps in this function (repeatable)" },
	{ "--tap", NULL, VERDICTS, SET(flag, tap),
	  .help = "Print the verdicts as TAP" },
	{ "--sites", "N", VERDICTS, SET(number, sites), .most = 65536,
	  .help = "How many of each walker's worst sites to print. Default: 3" },
	{ "--steps", "FILE", VERDICTS, SET(text, steps_file),
	  .help = "Write every step's truth and chains, as lines of JSON" },
	{ "--stepper", "NAME", COMMAND_VERIFY | COMMAND_SKID | COMMAND_EXPLAIN,
	  SET(choice, stepper), .choices = "interrupt breakpoint per",
	  .help = "How to step: interrupt, breakpoint (riscv64) or per (s390x). Default: interrupt, where interrupts are exact" },

	{ "--event", "EVENT", COMMAND_RECORD, SET(choice, event),
	  .choices = "instructions cycles timer",
	  .help = "What to sample on: instructions, cycles (riscv64) or timer" },
	{ "--period", "N", COMMAND_RECORD, SET(number, period), .least = 1,
	  .most = UINT64_C(1) << 62,
	  .help = "Instructions from one sample to the next. Default: 1000" },
	{ "--kernel", NULL, COMMAND_RECORD, SET(flag, kernel),
	  .help = "Also sample the supervisor, during system calls" },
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
	{ "--samples", "FILE", PROFILE, SET(text, samples_file),
	  .help = "Write every sample, as lines of JSON" },
	{ "--folded", "FILE", PROFILE, SET(text, folded_file),
	  .help = "Write folded stacks, as flamegraph.pl reads them" },
	{ "--svg", "FILE", PROFILE, SET(text, svg_file),
	  .help = "Write a flame graph" },
	{ "-o", "FILE", PROFILE, SET(text, output),
	  .help = "Write a perf.data file, with the task's ELF file beside it" },
	{ "--offsets", NULL, COMMAND_TRACE | COMMAND_DECODE, SET(flag, offsets),
	  .help = "Print a trace's addresses as file[+offset], not by name" },

	{ "--at", "PLACE", COMMAND_EXPLAIN, SET(text, at),
	  .help = "Where to stop: SYMBOL, SYMBOL+OFFSET or FILE:LINE" },
	{ "--hit", "N", COMMAND_EXPLAIN, SET(number, hit), .least = 1,
	  .most = ANY, .help = "Which visit of that place. Default: 1" },
	{ "--step", "N", COMMAND_EXPLAIN, SET(number, step), .most = ANY,
	  .help = "Stop at this step instead, counting from 0" },
	{ "--html", "FILE", DRAWING, SET(text, html_file),
	  .help = "Write a page that steps through the run" },
	{ "--from", "N", COMMAND_EXPLAIN, SET(number, from), .most = ANY,
	  .help = "The first step of a range, or of the page" },
	{ "--to", "N", COMMAND_EXPLAIN, SET(number, to), .most = ANY,
	  .help = "Its last step" },
	{ "--svg", "FILE", COMMAND_EXPLAIN, SET(text, svg_file),
	  .help = "Write the drawing, for slides" },
	{ "--no-labels", NULL, DRAWING, SET(flag, no_labels),
	  .help = "Leave out the slots' labels, for exercises" },
	{ "--core", "FILE", DRAWING, SET(text, core_file),
	  .help = "Write an ELF core file of the step, for gdb" },

	{ "--list", NULL, COMMAND_BRINGUP, SET(flag, list),
	  .help = "Name the checks, and run none" },
	{ "--filter", "PATTERN", COMMAND_BRINGUP, SET(texts, filters),
	  .help = "Run only the checks that match (repeatable)" },
	{ "--skip", "PATTERN", COMMAND_BRINGUP, SET(texts, skips),
	  .help = "Leave out the checks that match (repeatable)" },
	{ "--quick", NULL, COMMAND_BRINGUP, SET(flag, quick),
	  .help = "A short run, for FPGAs and RTL simulators" },
	{ "--strict", NULL, COMMAND_BRINGUP, SET(flag, strict),
	  .help = "Count the platform's known defects as failures" },
	{ "--smp", "N", COMMAND_BRINGUP, SET(number, smp), .least = 1,
	  .most = 64,
	  .help = "How many harts or CPUs the machine has. Default: 1" },

	{ "-o", "FILE", COMMAND_IMAGE, SET(text, output),
	  .help = "Where to put the image" },
	{ "--base", "ADDRESS", COMMAND_IMAGE, SET(text, base),
	  .help = "Where it will be loaded. Default: 0x80200000 (riscv64) or 0x10000 (s390x)" },
	{ "--format", "FORMAT", COMMAND_IMAGE, SET(choice, format),
	  .choices = "elf bin hex", .help = "elf, bin or hex" },

	{ "--elf", "FILE", COMMAND_DECODE, SET(texts, elves),
	  .help = "The task that ran, for names and lines (repeatable, one for each task)" },
	{ "--boot", "N", COMMAND_DECODE, SET(number, boot), .least = 1,
	  .most = ANY, .help = "Which boot to read, if the log holds several" },

	{ "--task", "PROGRAM", MULTITASKING, SET(texts, tasks),
	  .help = "One more task, which takes turns with the others (repeatable)" },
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
	{ "--timeout", "SECONDS", BOOTING | COMMAND_BENCH,
	  SET(seconds, timeout),
	  .help = "Stop each ISA's run after this long. Default: no limit while it makes progress" },
	{ "--max-stack", "N", RUNNING, SET(number, max_stack), .least = 1,
	  .most = LOG_MAX_STACK,
	  .help = "The most entries in a chain. Default: 127" },
	{ "--source", "NAME", RUNNING, SET(choice, source),
	  .choices = "sbi-pmu sstc sbi-timer cpu-timer",
	  .help = "The interrupt source: sbi-pmu, sstc or sbi-timer (riscv64), or cpu-timer (s390x)" },
	{ "--machine", "NAME", BOOTING, SET(text, machine),
	  .choices = "virt sifive_u spike s390-ccw-virtio hercules",
	  .help = "virt (the default), sifive_u or spike for riscv64; s390-ccw-virtio (the default) or hercules for s390x" },
	{ "--cpu", "NAME", BOOTING, SET(text, cpu),
	  .help = "QEMU's CPU model, with its properties" },
	{ "--bios", "FILE", BOOTING, SET(text, bios),
	  .help = "The SBI firmware (riscv64). Default: QEMU's OpenSBI" },
	{ "--qemu", "PROGRAM", BOOTING | COMMAND_BENCH, SET(text, qemu),
	  .help = "The emulator. Default: qemu-system-ISA" },
	{ "--no-icount", NULL, BOOTING, SET(flag, no_icount),
	  .help = "Run as a board does: in real time, with only a serial console" },

	{ "--json", NULL, EVERY, SET(flag, json),
	  .help = "Print the results as JSON" },
	{ "-v", NULL, EVERY, SET(flag, verbose),
	  .help = "Print each command that is run" },
	{ "--help", NULL, EVERY, SET(flag, help), .help = "Print this help" },
	{ 0 },
};
