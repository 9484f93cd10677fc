#include "lib/skip/skipper.h"

#include "lib/base/pool.h"
#include "lib/skip/block.h"

/* Copying a block costs as much as stepping through it a few times. */
#define ARRIVALS_TO_COPY 2

/* The share of the free memory that it takes, and the most. */
#define MEMORY_SHARE 8
#define MAX_MEMORY (UINT64_C(48) << 20)
#define MEMORY_PER_POINT                               \
	(sizeof(struct point) + CACHE_CODE_PER_POINT + \
	 CACHE_EXITS_PER_POINT * sizeof(struct cache_exit))
#define LEAST_POINTS 1024

struct skipper {
	struct stepper *stepper;
	struct skipper_client client;
	uint64_t interval, stepped;

	struct points *points; /* NULL if memory is too short to skip anything */
	uint8_t *notes; /* the client's, one for each of those */
	struct cache cache;
	uint64_t code_version, module_version; /* that those two hold for */
	uint64_t module_pc[CACHE_MODULES]; /* an address in each */
	size_t module_count;

	/* The step before, if it had a point. */
	struct point *last;
	struct truth_place place;
	/* How the copy came to this step, if it did; and its newest call then. */
	const struct cache_exit *exit;
	const struct point *caller;
};

static void forget(struct skipper *skipper)
{
	const struct view *view = skipper->stepper->truth->view;

	points_clear(skipper->points);
	cache_clear(&skipper->cache);
	skipper->code_version = view->code_version;
	skipper->module_version = view->module_version;
	skipper->last = NULL;
	skipper->exit = NULL;
}

struct skipper *skipper_open(struct stepper *stepper,
			     struct skipper_client client, uint64_t interval)
{
	struct skipper *skipper = pool_take_zeroed(sizeof(*skipper));
	size_t room =
		smaller(pool_left() / task_count(stepper->task) / MEMORY_SHARE,
			MAX_MEMORY);
	size_t count = (room - smaller(room, CACHE_CODE)) /
		       (MEMORY_PER_POINT + client.note_size);

	skipper->stepper = stepper;
	skipper->client = client;
	skipper->interval = interval;
	if (count < LEAST_POINTS)
		return skipper;
	skipper->points = pool_take(sizeof(*skipper->points));
	skipper->points->all = pool_take(count * sizeof(struct point));
	skipper->points->capacity = count;
	skipper->notes = pool_take(count * client.note_size);
	cache_open(&skipper->cache, stepper->task, count);
	forget(skipper);
	return skipper;
}

static void *note_of(const struct skipper *skipper, const struct point *point)
{
	return skipper->notes + (size_t)(point - skipper->points->all) *
					skipper->client.note_size;
}

/* ---- Learning from a step ---- */

static void remember(struct skipper *skipper, struct point *point)
{
	skipper->last = point;
	skipper->place = truth_place(skipper->stepper->truth);
}

/* What the last instruction did, on the way to `point`, which may be NULL. */
static enum truth_move learn(struct skipper *skipper, struct point *point)
{
	const struct stepper *stepper = skipper->stepper;
	struct point *last = skipper->last;
	const struct signal_event *events;
	enum truth_move move;
	bool goes_on;

	if (!last || stepper->truth->resumed ||
	    task_signal_events(stepper->task, &events))
		return TRUTH_OTHER;
	move = point ? truth_move_from(stepper->truth, &skipper->place) :
		       TRUTH_OTHER;
	goes_on = move == TRUTH_STAYED && point->pc == last->pc + last->length;
	if (last->kind == BRANCH_NONE && goes_on &&
	    point->module == last->module)
		last->next = point;
	else if (last->kind == BRANCH_NONE)
		last->is_stepped = true;
	else if (move != TRUTH_OTHER && !goes_on)
		last->returns = move == TRUTH_RETURNED;
	return move;
}

