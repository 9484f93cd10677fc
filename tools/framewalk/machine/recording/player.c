#include "machine/recording/player.h"

#include <ctype.h>

#include "base/cleanup.h"
#include "base/phrase.h"
#include "base/process.h"
#include "machine/recording/walked.h"
#include "walker/host/host_walker.h"

struct played_task {
	struct events events; /* first, so that each leads to the other */
	struct player *player;
	struct scores *scores;
	struct host_walker *walkers[WALKER_MAX]; /* NULL for the firmware's */
	struct walk walks[WALKER_MAX];
	struct walk *each[WALKER_MAX]; /* its own, or the firmware's */
	size_t firmware_count;
	struct walked walked;
};

struct player {
	struct player_plan plan;
	const struct native *native;
	double started; /* when the first events came */
	bool is_stopped, timed_out;
	struct played_task task[];
};

static _Noreturn void refuse(const struct player *player, const char *problem)
{
	fail_input("%s is damaged: %s", player->plan.source, problem);
}

/* The firmware leaves out a chain that is the truth's. */
static void complete(struct walk *walk, const struct truth_chain *truth,
		     size_t max_stack)
{
	walk->chain.capacity = max_stack;
	if (walk->verdict == VERDICT_EXACT) {
		walk->chain.entry = (uint64_t *)truth->entry;
		walk->chain.count = truth->count;
	}
	walk->chain.count = smaller(walk->chain.count, max_stack);
}

/* The firmware may be minutes ahead of a slow walker, so we stop by ourselves. */
static bool is_stopped(struct player *player)
{
	if (!player->is_stopped && player->plan.timeout > 0)
		player->timed_out = process_clock() - player->started >=
				    player->plan.timeout;
	player->is_stopped |= player->timed_out || cleanup_was_interrupted();
	return player->is_stopped;
}

static bool is_wanted(struct played_task *task)
{
	const struct player_plan *plan = &task->player->plan;
	const struct events *events = &task->events;

	if (is_stopped(task->player))
		return false;
	task->walked.end = events->next_step;
	return !plan->only ||
	       plan->is_chosen(plan->context,
			       (size_t)(task - task->player->task),
			       events->step.layout, events->snapshot.regs.pc);
}

static void take_step(struct events *events)
{
	struct played_task *task = (struct played_task *)events;
	const struct player *player = task->player;

	if (events->walk_count < task->firmware_count)
		refuse(player, "a step lacks the firmware's walks");
	if (!is_wanted(task))
		return;
	walked_add(&task->walked, events);
	for (size_t i = 0; i < player->plan.walkers.count; i++) {
		struct host_walker *walker = task->walkers[i];
		struct walk *walk = task->each[i];

		if (!walker) {
			complete(walk, &events->truth, player->plan.max_stack);
			continue;
		}
		walk->verdict = VERDICT_EXACT;
		walk->failure = (struct walk_failure){ 0 };
		walk->chain.count = 0;
		walker->walk(walker, &events->snapshot, walk);
	}
	if (events->is_judged)
		player->native->scores_add(task->scores, events->step,
					   &events->truth, task->each);
	else
		player->native->scores_add_unjudged(task->scores, events->step,
						    events->snapshot.regs.pc,
						    task->each);
}

static void open_task(struct player *player, struct played_task *task)
{
	const struct player_plan *plan = &player->plan;
	struct scores_config config = { plan->walkers.word, plan->walkers.count,
					plan->examples,	    plan->log_from,
					plan->period,	    plan->against };

	events_init(&task->events, plan->isa);
	task->events.take_step = take_step;
	task->player = player;
	task->scores = player->native->scores_open(
		config, (uint64_t)(task - player->task));
	for (size_t i = 0; i < plan->walkers.count; i++) {
		const char *name = plan->walkers.word[i];

		if (plan->has_firmware &&
		    !own_walker_is_on_host(plan->options, name)) {
			task->each[i] =
				&task->events.walks[task->firmware_count++];
			continue;
		}
		task->walkers[i] = host_walker_open(plan->options, name);
		task->each[i] = &task->walks[i];
		task->walks[i].chain = (struct fwalk_chain){
			resize(NULL, plan->max_stack, sizeof(uint64_t)),
			.capacity = plan->max_stack
		};
	}
}

struct player *player_open(const struct player_plan *plan)
{
	struct player *player =
		zeroed(1, sizeof(*player) +
				  plan->task_count * sizeof(player->task[0]));

	player->plan = *plan;
	player->native = native_log_open(plan->isa);
	for (size_t i = 0; i < plan->task_count; i++)
		open_task(player, &player->task[i]);
	return player;
}

bool player_timed_out(const struct player *player)
{
	return player->timed_out;
}

uint64_t player_steps(const struct player *player)
{
	uint64_t steps = 0;

	for (size_t i = 0; i < player->plan.task_count; i++)
		steps += player->task[i].walked.end;
	return steps;
}

void player_close(struct player *player)
{
	for (size_t i = 0; i < player->plan.task_count; i++) {
		for (size_t j = 0; j < WALKER_MAX; j++) {
			struct host_walker *walker = player->task[i].walkers[j];

			if (walker && walker->close)
				walker->close(walker);
		}
	}
}

