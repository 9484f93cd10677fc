#include "lib/recorder/recorder.h"

#include "lib/base/pool.h"
#include "lib/harness/walker.h"
#include "lib/recorder/writes.h"

#define LONG_GAP 65536 /* steps */

uint64_t recorder_level;

struct recorder {
	struct task *task;
	const struct truth *truth;
	struct mappings mappings;
	struct writes *writes;

	/* What the recording has so far. */
	uint64_t next_step;
	uint64_t layout, home;
	int thread;
	struct fwalk_regs regs;
	uint64_t *callers; /* the outermost first */
	size_t depth;
	bool had_truth; /* at the step before next_step */

	struct events events;
};

static void record_modules(struct recorder *recorder)
{
	struct fwalk_target target = { 0 };

	walker_describe_task(&target, recorder->task);
	mappings_record_modules(&recorder->mappings, &target);
	recorder->layout = recorder->task->view.module_version;
}

struct recorder *recorder_open(struct task *task, const struct truth *truth)
{
	struct fwalk_target target = { 0 };
	struct recorder *recorder;

	if (recorder_level == RECORDER_OFF)
		return NULL;
	recorder = pool_take_zeroed(sizeof(*recorder));
	recorder->task = task;
	recorder->truth = truth;
	recorder->events.task = task->number;
	recorder->callers =
		pool_take(truth->shadow.capacity * sizeof(uint64_t));
	walker_describe_task(&target, task);
	EVENTS_ADD(&recorder->events, EVENT_START, target.memory.low,
		   target.memory.high, target.vdso_low, target.vdso_high,
		   target.address_limit, target.vlenb);
	mappings_init(&recorder->mappings, task, &recorder->events);
	recorder->writes = writes_open(&recorder->mappings);
	record_modules(recorder);
	return recorder;
}

static void record_walks(struct events *events, struct walk *const *walks,
			 size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct walk *walk = walks[i];
		const char *cause = walk->failure.cause ?: "";

		if (walk->verdict == VERDICT_CRASHED) {
			EVENTS_ADD(events, EVENT_WALK_CRASHED,
				   walk->failure.hung, walk->failure.pc,
				   walk->failure.address);
			events_put_bytes(events, cause, strlen(cause));
		} else if (walk->verdict == VERDICT_EXACT) {
			events_begin(events, EVENT_WALK_EXACT);
			events_put(events, walk->stop);
		} else {
			EVENTS_ADD(events, EVENT_WALK, walk->stop,
				   walk->chain.count);
			for (size_t j = 0; j < walk->chain.count; j++)
				events_put(events, walk->chain.entry[j]);
		}
	}
}

static void record_registers(struct recorder *recorder)
{
	const struct fwalk_regs *now = &recorder->task->context.regs;
	struct fwalk_regs *last = &recorder->regs;

#pragma GCC unroll 8
	for (unsigned int i = 0; i < FWALK_REGISTERS; i++) {
		if (now->reg[i] == last->reg[i])
			continue;
		events_begin(&recorder->events, EVENT_REGISTER + i);
		events_put_change(&recorder->events, &last->reg[i],
				  now->reg[i]);
	}
	if (now->flags != last->flags)
		EVENTS_ADD(&recorder->events, EVENT_FLAGS, now->flags);
	last->flags = now->flags;
}

/*
 * From one instruction to the next, a very deep recursion is compared only as far
 * as a chain can reach. What lies beyond is compared once it comes within reach.
 */
static void record_truth(struct recorder *recorder, bool follows)
{
	const struct truth_chain *chain = &recorder->truth->chain;
	const uint64_t *outermost = chain->entry + chain->count - 1;
	size_t depth = chain->count - 1;
	size_t both = smaller(depth, recorder->depth);
	size_t same = follows ? both - smaller(both, LOG_MAX_STACK) : 0;

	while (same < both && recorder->callers[same] == *(outermost - same))
		same++;
	if (same < recorder->depth)
		EVENTS_ADD(&recorder->events, EVENT_RETURN,
			   recorder->depth - same);
	for (; same < depth; same++) {
		recorder->callers[same] = *(outermost - same);
		EVENTS_ADD(&recorder->events, EVENT_CALL,
			   event_fold(recorder->callers[same] -
				      recorder->regs.pc));
	}
	recorder->depth = depth;
}

void recorder_step(struct recorder *recorder, struct sites_step step,
		   struct walk *const *walks, size_t count)
{
	const struct task *task = recorder->task;
	const struct thread *thread = task->thread;
	struct events *events = &recorder->events;
	bool judged = recorder->truth->judged;

	writes_record(recorder->writes);
	if (step.layout != recorder->layout)
		record_modules(recorder);
	if (step.home != recorder->home)
		EVENTS_ADD(events, EVENT_HOME, step.home);
	if (step.number != recorder->next_step)
		EVENTS_ADD(events, EVENT_SKIP,
			   step.number - recorder->next_step);
	if (thread->id != recorder->thread)
		EVENTS_ADD(events, EVENT_THREAD, (uint64_t)thread->id,
			   thread->stack_low, thread->stack_high);
	record_registers(recorder);
	if (judged)
		record_truth(recorder,
			     recorder->had_truth &&
				     step.number == recorder->next_step &&
				     thread->id == recorder->thread);
	if (recorder_level == RECORDER_WALKS)
		record_walks(events, walks, count);
	events_begin(events,
		     judged ? EVENT_STEP + step.position : EVENT_UNJUDGED_STEP);
	events_put_change(events, &recorder->regs.pc, task->context.regs.pc);

	recorder->home = step.home;
	recorder->next_step = step.number + 1;
	recorder->thread = thread->id;
	recorder->had_truth = judged;
}

void recorder_skipped(struct recorder *recorder)
{
	if (recorder && recorder->task->steps > recorder->next_step + LONG_GAP)
		events_flush(&recorder->events);
}

void recorder_close(struct recorder *recorder)
{
	if (recorder)
		events_flush(&recorder->events);
}
