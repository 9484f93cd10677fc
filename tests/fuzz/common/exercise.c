/*
 * For any registers and memory, a walker or skid policy
 *
 *  - ends, after a number of reads that the chain's capacity bounds;
 *  - writes no more entries than that capacity, and names a stop reason;
 *  - reads only through its view: the result is the same wherever the host
 *    keeps the window, and an address that is real on the host is not followed;
 *  - gives the same result with its cache as without.
 *
 * The window, the chain and the scratch space have their exact sizes, so the
 * sanitizers see an access that is one byte off.
 */
#include "exercise.h"

#include <sanitizer/asan_interface.h>

#include "memory.h"

#define MAX_STACK_WORDS 256
#define MAX_CAPACITY 40
#define READS_PER_ENTRY 32
#define DAMAGED_BYTES 8
#define BRIEF_STATES 4
#define BRIEF_ARENA_SIZE (8u << 20)

fwalk_walker *const exercise_walkers[EXERCISE_WALKERS] = {
	fwalk_exact,
	fwalk_frame,
	fwalk_linux_2024,
#if ISA_BIG_ENDIAN
	fwalk_linux_2023,
#else
	fwalk_linux_2019,
	fwalk_linux_2019_kernel,
	fwalk_linux_2024_kernel,
#endif
};

static fwalk_skid_policy *const policies[] = {
	fwalk_skid_mixed,
	fwalk_skid_interrupt,
	fwalk_skid_corrected,
};

#define POLICIES (sizeof(policies) / sizeof(*policies))

uint64_t exercise_bait(void)
{
	static _Alignas(16) uint64_t bait[128];

	ASAN_POISON_MEMORY_REGION(bait, sizeof(bait));
	return (uintptr_t)&bait[64];
}

struct fwalk_arena exercise_arena(size_t size)
{
	return (struct fwalk_arena){ .base = fuzz_allocate(size),
				     .size = size };
}

/* One random task. */
struct state {
	struct exercise *exercise;
	const struct fwalk_region *code;
	struct fwalk_target target;
	struct fwalk_regs regs;
	size_t capacity;
	uint64_t elsewhere; /* seeds all memory that is not code or stack */
	size_t reads_left;
};

/* A word that is as likely to pass a walker's checks as to fail them. */
static uint64_t plausible(const struct state *state, uint64_t *seed,
			  uint64_t near)
{
	const struct fwalk_memory *stack = &state->target.memory;

	switch (fuzz_draw(seed, 32)) {
	case 0:
		return fuzz_draw(seed, UINT64_MAX);
	case 1:
		return 8 * fuzz_draw(seed, 64) - 256;
	case 2:
		return 0;
	case 3:
		return exercise_bait();
	case 4:
		return near + fuzz_draw(seed, 64);
	case 5:
		return stack->low - 8 * fuzz_draw(seed, 24);
	case 6:
		return stack->high + 32 - 8 * fuzz_draw(seed, 28);
	case 7 ... 18:
		return (near + 8 * fuzz_draw(seed, 32)) & ~(uint64_t)15;
	default:
		return state->code->address +
		       2 * fuzz_draw(seed, state->code->size / 2 + 2);
	}
}

bool exercise_read(const struct fwalk_region *region, uint64_t address,
		   void *buffer, size_t size)
{
	uint64_t offset = address - region->address;

	if (offset > region->size || size > region->size - offset)
		return false;
	memcpy(buffer, (const char *)region->bytes + offset, size);
	return true;
}

/* The code, the stack, and everywhere else an endless supply of more words. */
static bool read_task(void *context, uint64_t address, void *buffer,
		      size_t size)
{
	struct state *state = context;
	const struct fwalk_memory *memory = &state->target.memory;
	struct fwalk_region stack = { memory->low, memory->window,
				      memory->high - memory->low };

	REQUIRE(state->reads_left--);
	if (exercise_read(state->code, address, buffer, size) ||
	    exercise_read(&stack, address, buffer, size))
		return true;
	for (size_t i = 0; i < size; i += 8) {
		uint64_t seed = state->elsewhere ^ (address + i);
		uint64_t word = memory_native(plausible(state, &seed, address));

		if (!fuzz_draw(&seed, 32))
			return false;
		memcpy((char *)buffer + i, &word, size - i < 8 ? size - i : 8);
	}
	return true;
}

