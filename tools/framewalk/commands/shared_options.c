#include "commands/shared_options.h"

#include <unistd.h>

#include "session/session.h"

/* A name has neither a dot nor a slash, and a file's path may have commas. */
typedef struct walker_options option_walkers_type;
static void option_walkers(const struct option_spec *spec, const char *value,
			   void *member)
{
	struct walker_options *walkers = member;

	if (strpbrk(value, "./")) {
		file_protect(value);
		words_add_once(&walkers->files, value);
	} else {
		option_list(spec, value, &walkers->names);
	}
}

/* It stands for a --file, and an entry in --env LD_PRELOAD. */
typedef struct words option_preload_type;
static void option_preload(const struct option_spec *spec, const char *value,
			   void *member)
{
	struct files_options *files =
		(void *)((char *)member -
			 offsetof(struct files_options, environment));
	const char *library;

	option_text(spec, value, &library);
	files->preloads = true;
	if (strchr(library, '/') || !access(library, F_OK)) {
		free(file_read_up_to(library, PROGRAM_MODULE_LIMIT).bytes);
		words_add(&files->files, library);
		library = file_absolute(library);
	}
	if (strpbrk(library, ": "))
		fail_input(
			"--preload %s: the loader takes no path with a colon or a space",
			library);
	for (size_t i = 0; i < files->environment.count; i++) {
		const char **setting = &files->environment.word[i];

		if (text_starts(*setting, "LD_PRELOAD=")) {
			*setting = text_format("%s:%s", *setting, library);
			return;
		}
	}
	words_add_setting(&files->environment, "LD_PRELOAD", library);
}

const struct option_spec arch_group[] = {
	{ "--arch", "ISA", OPTION(choice, common_options, arch),
	  .choices = "riscv64 s390x",
	  .help = "riscv64 or s390x. Default: both" },
	{ 0 },
};

const struct option_spec output_group[] = {
	{ "--json", NULL, OPTION(flag, common_options, json),
	  .help = "Print the results as JSON" },
	{ "-v", NULL, OPTION(flag, common_options, verbose),
	  .help = "Print each command that is run" },
	{ "--help", NULL, OPTION(flag, common_options, help),
	  .help = "Print this help" },
	{ 0 },
};

const struct option_spec compile_group[] = {
	{ "--cc", "COMPILER", OPTION(text, compile_options, cc),
	  .help = "gcc (the default), clang (the newest installed), or a program" },
	{ "--libc", "NAME", OPTION(text, compile_options, libc),
	  .help = "What sources are built with: newlib (the default for C), glibc (dynamically linked), or a folder from `make libc`" },
	{ "-O", "LEVEL", OPTION(choice, compile_options, optimization),
	  .choices = "0 1 2 3 s g z",
	  .help = "-O0, -O1, -O2 (the default), -O3, -Os, -Og or -Oz" },
	{ "--cflags", "STRING", OPTION(words, compile_options, cflags),
	  .help = "More flags for compiling and linking. They come last, and win" },
	{ 0 },
};

const struct option_spec timeout_group[] = {
	{ "--timeout", "SECONDS", OPTION(seconds, machine_options, timeout),
	  .help = "Stop each ISA's run after this long. Default: no limit while it makes progress" },
	{ 0 },
};

const struct option_spec qemu_group[] = {
	{ "--qemu", "PROGRAM", OPTION(text, machine_options, qemu),
	  .help = "The emulator. Default: qemu-system-ISA" },
	{ 0 },
};

const struct option_spec machine_group[] = {
	{ "--machine", "NAME", OPTION(text, machine_options, name),
	  .choices = "virt sifive_u spike s390-ccw-virtio hercules",
	  .help = "virt (the default), sifive_u or spike for riscv64; s390-ccw-virtio (the default) or hercules for s390x" },
	{ "--cpu", "NAME", OPTION(text, machine_options, cpu),
	  .help = "QEMU's CPU model, with its properties" },
	{ "--bios", "FILE", OPTION(text, machine_options, bios),
	  .help = "The SBI firmware (riscv64). Default: QEMU's OpenSBI" },
	{ .group = qemu_group },
	{ "--no-icount", NULL, OPTION(flag, machine_options, no_icount),
	  .help = "Run as a board does: in real time, with only a serial console" },
	{ 0 },
};

static const struct option_spec own_walker_group[] = {
	{ "--walker-source", "FILE", OPTION(inputs, walker_options, sources),
	  .help = "One more source, object or archive of your walker, or of the Linux tree's (repeatable)" },
	{ "--walker-cflags", "STRING", OPTION(words, walker_options, cflags),
	  .help = "More flags for compiling your walker, or the Linux tree's" },
	{ "--linux", "DIR", OPTION(text, walker_options, linux_tree),
	  .help = "Take the user-stack walker of this Linux source tree, as linux-tree" },
	{ "--linux-entry", "NAME", OPTION(choice, walker_options, linux_entry),
	  .choices = LINUX_ENTRIES,
	  .help = "Its function to call: arch_stack_walk_user (the default), perf_callchain_user or unwind_user" },
	{ 0 },
};

