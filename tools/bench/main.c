/*
 * The task behind `framewalk bench`. Its clock counts its own instructions.
 *
 *   bench walk < ITS-OWN-ELF   prints "NAME SHALLOW DEEP" for each walker: the
 *                              instructions of one walk at each depth
 *   bench spin                 prints its callers, and waits to be sampled
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "descent.h"
#include "fwalk_sframe.h"
#include "machine.h"
#include "rivals.h"

#define IMAGE_LIMIT (8u << 20)
#define ARENA_SIZE (32u << 20)
#define STACK_WINDOW (64u << 10)
#define BIAS_STEP 0x1000 /* the task is linked at 0x10000 */

struct contender {
	const char *name;
	fwalk_walker *walk;
	bool cold;
	bool in_modules;
	uint64_t shallow, deep;
};

static struct contender contenders[] = {
	{ .name = "floor", .walk = rivals_floor },
	{ .name = "frame", .walk = fwalk_frame },
	{ .name = "exact", .walk = fwalk_exact },
	{ .name = "exact_cold", .walk = fwalk_exact, .cold = true },
	{ .name = "modules", .walk = fwalk_exact, .in_modules = true },
	{ .name = "modules_cold",
	  .walk = fwalk_exact,
	  .in_modules = true,
	  .cold = true },
	{ .name = "libgcc", .walk = rivals_libgcc },
#ifdef __s390x__
	{ .name = "sframe", .walk = fwalk_sframe_walk },
#endif
};

#define CONTENDERS (sizeof(contenders) / sizeof(*contenders))

/* The second has the same code as four modules, and a cache of its own. */
static struct fwalk_target targets[2];
static struct fwalk_cache caches[2];
static struct fwalk_module modules[DESCENT_MODULES];

static _Noreturn void fail(const char *subject, const char *problem)
{
	fprintf(stderr, "%s: %s\n", subject, problem);
	exit(1);
}