static bool may_copy(void *context, const struct point *point)
{
	const struct skipper *skipper = context;
	const struct skipper_client *client = &skipper->client;
	const struct task *task = skipper->stepper->task;

	/* On hardware, the copy's own stores might make every sc fail. */
	return !point->is_stepped &&
	       (point->next || point->kind != BRANCH_NONE) &&
	       !(task->source->stepper &&
		 step_in_sequence(&task->aid, point->pc)) &&
	       !(client->wants && client->wants(client->context, point->pc));
}

/* A block starts where a branch leads, or where another block has had to end. */
static bool starts_block(const struct skipper *skipper)
{
	const struct point *last = skipper->last;

	if (skipper->exit)
		return skipper->exit->kind != EXIT_TRAP;
	return !last || last->kind != BRANCH_NONE || !last->next ||
	       last->is_stepped;
}

static void copy_if_hot(struct skipper *skipper, struct point *point)
{
	if (point->arrivals < ARRIVALS_TO_COPY)
		point->arrivals++;
	if (point->arrivals < ARRIVALS_TO_COPY || !starts_block(skipper) ||
	    !may_copy(skipper, point))
		return;
	block_make(&skipper->cache, skipper->stepper->truth->view, point,
		   may_copy, skipper);
	skipper->module_pc[point->module] = point->pc;
	skipper->module_count =
		larger(skipper->module_count, point->module + 1);
}

/* The copy has stopped on its way to `point`. Lets it go on there next time. */
static void join(struct skipper *skipper, const struct point *point,
		 enum truth_move move)
{
	const struct skipper_client *client = &skipper->client;
	const struct cache_exit *exit = skipper->exit;
	const struct point *from = exit->point;
	struct cache *cache = &skipper->cache;

	if (exit->kind != EXIT_ROUTINE) {
		if (exit->kind == EXIT_END ?
			    point == from :
			    move == TRUTH_STAYED &&
				    point->module == from->module)
			cache_link(cache, exit, point);
	} else if (from->kind == BRANCH_CALL) {
		if (move == TRUTH_CALLED &&
		    !(client->wants_call &&
		      client->wants_call(client->context)))
			cache_add_edge(cache, from->tag, point);
	} else if (move == TRUTH_STAYED) {
		cache_add_edge(cache, from->tag, point);
	} else if (move == TRUTH_RETURNED && skipper->caller) {
		cache_add_edge(cache, skipper->caller->tag + 1, point);
	}
}

/* ---- Running the copy, and bringing the truth up to date ---- */

/* Puts the truth at a point of its newest call. The registers are as after that. */
static void resume(struct skipper *skipper, const struct point *point,
		   bool has_run)
{
	struct fwalk_regs *regs = &skipper->stepper->task->context.regs;
	struct position_tracker *positions = skipper->client.positions;

	regs->pc = point->pc;
	/* All that matters of the link before a call is that it was another. */
	if (has_run && point->kind == BRANCH_CALL &&
	    regs->reg[CPU_LINK] == point->pc + point->length)
		regs->reg[CPU_LINK] = point->pc;
	truth_resume(skipper->stepper->truth, &point->truth, point->linked_at);
	if (positions)
		position_resume(positions, &point->position);
}

static void tell_client(const struct skipper *skipper,
			const struct point *point, bool has_run)
{
	const struct skipper_client *client = &skipper->client;

	if (has_run && client->positions)
		position_next(client->positions);
	if (client->resume)
		client->resume(client->context, note_of(skipper, point),
			       has_run);
}

static void add_call(struct skipper *skipper, const struct cache_call *call)
{
	struct fwalk_regs *regs = &skipper->stepper->task->context.regs;
	const struct point *point = cache_caller(&skipper->cache, call);

	regs->reg[CPU_SP] = call->sp;
	regs->reg[CPU_FRAME] = call->frame;
	regs->reg[CPU_LINK] = call->link;
	resume(skipper, point, true);
	tell_client(skipper, point, true);
	truth_add_call(skipper->stepper->truth, point->pc + point->length);
	if (skipper->client.positions)
		position_add_call(skipper->client.positions);
	skipper->caller = point;
}