static const struct option_spec tables_group[] = {
	{ "--tables", "WHERE", OPTION(choice, session_options, tables),
	  .choices = "host target",
	  .help = "Where unwind tables are built: host (the default) or target" },
	{ 0 },
};

const struct option_spec walkers_group[] = {
	{ "--walker", "NAME|FILE.c", OPTION(walkers, session_options, walkers),
	  .choices = WALKER_BUILT_INS " " WALKER_PEERS " " WALKER_LIBGCC
				      " " OWN_WALKER_LINUX,
	  .help = "A walker to judge (repeatable): linux-2019 (riscv64), linux-2023 (s390x), linux-2024, frame, exact, cfi, code, sframe (s390x), libdw, gdb, libgcc, or a file of your own. Default: Linux's, frame and exact" },
	OPTION_GROUP(own_walker_group, session_options, walkers),
	{ .group = tables_group },
	{ 0 },
};

const struct option_spec one_walker_group[] = {
	{ "--walker", "NAME|FILE.c", OPTION(walkers, session_options, walkers),
	  .choices = WALKER_BUILT_INS " " OWN_WALKER_LINUX,
	  .help = "linux-2019 (riscv64), linux-2023 (s390x), linux-2024, frame, exact (the default), cfi, code, sframe (s390x), or a file of your own" },
	OPTION_GROUP(own_walker_group, session_options, walkers),
	{ .group = tables_group },
	{ 0 },
};

const struct option_spec stepper_group[] = {
	{ "--stepper", "NAME", OPTION(choice, session_options, stepper),
	  .choices = "interrupt breakpoint per",
	  .help = "How to step: interrupt, breakpoint (riscv64) or per (s390x). Default: interrupt, where interrupts are exact" },
	{ 0 },
};

const struct option_spec task_group[] = {
	{ "--task", "PROGRAM", OPTION(inputs, session_options, tasks),
	  .help = "One more task, which takes turns with the others (repeatable)" },
	{ 0 },
};

const struct option_spec sysroot_group[] = {
	{ "--sysroot", "DIR", OPTION(text, files_options, sysroot),
	  .help = "Where a Linux program's loader, libraries and absolute paths are found. Default: the cross toolchain's" },
	{ "--file", "PATH", OPTION(texts, files_options, files),
	  .help = "A file or folder that the task may read, under the same path (repeatable)" },
	{ 0 },
};

static const struct option_spec environment_group[] = {
	{ "--env", "NAME=VALUE", OPTION(texts, files_options, environment),
	  .help = "A variable of the task's environment, which is otherwise empty (repeatable)" },
	{ "--preload", "LIBRARY", OPTION(preload, files_options, environment),
	  .help = "A shared library for a dynamic program to load first: a file, or a name in the sysroot (repeatable)" },
	{ 0 },
};

const struct option_spec session_group[] = {
	{ .group = arch_group },
	OPTION_GROUP(compile_group, session_options, compile),
	OPTION_GROUP(sysroot_group, session_options, files),
	OPTION_GROUP(environment_group, session_options, files),
	{ "--max-steps", "N", OPTION(number, session_options, max_steps),
	  .least = 1, .most = OPTION_ANY_NUMBER,
	  .help = "Stop the task after N instructions" },
	OPTION_GROUP(timeout_group, session_options, machine),
	{ "--max-stack", "N", OPTION(number, session_options, max_stack),
	  .least = 1, .most = LOG_MAX_STACK,
	  .help = "The most entries in a chain. Default: 127" },
	{ "--source", "NAME", OPTION(choice, session_options, source),
	  .choices = "sbi-pmu sstc sbi-timer cpu-timer",
	  .help = "The interrupt source: sbi-pmu, sstc or sbi-timer (riscv64), or cpu-timer (s390x)" },
	OPTION_GROUP(machine_group, session_options, machine),
	{ .group = output_group },
	{ 0 },
};

const struct option_spec seed_group[] = {
	{ "--seed", "N", option_number, 0, .most = OPTION_ANY_NUMBER,
	  .help = "Seeds the random skids. Default: 1" },
	{ 0 },
};

const struct option_spec budget_group[] = {
	{ "--skid-budget", "N", option_number, 0, .most = UINT32_MAX,
	  .help = "The most instructions that corrected may spend on a sample, beyond its walk; past that it answers as interrupt does. 0: no budget. Default: 2500 for each instruction of skid, and at least 20000" },
	{ 0 },
};
