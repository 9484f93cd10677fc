/*
 * Everything at once: sample a task, walk its stack with `exact`, and compare
 * each chain with the call graph, which is known:
 *
 *	root -> left -----------> leaf
 *	root -> right -> middle -> leaf
 *
 * The leaf has no frame. Its callers say in argument 1 which of them called.
 */
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/bringup/alarm.h"
#include "lib/bringup/check.h"
#include "lib/bringup/tap.h"
#include "lib/bringup/user.h"

#define DEPTH 4
#define ARENA_SIZE (128 * 1024)

/* The task gives up after its argument's rounds, of about this many laps. */
#define ROUND_LAPS 32

/* A sample may find the task where the last one did. Then more are taken. */
#define SPARE_SAMPLES 32

/* The paths from the root, in the order of their last functions' addresses. */
enum path {
	ROOT,
	LEFT,
	RIGHT,
	MIDDLE,
	LEAF_BY_LEFT,
	LEAF_BY_MIDDLE,
	PATHS
};

static const struct {
	const uint8_t *function;
	const uint8_t *returns[DEPTH];
} paths[PATHS] = {
	[ROOT] = { graph_root, { NULL } },
	[LEFT] = { graph_left, { graph_after_left } },
	[RIGHT] = { graph_right, { graph_after_right } },
	[MIDDLE] = { graph_middle, { graph_after_middle, graph_after_right } },
	[LEAF_BY_LEFT] = { graph_leaf,
			   { graph_after_left_leaf, graph_after_left } },
	[LEAF_BY_MIDDLE] = { graph_leaf,
			     { graph_after_middle_leaf, graph_after_middle,
			       graph_after_right } },
};

static const struct fwalk_table *table;

static bool build_table(void)
{
	struct fwalk_symbol symbols[LEAF_BY_LEFT + 1];
	uint64_t start = user_address(graph_root);
	struct fwalk_program program = {
		.code = { start, graph_root, user_address(graph_end) - start },
		.symbols = symbols,
		.symbol_count = COUNT_OF(symbols),
		.entry = start,
	};
	struct fwalk_arena arena = { .base = pool_next(),
				     .size = smaller(pool_left(), ARENA_SIZE) };
	enum fwalk_error error;

	for (size_t i = 0; i < COUNT_OF(symbols); i++)
		symbols[i] = (struct fwalk_symbol){
			.address = user_address(paths[i].function),
			.kind = FWALK_SYMBOL_FUNCTION,
		};
	error = fwalk_table_build(&table, &program, FWALK_CODE_AND_CFI, &arena);
	if (error != FWALK_OK)
		return check_fail("a table for the task", "%s",
				  fwalk_error_text(error));
	pool_take(arena.used);
	return true;
}

static enum path path_of(struct context *context)
{
	enum path path = LEAF_BY_LEFT;

	while (path != ROOT &&
	       context->regs.pc < user_address(paths[path].function))
		path--;
	if (path == LEAF_BY_LEFT && *user_argument(context, 1))
		return LEAF_BY_MIDDLE;
	return path;
}

static void describe(char *text, size_t room, const uint64_t *entry,
		     size_t count)
{
	tap_format(text, room, "the chain");
	for (size_t i = 0; i < count; i++)
		tap_format(text + strlen(text), room - strlen(text), " 0x%lx",
			   entry[i]);
}

static bool walks_along(const struct context *context, enum path path)
{
	struct fwalk_target target = {
		.memory = { .low = USER_STACK,
			    .high = USER_STACK + MMU_PAGE,
			    .window = user_memory(USER_STACK) },
		.table = table,
	};
	uint64_t truth[DEPTH] = { context->regs.pc }, walked[DEPTH + 1];
	struct fwalk_chain chain = { walked, COUNT_OF(walked), 0 };
	enum fwalk_stop stop = fwalk_exact(&target, &context->regs, &chain);
	char expected[120], seen[120];
	size_t depth = 1;

	for (; paths[path].returns[depth - 1]; depth++)
		truth[depth] = user_address(paths[path].returns[depth - 1]);
	if (stop == FWALK_STOP_END && chain.count == depth &&
	    !memcmp(walked, truth, depth * sizeof(truth[0])))
		return true;
	describe(expected, sizeof(expected), truth, depth);
	describe(seen, sizeof(seen), walked, chain.count);
	return check_fail(expected, "%s (%s)", seen, fwalk_stop_name(stop));
}

void check_chains(const void *subject)
{
	const struct alarm *alarm = subject;
	uint64_t rounds = alarm_patience(alarm) / ROUND_LAPS;
	uint64_t samples = 0, seen[PATHS] = { 0 };
	struct context context;

	if (!alarm_open_working(alarm) || !(table || build_table()))
		return;
	user_start(&context, graph_root, 0);
	while (samples < pace.repeats || !seen[LEAF_BY_LEFT] ||
	       !seen[LEAF_BY_MIDDLE]) {
		enum path path;

		if (samples == (uint64_t)SPARE_SAMPLES * pace.repeats) {
			check_fail("samples in the leaf, under both callers",
				   "%lu and %lu, of %lu", seen[LEAF_BY_LEFT],
				   seen[LEAF_BY_MIDDLE], samples);
			return;
		}
		*user_argument(&context, 0) = rounds;
		alarm->cancel();
		alarm->enable(true);
		/* The period grows, so that samples cover the whole loop. */
		alarm->arm((int64_t)(alarm->state->period *
				     (SPARE_SAMPLES + samples++) /
				     SPARE_SAMPLES));
		if (!user_expect(&context, context_run(&context),
				 TRAP_INTERRUPT))
			return;
		path = path_of(&context);
		if (!walks_along(&context, path))
			return;
		seen[path]++;
	}
}
