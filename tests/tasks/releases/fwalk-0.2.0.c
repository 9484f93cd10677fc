/*
 * Uses fwalk.h as release 0.2.0 had it, and prints what it gets. Its input is
 * its own ELF file. Do not adapt it to a later header: it must keep working.
 */
#include <framewalk.h>
#include <fwalk.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#include "../shape.h"

#define ROOM 8

extern char _start[];
int main(void);

static uint64_t file[1 << 18], memory[1 << 21], copied_table[1 << 14];
static struct fwalk_arena arena = { .base = memory, .size = sizeof(memory) };
static struct fwalk_program program;
static struct fwalk_target target;
static struct fwalk_cache cache;
static struct fwalk_frame_cache frame_cache;
static uint64_t entries[ROOM];

static KEPT void inner(void)
{
	BARRIER();
}

static KEPT void outer(void)
{
	inner();
	BARRIER();
}

/* The library's size moves the code, so an address is shown by its function. */
static const char *name_of(uint64_t address)
{
	for (size_t i = 0; i < program.symbol_count; i++) {
		uint64_t start = program.symbols[i].address;

		if (address - start >= program.symbols[i].size)
			continue;
		if (start == (uint64_t)inner)
			return "inner";
		if (start == (uint64_t)outer)
			return "outer";
		return start == (uint64_t)main ? "main" : "other";
	}
	return "none";
}

static bool print_entry(void *context, uint64_t address)
{
	(void)context;
	printf(" %s", name_of(address));
	return true;
}

static void print_chain(const char *title, enum fwalk_stop stop,
			const struct fwalk_chain *chain)
{
	printf("%s: %s", title, fwalk_stop_name(stop));
	for (size_t i = 0; i < chain->count; i++)
		print_entry(NULL, chain->entry[i]);
	printf("\n");
}

static void walk(const char *title, fwalk_walker *walker,
		 const struct fwalk_regs *regs, size_t capacity)
{
	struct fwalk_chain chain = { .entry = entries, .capacity = capacity };

	print_chain(title, walker(&target, regs, &chain), &chain);
}

static void build_table(enum fwalk_evidence evidence)
{
	printf("table: %d\n",
	       fwalk_table_build(&target.table, &program, evidence, &arena));
	fwalk_cache_clear(&cache);
}

static void try_walkers(const struct fwalk_regs *regs)
{
	struct fwalk_regs lost = *regs;

	build_table(FWALK_CFI_ALONE);
	walk("cfi", fwalk_exact, regs, ROOM);
	build_table(FWALK_CODE_AND_CFI);
	walk("exact", fwalk_exact, regs, ROOM);
	walk("bare frame", fwalk_frame, regs, ROOM);

	target.table = memcpy(copied_table, target.table,
			      fwalk_table_size(target.table));
	target.cache = &cache;
	walk("copied", fwalk_exact, regs, ROOM);
	walk("cached", fwalk_exact, regs, ROOM);
	walk("cut", fwalk_exact, regs, 2);
	lost.pc = 2;
	walk("lost", fwalk_exact, &lost, ROOM);

	target.text_low = program.code.address;
	target.text_high = program.code.address + program.code.size;
	target.outermost_low = (uint64_t)_start;
	target.outermost_high = (uint64_t)_start + 80;
	target.frame_cache = &frame_cache;
	target.address_limit = 1UL << 42;
	walk("frame", fwalk_frame, regs, ROOM);
	walk("linux-2024", fwalk_linux_2024, regs, ROOM);
#ifdef __riscv
	walk("linux-2019", fwalk_linux_2019, regs, ROOM);
	walk("linux-2019 kernel", fwalk_linux_2019_kernel, regs, ROOM);
	walk("linux-2024 kernel", fwalk_linux_2024_kernel, regs, ROOM);
#else
	walk("linux-2023", fwalk_linux_2023, regs, ROOM);
#endif
	fwalk_linux_2024_each(&target, regs, print_entry, NULL);
	printf("\n");
}