/* Returns the stack's words, for the caller to free. */
static uint64_t *draw_state(struct state *state, uint64_t *seed)
{
	struct fwalk_memory *memory = &state->target.memory;
	size_t words = fuzz_draw(seed, MAX_STACK_WORDS + 1);
	const uint64_t places[] = { 0x7000000, 0x3fffff0000, 0,
				    UINT64_MAX - 7 - 8 * words };
	uint64_t *stack = fuzz_allocate(8 * words);

	memory->low = places[fuzz_draw(seed, 4)];
	memory->high = memory->low + 8 * words;
	memory->window = stack;
	memory->read = fuzz_draw(seed, 4) ? read_task : NULL;
	memory->context = state;
	for (size_t i = 0; i < words; i++)
		stack[i] = memory_native(
			plausible(state, seed, memory->low + 8 * i));
	state->regs.pc = state->code->address +
			 2 * fuzz_draw(seed, state->code->size / 2 + 1);
	if (!fuzz_draw(seed, 8))
		state->regs.pc = plausible(state, seed, memory->low);
	for (int reg = 0; reg < FWALK_REGISTERS; reg++)
		state->regs.reg[reg] = plausible(state, seed, memory->low);
	if (fuzz_draw(seed, 4))
		state->regs.reg[ISA_SP] = memory->low + 16 * fuzz_draw(seed, 4);
	state->regs.flags = fuzz_draw(seed, 8) ? 0 : fuzz_draw(seed, 4);
	state->target.address_limit = fuzz_draw(seed, 2) ? UINT64_MAX :
							   memory->high;
	state->target.vdso_low = plausible(state, seed, memory->low);
	state->target.vdso_high = state->target.vdso_low + fuzz_draw(seed, 256);
	state->target.text_low = state->target.text_high = 0;
	state->target.outermost_low = state->target.outermost_high = 0;
	if (fuzz_draw(seed, 2)) {
		state->target.text_low = state->code->address;
		state->target.text_high =
			state->code->address + state->code->size;
		state->target.outermost_low = plausible(state, seed, 0);
		state->target.outermost_high = state->target.text_high;
	}
	state->capacity = fuzz_draw(seed, MAX_CAPACITY + 1);
	state->elsewhere = fuzz_draw(seed, UINT64_MAX);
	return stack;
}

static void allow_reads(struct state *state, size_t entries)
{
	state->reads_left = READS_PER_ENTRY * (entries + 1);
}

static struct fwalk_chain new_chain(const struct state *state)
{
	return (struct fwalk_chain){ fuzz_allocate(8 * state->capacity),
				     state->capacity, SIZE_MAX };
}

static void check_chain(const struct state *state,
			const struct fwalk_chain *chain, enum fwalk_stop stop)
{
	REQUIRE(chain->capacity == state->capacity);
	REQUIRE(chain->count <= state->capacity);
	REQUIRE(stop < FWALK_STOP_COUNT);
}

static void expect_again(struct state *state, fwalk_walker *walk,
			 const struct fwalk_target *target,
			 const struct fwalk_chain *chain, enum fwalk_stop stop)
{
	struct fwalk_chain again = new_chain(state);

	allow_reads(state, state->capacity);
	REQUIRE(walk(target, &state->regs, &again) == stop);
	REQUIRE(again.count == chain->count);
	REQUIRE(memcmp(again.entry, chain->entry, 8 * chain->count) == 0);
	free(again.entry);
}

static void try_walker(struct state *state, fwalk_walker *walk)
{
	const struct fwalk_memory *memory = &state->target.memory;
	struct fwalk_chain chain = new_chain(state);
	void *copy = fuzz_copy(memory->window, memory->high - memory->low);
	struct fwalk_target moved = state->target;
	enum fwalk_stop stop;

	allow_reads(state, state->capacity);
	stop = walk(&state->target, &state->regs, &chain);
	check_chain(state, &chain, stop);
	REQUIRE(stop != FWALK_STOP_FULL || chain.count == state->capacity);

	moved.memory.window = copy;
	expect_again(state, walk, &moved, &chain, stop);
	moved.cache = NULL;
	moved.frame_cache = NULL;
	expect_again(state, walk, &moved, &chain, stop);

	state->exercise->frames += chain.count;
	state->exercise->stops[stop]++;
	free(copy);
	free(chain.entry);
}

