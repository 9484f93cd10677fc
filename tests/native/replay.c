/*
 * Usage: replay ISA ELF VDSO <TRACE
 *
 * Gives a trace to the host's build of the truth, and prints the chain at each
 * step. A line of the trace is the pc and the registers, in hex. Memory is what
 * the two files load. `exact` walks each step from the registers alone, and the
 * judge's log of that goes to stderr.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/native/native.h"

#define MEMORY (64u << 20)
#define MAX_FILE (16u << 20)
#define MAX_CALLS 1000

static struct module program, vdso;
static struct fwalk_regs regs;

static void load(struct module *module, const char *path)
{
	FILE *file = fopen(path, "rb");
	void *bytes = malloc(MAX_FILE);

	if (!file || elf_open(&module->elf, bytes,
			      fread(bytes, 1, MAX_FILE, file), NULL))
		abort();
	fclose(file);
	module_place(module, 0);
}

/* The bytes of a file that lie at `address`, in a segment with these flags. */
static const uint8_t *find(uint64_t address, size_t size, unsigned int flags)
{
	struct elf_segment segment;

	module_each(module, &program)
		for (size_t i = 0; elf_segment(&module->elf, i, &segment); i++)
			if (elf_is_loaded(&segment) &&
			    (segment.p_flags & flags) == flags &&
			    address >= segment.p_vaddr &&
			    address - segment.p_vaddr + size <=
				    segment.p_filesz)
				return module->elf.bytes + segment.p_offset +
				       (address - segment.p_vaddr);
	return NULL;
}

static bool read_memory(void *unused, uint64_t address, void *to, size_t size)
{
	const uint8_t *bytes = find(address, size, 0);

	return bytes && memcpy(to, bytes, size);
}

static bool allows(void *unused, uint64_t address, unsigned int flag)
{
	return find(address, 1, flag);
}

static bool read_step(void)
{
	char line[1024], *at = line;

	if (!fgets(line, sizeof(line), stdin))
		return false;
	regs.pc = strtoull(at, &at, 16);
	for (size_t i = 0; i < FWALK_REGISTERS; i++)
		regs.reg[i] = strtoull(at, &at, 16);
	return true;
}

static void print_log(const char *text, size_t size)
{
	fwrite(text, 1, size, stderr);
}

static void stop(bool success)
{
	exit(!success);
}

static const struct fwalk_table *build_table(const struct native *native)
{
	struct fwalk_arena arena = { .base = malloc(MEMORY), .size = MEMORY };
	struct fwalk_program described;
	const struct fwalk_table *table;

	if (native->fwalk_program_from_elf(&described, program.elf.bytes,
					   program.elf.size, &arena) ||
	    native->fwalk_table_build(&table, &described, FWALK_CODE_AND_CFI,
				      &arena))
		abort();
	return table;
}

int main(int argc, char **argv)
{
	static const char *const names[] = { "exact" };
	const struct judge_config config = { .walkers = names,
					     .walker_count = 1 };
	const struct native *native =
		strcmp(argv[1], "s390x") ? &native_riscv64 : &native_s390x;
	const struct view view = { .regs = &regs,
				   .memory.read = read_memory,
				   .modules = &program,
				   .allows = allows };
	struct fwalk_target target = { .memory = view.memory };
	uint64_t entry[2];
	struct truth *truth;
	struct judge *judge;

	load(&program, argv[2]);
	load(&vdso, argv[3]);
	program.next = &vdso;
	target.table = build_table(native);
	native->pool_init(malloc(MEMORY), MEMORY);
	native->report_init(stop);
	native->log_open(print_log);

	read_step();
	truth = native->truth_open(&view, MAX_CALLS);
	judge = native->judge_open(&config, truth, 0);
	do {
		struct walk walk = { .chain = { entry, COUNT_OF(entry), 0 } };

		for (size_t i = 0; truth->judged && i < truth->chain.count; i++)
			printf("%" PRIx64 " ", truth->chain.entry[i]);
		putchar('\n');
		native->judge_step(judge);
		walk.stop = native->fwalk_exact(&target, &regs, &walk.chain);
		native->judge_walks(judge, &(struct walk *){ &walk });
	} while (read_step() && native->truth_follow(truth, NULL, 0));
	native->judge_log(judge);
	native->log_flush();
	return 0;
}
