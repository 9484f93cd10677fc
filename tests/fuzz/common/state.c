#include "state.h"

#include "memory.h"

#define MAX_STACK_WORDS 256
#define MAX_CAPACITY 40
#define READS_PER_ENTRY 32

uint64_t state_plausible(const struct state *state, uint64_t *seed,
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
		uint64_t word =
			memory_native(state_plausible(state, &seed, address));

		if (!fuzz_draw(&seed, 32))
			return false;
		memcpy((char *)buffer + i, &word, size - i < 8 ? size - i : 8);
	}
	return true;
}

uint64_t *state_draw(struct state *state, uint64_t *seed)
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
			state_plausible(state, seed, memory->low + 8 * i));
	state->regs.pc = state->code->address +
			 2 * fuzz_draw(seed, state->code->size / 2 + 1);
	if (!fuzz_draw(seed, 8))
		state->regs.pc = state_plausible(state, seed, memory->low);
	for (int reg = 0; reg < FWALK_REGISTERS; reg++)
		state->regs.reg[reg] =
			state_plausible(state, seed, memory->low);
	if (fuzz_draw(seed, 4))
		state->regs.reg[ISA_SP] = memory->low + 16 * fuzz_draw(seed, 4);
	state->regs.flags = fuzz_draw(seed, 8) ? 0 : fuzz_draw(seed, 4);
	state->target.address_limit = fuzz_draw(seed, 2) ? UINT64_MAX :
							   memory->high;
	state->target.vdso_low = state_plausible(state, seed, memory->low);
	state->target.vdso_high = state->target.vdso_low + fuzz_draw(seed, 256);
	state->target.text_low = state->target.text_high = 0;
	state->target.outermost_low = state->target.outermost_high = 0;
	if (fuzz_draw(seed, 2)) {
		state->target.text_low = state->code->address;
		state->target.text_high =
			state->code->address + state->code->size;
		state->target.outermost_low = state_plausible(state, seed, 0);
		state->target.outermost_high = state->target.text_high;
	}
	state->target.extras = fuzz_draw(seed, 2) ? fwalk_exact_extras : NULL;
	state->target.vlenb = 16 * fuzz_draw(seed, 3);
	state->capacity = fuzz_draw(seed, MAX_CAPACITY + 1);
	state->elsewhere = fuzz_draw(seed, UINT64_MAX);
	return stack;
}

void state_allow_reads(struct state *state, size_t entries)
{
	state->reads_left = READS_PER_ENTRY * (entries + 1);
}

struct fwalk_chain state_new_chain(const struct state *state)
{
	return (struct fwalk_chain){ fuzz_allocate(8 * state->capacity),
				     state->capacity, SIZE_MAX };
}

void state_check_chain(const struct state *state,
		       const struct fwalk_chain *chain, enum fwalk_stop stop)
{
	REQUIRE(chain->capacity == state->capacity);
	REQUIRE(chain->count <= state->capacity);
	REQUIRE(stop < FWALK_STOP_COUNT);
}