static void try_policy(struct state *state, const struct fwalk_flow_map *map,
		       fwalk_skid_policy *policy, uint64_t *seed)
{
	struct fwalk_sampler sampler = {
		.walk = fuzz_draw(seed, 2) ? fwalk_exact :
					     exercise_walkers[fuzz_draw(
						     seed, EXERCISE_WALKERS)],
		.target = &state->target,
		.map = map,
		.scratch =
			fuzz_allocate(fwalk_skid_scratch_size(state->capacity)),
		.budget =
			(uint32_t)(fuzz_draw(seed, 2) * fuzz_draw(seed, 8000)),
	};
	struct fwalk_sample sample = { .chain = new_chain(state) };
	struct fwalk_latch latch = { .valid = fuzz_draw(seed, 16) };

	latch.address = fuzz_draw(seed, 2) ?
				state->regs.pc - 2 * fuzz_draw(seed, 16) :
				plausible(state, seed, 0);
	latch.max_skid = (uint32_t)fuzz_draw(
		seed, fuzz_draw(seed, 4) ? 16 : FWALK_MAX_SKID + 8);
	/* A policy may look as many frames further as the skid could return. */
	allow_reads(state, state->capacity + FWALK_MAX_SKID);
	policy(&sampler, &latch, &state->regs, &sample);
	check_chain(state, &sample.chain, sample.stop);
	REQUIRE(sample.address ==
		(latch.valid ? latch.address : state->regs.pc));
	REQUIRE(!sample.claimed ||
		(latch.valid && policy == fwalk_skid_corrected));
	REQUIRE(!sample.over_budget || (sampler.budget && !sample.claimed));

	state->exercise->claimed += sample.claimed;
	free(sample.chain.entry);
	free(sampler.scratch);
}

/* A table of several programs has no stored form, and so no place for a map. */
static enum fwalk_error build_map(const struct fwalk_flow_map **map,
				  const struct fwalk_table *table,
				  const struct fwalk_program *program,
				  struct fwalk_arena *arena)
{
	enum fwalk_error error;

	if (program->next)
		return fwalk_flow_map_build(map, program, arena);
	error = fwalk_table_add_flow_map(table, program, arena);
	REQUIRE(error || fwalk_flow_map_load(map, table) == FWALK_OK);
	return error;
}

/* Changes some bytes of the table's map, in ways that loading does not refuse. */
static void damage_map(const struct fwalk_table *table, uint64_t *seed)
{
	const struct fwalk_flow_map *map;
	uint8_t *bytes;
	size_t size;

	if (fwalk_flow_map_load(&map, table) != FWALK_OK)
		return;
	bytes = (uint8_t *)map;
	size = fwalk_table_size(table) - (size_t)(bytes - (uint8_t *)table);
	for (int i = 0; i < DAMAGED_BYTES; i++) {
		uint8_t *byte = bytes + fuzz_draw(seed, size), old = *byte;

		*byte ^= (uint8_t)(1u << fuzz_draw(seed, 8));
		if (fwalk_flow_map_load(&map, table) != FWALK_OK)
			*byte = old;
	}
}

enum fwalk_error exercise_program(struct exercise *exercise,
				  const struct fwalk_program *program,
				  enum fwalk_evidence evidence,
				  struct fwalk_arena *arena)
{
	static struct fwalk_cache cache;
	static struct fwalk_frame_cache frame_cache;
	struct state state = { .exercise = exercise,
			       .code = &program->code,
			       .target.cache = &cache,
			       .target.frame_cache = &frame_cache };
	const struct fwalk_flow_map *map;
	enum fwalk_error error = fwalk_table_build(&state.target.table, program,
						   evidence, arena);

	if (!error)
		error = build_map(&map, state.target.table, program, arena);
	REQUIRE(error < FWALK_ERROR_COUNT && arena->peak <= arena->size);
	if (error)
		return error;
	REQUIRE(fuzz_inside(state.target.table,
			    fwalk_table_size(state.target.table), arena->base,
			    arena->used));

	fwalk_cache_clear(&cache);
	for (unsigned long i = 0; i < exercise->states; i++) {
		uint64_t *stack = draw_state(&state, &exercise->seed);

		if (i == exercise->states / 2)
			damage_map(state.target.table, &exercise->seed);
		/* Reading ahead may leave the code, and all else is new. */
		memset(&frame_cache, 0, sizeof(frame_cache));
		for (size_t w = 0; w < EXERCISE_WALKERS; w++)
			try_walker(&state, exercise_walkers[w]);
		for (size_t p = 0; p < POLICIES; p++)
			try_policy(&state, map, policies[p], &exercise->seed);
		free(stack);
	}
	return FWALK_OK;
}

void exercise_briefly(const struct fwalk_program *program,
		      enum fwalk_evidence evidence)
{
	static uint64_t memory[BRIEF_ARENA_SIZE / 8];
	struct fwalk_arena arena = { memory, sizeof(memory), 0, 0 };
	struct exercise exercise = { .seed = program->code.size +
					     program->eh_frame.size,
				     .states = BRIEF_STATES };

	exercise_program(&exercise, program, evidence, &arena);
}