static void catch_up(struct skipper *skipper, const struct cache_stop *stop)
{
	struct stepper *stepper = skipper->stepper;
	struct fwalk_regs *regs = &stepper->task->context.regs;
	const uint64_t pc = regs->pc, sp = regs->reg[CPU_SP],
		       frame = regs->reg[CPU_FRAME], link = regs->reg[CPU_LINK];
	bool has_run = stop->exit->kind >= EXIT_BRANCH;

	skipper->caller = NULL;
	for (size_t i = 0; i < stop->call_count; i++)
		add_call(skipper, &stop->calls[i]);
	regs->reg[CPU_SP] = sp;
	regs->reg[CPU_FRAME] = frame;
	regs->reg[CPU_LINK] = link;
	resume(skipper, stop->exit->point, has_run);
	truth_look(stepper->truth);
	tell_client(skipper, stop->exit->point, has_run);
	remember(skipper, has_run ? stop->exit->point : NULL);
	regs->pc = pc;
	regs->reg[CPU_LINK] = link;

	skipper->exit = stop->exit;
	stepper_skip(stepper, stop->steps, has_run);
}

/* The mode has had the run's first step. */
static void report_steps(struct skipper *skipper, const struct point *first)
{
	const struct skipper_client *client = &skipper->client;
	uint64_t *steps = cache_state(&skipper->cache)->steps;

	steps[first->module]--;
	for (size_t i = 0; i < skipper->module_count; i++) {
		if (steps[i] && client->skipped)
			client->skipped(client->context, skipper->module_pc[i],
					steps[i]);
		steps[i] = 0;
	}
}

static void run(struct skipper *skipper, const struct point *point,
		uint64_t due)
{
	struct stepper *stepper = skipper->stepper;
	struct shadow *shadow = &stepper->truth->shadow;
	struct cache_state *state = cache_state(&skipper->cache);
	uint64_t budget = smaller(due - smaller(due, stepper->step),
				  task_free_steps(stepper->task));
	struct cache_stop stop;

	if (budget < point->steps ||
	    shadow->top - shadow->parked <= CACHE_MAX_CALLS + 1)
		return;
	state->jumped_to = shadow->jumped_to;
	stop = cache_run(&skipper->cache, stepper->task, point, budget);
	shadow->jumped_to = state->jumped_to;
	if (!stop.steps)
		return;
	report_steps(skipper, point);
	catch_up(skipper, &stop);
}

static bool is_stale(const struct skipper *skipper)
{
	const struct view *view = skipper->stepper->truth->view;

	return skipper->code_version != view->code_version ||
	       skipper->module_version != view->module_version ||
	       skipper->points->count == skipper->points->capacity ||
	       cache_is_full(&skipper->cache);
}

static void count_step(struct skipper *skipper)
{
	if (++skipper->stepped % skipper->interval == 0)
		task_hasten_checkpoint(skipper->stepper->task);
}

void skipper_pass(struct skipper *skipper)
{
	count_step(skipper);
	skipper->last = NULL;
	skipper->exit = NULL;
}

void skipper_run(struct skipper *skipper, uint64_t due)
{
	struct stepper *stepper = skipper->stepper;
	struct point *point = NULL;
	enum truth_move move;

	count_step(skipper);
	if (!skipper->points)
		return;
	if (is_stale(skipper))
		forget(skipper);
	/* The first half of a double step has none. */
	if (stepper->task->steps == stepper->step)
		point = points_find(skipper->points, stepper->truth,
				    skipper->client.positions);
	if (point && skipper->client.write_note)
		skipper->client.write_note(skipper->client.context,
					   note_of(skipper, point));
	move = learn(skipper, point);
	if (point && !point->code)
		copy_if_hot(skipper, point);
	if (point && point->code && skipper->exit)
		join(skipper, point, move);
	skipper->exit = NULL;
	remember(skipper, point);
	if (point && point->code)
		run(skipper, point, due);
}
