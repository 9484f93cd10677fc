/* Walks from a stored table that may be forged: see exercise_stored(). */
#include "state.h"
#include "table.h"

#define MAX_STORED_CODE (1u << 20) /* in which a stored table is walked */

static void walk_module(struct exercise *exercise,
			const struct fwalk_table *table)
{
	static const uint8_t zeros[MAX_STORED_CODE];
	static struct fwalk_cache cache;
	struct fwalk_module module = {
		.table = table,
		.bias = fuzz_draw(&exercise->seed, UINT64_MAX) / 2 * 2
	};
	uint32_t size = STORED(table->code_size);
	struct fwalk_region code = { STORED(table->code_start) + module.bias,
				     zeros,
				     size < sizeof(zeros) ? size :
							    sizeof(zeros) };
	struct state state = { .exercise = exercise,
			       .code = &code,
			       .target.modules = &module,
			       .target.cache = &cache };

	fwalk_cache_clear(&cache);
	for (unsigned long i = 0; i < exercise->states; i++) {
		uint64_t *stack = state_draw(&state, &exercise->seed);
		struct fwalk_chain chain = state_new_chain(&state);

		/* A forged rule may mean one thing in the cache and another outside. */
		state.target.cache = i % 4 ? &cache : NULL;
		state_allow_reads(&state, state.capacity);
		state_check_chain(&state, &chain,
				  fwalk_exact(&state.target, &state.regs,
					      &chain));
		exercise->frames += chain.count;
		free(chain.entry);
		free(stack);
	}
}

enum fwalk_error exercise_stored(struct exercise *exercise, const void *bytes,
				 size_t size)
{
	struct fwalk_table *copy = fuzz_copy(bytes, size);
	const struct fwalk_table *table;
	enum fwalk_error error;

	if (size >= sizeof(*copy) && STORED(copy->size) >= sizeof(*copy) &&
	    STORED(copy->size) <= size)
		copy->checksum = STORED(table_checksum(copy));
	error = fwalk_table_load(&table, copy, size, NULL);
	REQUIRE(error < FWALK_ERROR_COUNT && table == (error ? NULL : copy));
	if (!error) {
		REQUIRE(fwalk_table_size(table) <= size);
		walk_module(exercise, table);
	}
	free(copy);
	return error;
}
