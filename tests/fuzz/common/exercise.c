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
#include "state.h"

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

static void expect_again(struct state *state, fwalk_walker *walk,
			 const struct fwalk_target *target,
			 const struct fwalk_chain *chain, enum fwalk_stop stop)
{
	struct fwalk_chain again = state_new_chain(state);

	state_allow_reads(state, state->capacity);
	REQUIRE(walk(target, &state->regs, &again) == stop);
	REQUIRE(again.count == chain->count);
	REQUIRE(memcmp(again.entry, chain->entry, 8 * chain->count) == 0);
	free(again.entry);
}

static void try_walker(struct state *state, fwalk_walker *walk)
{
	const struct fwalk_memory *memory = &state->target.memory;
	struct fwalk_chain chain = state_new_chain(state);
	void *copy = fuzz_copy(memory->window, memory->high - memory->low);
	struct fwalk_target moved = state->target;
	enum fwalk_stop stop;

	state_allow_reads(state, state->capacity);
	stop = walk(&state->target, &state->regs, &chain);
	state_check_chain(state, &chain, stop);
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
	struct fwalk_sample sample = { .chain = state_new_chain(state) };
	struct fwalk_latch latch = { .valid = fuzz_draw(seed, 16) };

	latch.address = fuzz_draw(seed, 2) ?
				state->regs.pc - 2 * fuzz_draw(seed, 16) :
				state_plausible(state, seed, 0);
	latch.max_skid = (uint32_t)fuzz_draw(
		seed, fuzz_draw(seed, 4) ? 16 : FWALK_MAX_SKID + 8);
	/* A policy may look as many frames further as the skid could return. */
	state_allow_reads(state, state->capacity + FWALK_MAX_SKID);
	policy(&sampler, &latch, &state->regs, &sample);
	state_check_chain(state, &sample.chain, sample.stop);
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
#if ISA_BIG_ENDIAN
	if (!program->next)
		exercise_sframe_writer(state.target.table, &program->code,
				       *arena, exercise->seed);
#endif

	fwalk_cache_clear(&cache);
	for (unsigned long i = 0; i < exercise->states; i++) {
		uint64_t *stack = state_draw(&state, &exercise->seed);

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
