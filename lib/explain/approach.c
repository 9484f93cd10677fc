#include "lib/explain/approach.h"

#define CHECKPOINT_INTERVAL 4096

/* These are stepped: before a known step, and at first on the way to a place. */
#define LAST_STEPS 100000
#define FIRST_STEPS 500000

bool approach_is_at(const struct view *view, uint64_t pc, uint64_t address,
		    uint64_t key)
{
	module_each(module, key ? view->modules : NULL)
		if (address + module->bias == pc && key == module_key(module))
			return true;
	return !key && address == pc;
}

bool approach_is_place(const struct explain_config *config,
		       const struct view *view, uint64_t pc)
{
	for (size_t i = 0; i < config->place_count; i++)
		if (approach_is_at(view, pc, config->places[i],
				   config->keys[i]))
			return true;
	return false;
}

/* A range of steps comes with the number of calls of each function before it. */
static bool wants(void *context, uint64_t pc)
{
	const struct approach *approach = context;
	const struct explain_config *config = approach->config;
	const struct truth *truth = approach->tracker->stepper->truth;

	return approach_is_place(config, truth->view, pc) ||
	       ((config->from != EXPLAIN_NEVER || config->span) &&
		landmarks_is_function(truth->shadow.landmarks, pc)) ||
	       approach_is_at(truth->view, pc, config->start,
			      config->start_key);
}

static void skipped(void *context, uint64_t pc, uint64_t steps)
{
	const struct approach *approach = context;

	module_steps_add(approach->modules,
			 approach->tracker->stepper->truth->view, pc, steps);
}

static void write_note(void *approach, void *note)
{
	*(struct tracker_note *)note =
		tracker_note(((struct approach *)approach)->tracker);
}

static void resume(void *approach, const void *note, bool has_run)
{
	tracker_resume(((struct approach *)approach)->tracker, note, has_run);
}

static bool is_late(uint64_t step)
{
	return step != EXPLAIN_NEVER && step > 2 * LAST_STEPS;
}

void approach_start(struct approach *approach, struct stepper *stepper,
		    struct position_tracker *positions)
{
	const struct explain_config *config = approach->config;
	const struct skipper_client client = {
		.context = approach,
		.positions = positions,
		.wants = wants,
		.skipped = skipped,
		.note_size = sizeof(struct tracker_note),
		.write_note = write_note,
		.resume = resume,
	};

	if (config->place_count || is_late(config->step) ||
	    is_late(config->from)) {
		tracker_expect_gaps(approach->tracker);
		approach->skipper =
			skipper_open(stepper, client, CHECKPOINT_INTERVAL);
	}
	task_start(stepper->task, approach->skipper ?
					  SKIPPER_CHECKPOINT_INTERVAL :
					  CHECKPOINT_INTERVAL);
}

void approach_go_on(struct approach *approach, uint64_t next)
{
	uint64_t step = approach->tracker->stepper->step;

	if (!approach->skipper)
		return;
	if (is_late(next) ? step < next - LAST_STEPS :
			    next == EXPLAIN_NEVER && step >= FIRST_STEPS)
		skipper_run(approach->skipper, next - LAST_STEPS);
	else
		skipper_pass(approach->skipper);
}
