/* The input is a .sframe section. If it loads, lookups and walks must keep in it. */
#include "fwalk_sframe.h"
#include "state.h"

#define STATES 16
#define MOST_CODE 4096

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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint8_t zeros[MOST_CODE];
	struct fwalk_region section = { 0, data, size };
	struct fwalk_region code = { 0, zeros, sizeof(zeros) };
	struct fwalk_sframe sframe;
	size_t where;

	if (fwalk_sframe_load(&sframe, &section, &where)) {
		REQUIRE(where <= size);
		return 0;
	}
	code.address = sframe.low & ~UINT64_C(1);
	if (sframe.high - sframe.low - 2 < code.size)
		code.size = (sframe.high - sframe.low) / 2 * 2;
	for (size_t at = 0; at < code.size; at += 2)
		look_up(&sframe, code.address + at);
	look_up(&sframe, sframe.high - 1);
	walk(&sframe, &code, size);
	return 0;
}
