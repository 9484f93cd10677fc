/* Lookups and walks in a .sframe section that may be damaged. */
#include "fwalk_sframe.h"
#include "state.h"

#if ISA_BIG_ENDIAN

#define STATES 16
#define MOST_CODE 4096
#define DAMAGED_COPIES 8
#define DAMAGED_BYTES 2

static void look_up(const struct fwalk_sframe *sframe, uint64_t address)
{
	struct fwalk_sframe_rule rule;
	enum fwalk_stop stop;

	if (fwalk_sframe_find(sframe, address, &rule, &stop))
		REQUIRE(address - rule.fde_start <= UINT32_MAX &&
			rule.cfa.base < FWALK_REGISTERS);
	else
		REQUIRE(stop == FWALK_STOP_END || stop == FWALK_STOP_NO_RULE ||
			stop == FWALK_STOP_UNSUPPORTED);
}

static void walk(struct fwalk_sframe *sframe, const struct fwalk_region *code,
		 uint64_t seed)
{
	struct exercise exercise = { .seed = seed };
	struct state state = { .exercise = &exercise,
			       .code = code,
			       .target.state = sframe };

	for (int i = 0; i < STATES; i++) {
		uint64_t *stack = state_draw(&state, &exercise.seed);
		struct fwalk_chain chain = state_new_chain(&state);

		state_allow_reads(&state, state.capacity);
		state_check_chain(&state, &chain,
				  fwalk_sframe_walk(&state.target, &state.regs,
						    &chain));
		free(chain.entry);
		free(stack);
	}
}

void exercise_sframe(const void *bytes, size_t size)
{
	static const uint8_t zeros[MOST_CODE];
	struct fwalk_region section = { 0, bytes, size };
	struct fwalk_region code = { 0, zeros, sizeof(zeros) };
	struct fwalk_sframe sframe;
	size_t where;

	if (fwalk_sframe_load(&sframe, &section, &where)) {
		REQUIRE(where <= size);
		return;
	}
	code.address = sframe.low & ~UINT64_C(1);
	if (sframe.high - sframe.low - 2 < code.size)
		code.size = (sframe.high - sframe.low) / 2 * 2;
	for (size_t at = 0; at < code.size; at += 2)
		look_up(&sframe, code.address + at);
	look_up(&sframe, sframe.high - 1);
	walk(&sframe, &code, size);
}

/* What is written loads, and has no rule that is said to be left out. */
static void check_written(const struct fwalk_region *section,
			  const struct fwalk_table *table,
			  const struct fwalk_region *code)
{
	struct fwalk_sframe sframe;
	struct fwalk_sframe_rule rule;
	enum fwalk_stop stop;
	size_t where;

	REQUIRE(!fwalk_sframe_load(&sframe, section, &where));
	for (size_t at = 0; at < code->size && at < MOST_CODE; at += 2) {
		uint64_t address = code->address + at;
		bool has_rule =
			fwalk_sframe_find(&sframe, address, &rule, &stop);

		REQUIRE(has_rule || stop != FWALK_STOP_UNSUPPORTED);
		REQUIRE(!has_rule || !fwalk_sframe_obstacle(table, address));
	}
}

void exercise_sframe_writer(const struct fwalk_table *table,
			    const struct fwalk_region *code,
			    struct fwalk_arena arena, uint64_t seed)
{
	struct fwalk_region section = { 0 };

	if (fwalk_sframe_write(&section, table, &arena))
		return;
	check_written(&section, table, code);
	for (int i = 0; i <= DAMAGED_COPIES; i++) {
		uint8_t *copy = fuzz_copy(section.bytes, section.size);

		/* Half of the damage falls on the header and the first FDEs. */
		for (int n = 0; i && n < DAMAGED_BYTES; n++)
			copy[fuzz_draw(&seed, n % 2 ? 64 : section.size) %
			     section.size] ^=
				(uint8_t)(1u << fuzz_draw(&seed, 8));
		exercise_sframe(copy, section.size);
		free(copy);
	}
}

#endif