static struct played_task *task_of(struct player *player, uint64_t number)
{
	if (number >= player->plan.task_count)
		refuse(player, "it speaks of a task that it does not have");
	return &player->task[number];
}

/* Walkers get copies even in a live run, so that they find no more than in a replay. */
static void add_file(struct played_task *task, const struct part *part)
{
	static unsigned int copies;
	struct snapshot_file *file = zeroed(1, sizeof(*file));
	char *name = text_format("%u-%.100s", copies++, path_name(part->name));

	file->name = phrase_utf8(part->name);
	/* The name may go into a walker's commands, as it does into gdb's. */
	for (char *at = name; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr(".+-", *at))
			*at = '_';
	file->path = cleanup_scratch_path(name);
	buffer_add(&file->bytes, part->bytes.at, cursor_left(&part->bytes));
	file_write(file->path, file->bytes.bytes, file->bytes.size);
	*array_add(&task->events.files) = file;
}

/* NULL if that walker is not on the host. */
static const struct host_walker *walker_named(struct player *player,
					      const struct log_record *record,
					      const char *key)
{
	const struct words *names = &player->plan.walkers;

	for (size_t i = 0; i < names->count; i++)
		if (text_equal(names->word[i], log_text(record, key)))
			return task_of(player, log_number(record, "task"))
				->walkers[i];
	return NULL;
}

/* Adds what the judge does not know of a walker. */
static void add_details(struct player *player, struct log_record *record)
{
	const struct host_walker *walker;

	if (log_is(record, "walker") &&
	    (walker = walker_named(player, record, "name"))) {
		native_log_put(record, "version", walker->version);
		if (walker->restarts)
			native_log_put_number(record, "restarts",
					      walker->restarts);
	} else if (log_is(record, "walker-crash") &&
		   (walker = walker_named(player, record, "walker"))) {
		const struct host_crash *crash =
			host_walker_crash(walker, log_text(record, "cause"));

		native_log_put(record, "wrote", crash->line);
		native_log_put(record, "stderr", crash->errors);
	}
}

static bool deliver_scores(struct player *player, const struct machine_job *job)
{
	struct log_record record;

	while (native_log_next(&record)) {
		add_details(player, &record);
		if (!job->take(job->context, &record))
			return false;
	}
	return true;
}

static void deliver_tables(const struct played_task *task,
			   const struct machine_job *job)
{
	const struct player *player = task->player;

	for (size_t i = 0; i < player->plan.walkers.count; i++) {
		const struct host_walker *walker = task->walkers[i];
		struct log_record record = { .type = "table" };

		if (!walker || !walker->table_count)
			continue;
		native_log_put(&record, "name", player->plan.walkers.word[i]);
		native_log_put_number(&record, "size", walker->table_size);
		native_log_put_number(&record, "peak", 0);
		native_log_put_number(&record, "eh_frame",
				      walker->eh_frame_size);
		native_log_put_number(&record, "from_host",
				      walker->table_count);
		native_log_put_number(&record, "task",
				      (uint64_t)(task - player->task));
		job->take(job->context, &record);
	}
}

bool player_is_score(const struct log_record *record)
{
	static const char *const types[] = {
		"walker", "share", "stop", "position", "walker-crash",
		"site",	  "step",  "walk", "visits",
	};

	for (size_t i = 0; i < COUNT_OF(types); i++)
		if (log_is(record, types[i]))
			return true;
	return false;
}

static bool take_summary(struct player *player, struct log_record *record,
			 const struct machine_job *job)
{
	uint64_t number = log_number(record, "task");
	const struct played_task *task = task_of(player, number);

	if (player->is_stopped)
		native_log_put_number(record, "steps", task->walked.end);
	walked_mend_summary(&task->walked, record, player->plan.only);
	deliver_tables(task, job);
	player->native->coverage_log(&task->walked.coverage, number);
	player->native->scores_log(task->scores);
	return job->take(job->context, record) && deliver_scores(player, job);
}

bool player_take_record(struct player *player, const struct log_record *given,
			const struct machine_job *job)
{
	struct log_record record = *given;

	if (player_is_score(given))
		return true;
	if (log_is(given, "verify"))
		return take_summary(player, &record, job);
	if (player->is_stopped && log_is(given, "end"))
		walked_mend_end(&record, player_steps(player));
	if (player->is_stopped && log_is(given, "ended"))
		walked_mend_end(
			&record,
			task_of(player, log_number(given, "task"))->walked.end);
	return job->take(job->context, &record);
}

bool player_take_part(struct player *player, const struct part *part,
		      const struct machine_job *job)
{
	struct played_task *task = task_of(player, part->task);
	struct log_record record;
	const char *problem;

	switch (part->kind) {
	case PART_FILE:
		add_file(task, part);
		return true;
	case PART_RECORD:
		if (!archive_unpack_record(&record, part->bytes))
			refuse(player, "a record of its log is cut short");
		return player_take_record(player, &record, job);
	case PART_EVENTS:
		if (player->started <= 0)
			player->started = process_clock();
		problem = events_read(&task->events, part->bytes);
		if (problem)
			refuse(player, problem);
		return deliver_scores(player, job);
	default:
		return true;
	}
}