/* No branch depends on the time, so each call costs the same. */
static uint64_t instructions(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static __attribute__((noinline)) uint64_t
time_call(void (*volatile function)(void))
{
	uint64_t start = instructions();

	function();
	return instructions() - start;
}

static void one_nop(void)
{
	__asm__ volatile(MACHINE_NOP);
}

static void hundred_nops(void)
{
	__asm__ volatile(".rept 100\n" MACHINE_NOP "\n.endr");
}

static bool chain_is_right(const struct fwalk_chain *chain, uint64_t pc)
{
	if (chain->count != descent_count + 1 || chain->entry[0] != pc)
		return false;
	for (size_t i = 1; i < chain->count; i++)
		if (chain->entry[i] != descent_trail[descent_count - i])
			return false;
	return true;
}

static __attribute__((noinline)) uint64_t
time_walk(const struct contender *contender, const struct fwalk_regs *regs)
{
	const struct fwalk_target *target = &targets[contender->in_modules];
	uint64_t entries[127] = { 0 };
	struct fwalk_chain chain = { .entry = entries, .capacity = 127 };
	enum fwalk_stop stop;
	uint64_t start, end;

	if (contender->cold)
		fwalk_cache_clear(target->cache);
	start = instructions();
	stop = contender->walk(target, regs, &chain);
	end = instructions();
	if (stop != FWALK_STOP_END || !chain_is_right(&chain, regs->pc))
		fail(contender->name, "the chain is wrong");
	return end - start;
}

static void measure(void)
{
	struct fwalk_regs regs = { 0 };
	size_t depth;

	DESCENT_ENTER();
	depth = descent_count + 1;
	if (depth != DESCENT_SHALLOW && depth != DESCENT_DEEP)
		fail("descent", "the depth is wrong");
	machine_snapshot(&regs);
	for (struct contender *c = contenders; c < contenders + CONTENDERS;
	     c++) {
		/* The first walk warms caches, and sets libgcc up. */
		time_walk(c, &regs);
		*(depth == DESCENT_DEEP ? &c->deep : &c->shallow) =
			time_walk(c, &regs);
	}
	DESCENT_LEAVE();
}

static void spin(void)
{
	DESCENT_ENTER();
	printf("callers");
	for (size_t i = descent_count; i--;)
		printf(" %" PRIu64, descent_trail[i]);
	printf("\n");
	for (;;)
		__asm__ volatile("");
}

/* Describes the code from `low` to `high` as if it were linked `bias` lower. */
static struct fwalk_program cut_out(const struct fwalk_program *whole,
				    uint64_t low, uint64_t high, uint64_t bias)
{
	struct fwalk_program part = { .code = whole->code,
				      .rodata = whole->rodata,
				      .eh_frame = whole->eh_frame,
				      .entry = whole->entry - bias };

	part.code.bytes =
		(const char *)part.code.bytes + (low - part.code.address);
	part.code.address = low - bias;
	part.code.size = high - low;
	part.rodata.address -= bias;
	part.eh_frame.address -= bias;
	return part;
}

static void build_modules(const struct fwalk_program *whole,
			  struct fwalk_arena *arena)
{
	uint64_t low = whole->code.address, end = low + whole->code.size;

	for (size_t i = 0; i < DESCENT_MODULES; i++) {
		bool is_last = i + 1 == DESCENT_MODULES;
		uint64_t high = is_last ? end : (uintptr_t)descent_splits[i];
		struct fwalk_program part;
		enum fwalk_error error;

		if (high <= low)
			fail("modules", "their code is out of order");
		modules[i].bias = (i + 1) * BIAS_STEP;
		modules[i].next = is_last ? NULL : &modules[i + 1];
		part = cut_out(whole, low, high, modules[i].bias);
		error = fwalk_table_build(&modules[i].table, &part,
					  FWALK_CODE_AND_CFI, arena);
		if (error)
			fail("modules", fwalk_error_text(error));
		low = high;
	}
	targets[1].modules = modules;
}

#ifdef __s390x__
static void build_sframe(struct fwalk_arena *arena)
{
	static struct fwalk_sframe sframe;
	struct fwalk_region section = { 0 };
	enum fwalk_error error =
		fwalk_sframe_write(&section, targets[0].table, arena);
	size_t where;
	const char *fault =
		error ? fwalk_error_text(error) :
			fwalk_sframe_load(&sframe, &section, &where);

	if (fault)
		fail("sframe", fault);
	targets[0].state = &sframe;
	printf("sframe_bytes %zu\n", section.size);
}
#else
#define build_sframe(arena) /* SFrame defines no ABI for riscv64 */
#endif

static void build_table(void)
{
	static _Alignas(8) char image[IMAGE_LIMIT], memory[ARENA_SIZE];
	struct fwalk_arena arena = { .base = memory, .size = sizeof(memory) };
	struct fwalk_program program;
	enum fwalk_error error;
	size_t size = 0, functions = 0;
	uint64_t start;
	ssize_t more;

	while ((more = read(0, image + size, sizeof(image) - size)) > 0)
		size += (size_t)more;
	error = fwalk_program_from_elf(&program, image, size, &arena);
	start = instructions();
	if (!error)
		error = fwalk_table_build(&targets[0].table, &program,
					  FWALK_CODE_AND_CFI, &arena);
	if (error)
		fail("table", fwalk_error_text(error));
	printf("table_instructions %" PRIu64 "\n", instructions() - start);

	for (size_t i = 0; i < program.symbol_count; i++)
		functions += program.symbols[i].kind == FWALK_SYMBOL_FUNCTION;
	printf("functions %zu\n", functions);
	printf("code_bytes %zu\n", program.code.size);
	printf("eh_frame_bytes %zu\n", program.eh_frame.size);
	printf("table_bytes %zu\n", fwalk_table_size(targets[0].table));
	build_modules(&program, &arena);
	build_sframe(&arena);
}

int main(int argc, char **argv)
{
	DESCENT_ENTER();
	if (argc == 2 && !strcmp(argv[1], "spin"))
		descent_run(DESCENT_SHALLOW, spin);
	if (argc != 2 || strcmp(argv[1], "walk") != 0)
		fail("usage", "bench walk|spin");

	if (time_call(hundred_nops) - time_call(one_nop) != 99)
		fail("clock", "it does not count instructions");

	/* The stack's frames all lie below the arguments. */
	for (size_t i = 0; i < 2; i++) {
		struct fwalk_memory *memory = &targets[i].memory;

		memory->high = (uintptr_t)argv;
		memory->low = memory->high - STACK_WINDOW;
		memory->window = (const void *)memory->low;
		targets[i].cache = &caches[i];
		fwalk_cache_clear(&caches[i]);
	}
	build_table();

	descent_run(DESCENT_SHALLOW, measure);
	descent_run(DESCENT_DEEP, measure);
	for (struct contender *c = contenders; c < contenders + CONTENDERS; c++)
		printf("%s %" PRIu64 " %" PRIu64 "\n", c->name, c->shallow,
		       c->deep);
	return 0;
}
