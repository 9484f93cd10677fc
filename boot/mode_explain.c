#include "boot/modes.h"
#include "lib/explain/explain.h"

static struct explain_config given = {
	.from = EXPLAIN_NEVER,
	.to = EXPLAIN_NEVER,
	.step = EXPLAIN_NEVER,
	.hit = 1,
};
static const char *places, *keys;
static uint64_t dump;

BOOT_KEY(from_key, "from", .number = &given.from, 0, EXPLAIN_NEVER - 1);
BOOT_KEY(to_key, "to", .number = &given.to, 0, EXPLAIN_NEVER);
BOOT_KEY(span_key, "span", .number = &given.span, 0, UINT32_MAX);
BOOT_KEY(start_key, "start", .number = &given.start, 0, UINT64_MAX);
BOOT_KEY(start_in_key, "start-in", .number = &given.start_key, 0, UINT32_MAX);
BOOT_KEY(step_key, "step", .number = &given.step, 0, EXPLAIN_NEVER - 1);
BOOT_KEY(hit_key, "hit", .number = &given.hit, 1, UINT64_MAX);
BOOT_KEY(thread_key, "thread", .number = &given.thread, 1, INT32_MAX);
BOOT_KEY(at_key, "at", .text = &places);
BOOT_KEY(at_in_key, "at-in", .text = &keys);
BOOT_KEY(dump_key, "dump", .number = &dump, 0, 1);

static void explain(struct task *task, const struct options *options)
{
	struct explain_config config;

	given.place_count =
		modes_numbers("at", places, given.places, EXPLAIN_MAX_PLACES);
	modes_numbers("at-in", keys, given.keys, EXPLAIN_MAX_PLACES);
	config = given;
	config.walker_count = modes_walkers(options, &config.walkers);
	config.max_stack = options->max_stack;
	config.dump = dump;
	explain_run(task, &config);
}

BOOT_MODE(mode, .name = "explain", .run = explain, .always_steps = true);