/* The latch is the call of inner(), one instruction before the interrupt. */
static void try_policies(const struct fwalk_regs *regs)
{
	static fwalk_skid_policy *const policies[] = { fwalk_skid_mixed,
						       fwalk_skid_interrupt,
						       fwalk_skid_corrected };
	struct fwalk_sampler sampler = { .walk = fwalk_exact,
					 .target = &target };
	struct fwalk_latch latch = { .valid = true, .max_skid = 1 };

#ifdef __riscv
	latch.address = regs->reg[1] - 4;
#else
	latch.address = regs->reg[14] - 6;
#endif
	printf("map: %d\n",
	       fwalk_flow_map_build(&sampler.map, &program, &arena));
	if (fwalk_skid_scratch_size(ROOM) > arena.size - arena.used)
		return;
	sampler.scratch = &memory[(arena.used + 7) / 8];
	for (size_t i = 0; i < 3; i++) {
		struct fwalk_sample sample = { .chain = { .entry = entries,
							  .capacity = ROOM } };

		policies[i](&sampler, &latch, regs, &sample);
		printf("%s %d %d ", name_of(sample.address),
		       sample.exact_address, sample.claimed);
		print_chain("policy", sample.stop, &sample.chain);
	}
}

static bool read_code(void *context, uint64_t address, void *buffer,
		      size_t size)
{
	const struct fwalk_region *code = context;

	if (address < code->address ||
	    address - code->address > code->size - size)
		return false;
	memcpy(buffer, (const void *)address, size);
	return true;
}

static void interrupted(int number, siginfo_t *info, void *context)
{
	const mcontext_t *saved = &((ucontext_t *)context)->uc_mcontext;
	struct fwalk_regs regs = { 0 };
	uint64_t word;

	(void)number;
	(void)info;
#ifdef __riscv
	regs.pc = saved->__gregs[REG_PC];
	memcpy(&regs.reg[1], &saved->__gregs[1], 31 * sizeof(uint64_t));
	target.memory.low = regs.reg[2];
#else
	regs.pc = saved->psw.addr;
	memcpy(regs.reg, saved->gregs, sizeof(saved->gregs));
	target.memory.low = regs.reg[15];
#endif
	target.memory.window = (const void *)target.memory.low;
	try_walkers(&regs);
	try_policies(&regs);
	printf("read: %d", fwalk_read(&target.memory, regs.pc, &word));
	printf(" %d\n", fwalk_read(&target.memory, 8, &word));
}

static void try_errors(size_t size)
{
	struct fwalk_arena small = { .base = memory, .size = 64 };
	struct fwalk_program empty = { 0 };
	const struct fwalk_table *table;

	printf("errors: %d", fwalk_program_from_elf(&empty, file, 9, &arena));
	memset(&empty, 0, sizeof(empty));
	printf(" %d",
	       fwalk_table_build(&table, &empty, FWALK_CODE_AND_CFI, &arena));
	printf(" %d\n", fwalk_program_from_elf(&empty, file, size, &small));
	for (enum fwalk_error e = FWALK_OK; e <= FWALK_ERROR_TOO_LARGE; e++)
		printf("%d %s\n", e, fwalk_error_text(e));
	for (enum fwalk_stop s = FWALK_STOP_END; s <= FWALK_STOP_UNSURE; s++)
		printf("%d %s\n", s, fwalk_stop_name(s));
}

int main(void)
{
	struct sigaction action = { .sa_sigaction = interrupted,
				    .sa_flags = SA_SIGINFO };
	size_t size = fread(file, 1, sizeof(file), stdin);

	try_errors(size);
	if (fwalk_program_from_elf(&program, file, size, &arena) != FWALK_OK)
		return 1;
	target.memory.high = ((uint64_t)&action | 0xfff) + 1;
	target.memory.read = read_code;
	target.memory.context = &program.code;
	sigaction(SIGUSR1, &action, NULL);
	framewalk_raise_at(SIGUSR1, inner);
	outer();
	return 0;
}
