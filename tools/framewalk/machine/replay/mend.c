/*
 * Losing a record usually affects no other record. There are
 * three exceptions. A record that continues an earlier one must not be taken for
 * part of the one before that. explain stores each step as a change, so nothing
 * after a loss can be drawn. And a mode reports only when it has its summary, so
 * a lost summary is made again from what the other records say.
 */
#include "machine/replay/replay.h"

#include "base/intern.h"
#include "base/verdicts.h"

#define TYPES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define NAME_KEYS 2

/* Records that belong to the last one of type `parent`. */
static const struct family {
	const char *parent;
	const char *const *children;
	/* The keys that name the parent, in it and in a child, if any do. */
	const char *names[NAME_KEYS][2];
} families[] = {
	{ "step", TYPES("walk"), { { NULL } } },
	{ "walker",
	  TYPES("stop", "position", "walker-crash", "site"),
	  { { "name", "walker" }, { "task", "task" } } },
	{ "skid",
	  TYPES("example"),
	  { { "skid", "skid" }, { "policy", "policy" } } },
};

struct mender {
	const struct facts *facts;
	const struct machine_job *job;
	uint64_t next; /* the number that the next record should have */
	uint64_t left_out;
	struct parent {
		char *name; /* NULL before the first */
		bool unbroken; /* nothing has been lost since */
	} last[COUNT_OF(families)];
	uint64_t drawable; /* explain's steps are whole below this record */
	bool failed;
	struct totals {
		bool summarized;
		uint64_t judged; /* steps, by a walker's verdicts */
		struct intern positions; /* the same, by the position's name */
	} task[BUNDLE_MAX_TASKS];
};

static bool is_among(const struct log_record *record, const char *const *types)
{
	while (*types && !log_is(record, *types))
		types++;
	return *types;
}

static char *parent_name(const struct family *family,
			 const struct log_record *record, bool in_child)
{
	const char *part[NAME_KEYS];

	for (size_t i = 0; i < NAME_KEYS; i++) {
		const char *key = family->names[i][in_child];

		part[i] = key ? log_text(record, key) : "";
	}
	return text_format("%s %s", part[0], part[1]);
}

static bool is_orphan(const struct family *family, struct parent *last,
		      const struct log_record *record)
{
	bool orphan;
	char *name;

	if (log_is(record, family->parent)) {
		free(last->name);
		*last = (struct parent){ parent_name(family, record, false),
					 true };
	}
	if (last->unbroken || !is_among(record, family->children))
		return false;
	if (!last->name || !family->names[0][0])
		return true;
	name = parent_name(family, record, true);
	orphan = !text_equal(name, last->name);
	free(name);
	return orphan;
}

/* Sets `drawable` to the start of the step in which the first loss may lie. */
static bool find_drawable(void *context, const struct log_record *record)
{
	struct mender *mender = context;
	bool before_steps =
		is_among(record, TYPES("program", "vdso", "source", "table",
				       "module", "unmodule"));

	if (record->number != mender->next && !before_steps)
		return false;
	mender->next = record->number + 1;
	if (is_among(record, TYPES("state", "explain")))
		mender->drawable = record->number;
	return true;
}

static void add_field(struct log_record *record, const char *key,
		      const char *value)
{
	if (value && record->count < LOG_MAX_FIELDS)
		record->field[record->count++] =
			(struct log_field){ key, value, strlen(value) };
}

static char *decimal(uint64_t number)
{
	return text_format("%" PRIu64, number);
}

/* verify has a summary for each task. */
static void summarize_verdicts(const struct mender *mender, size_t task)
{
	const struct totals *totals = &mender->task[task];
	struct log_record summary = { .type = "verify" };
	uint64_t steps = mender->facts->task[task].steps;
	const struct intern *positions = &totals->positions;

	if (steps < totals->judged)
		steps = totals->judged;
	add_field(&summary, "task", decimal(task));
	add_field(&summary, "steps", decimal(steps));
	add_field(&summary, "unjudged", decimal(steps - totals->judged));
	for (size_t i = 0; i < positions->count; i++)
		add_field(&summary, positions->entry[i].bytes,
			  decimal(positions->entry[i].value));
	mender->job->take(mender->job->context, &summary);
}

static void summarize(const struct mender *mender)
{
	const struct facts *facts = mender->facts;
	struct log_record summary = { .type = facts->mode };

	for (size_t i = 0; i < facts->task_count; i++)
		if (!mender->task[i].summarized && mender->task[i].judged)
			summarize_verdicts(mender, i);
	/* A run that failed before it began never had a summary. */
	if (mender->task[0].summarized || mender->failed ||
	    !is_among(&summary, TYPES("record", "trace", "explain")))
		return;
	add_field(&summary, "walker", facts->walker);
	add_field(&summary, "period", facts->period);
	add_field(&summary, "skid", facts->skid);
	add_field(&summary, "policy", facts->skid_policy);
	add_field(&summary, "seed", facts->seed);
	mender->job->take(mender->job->context, &summary);
}

static uint64_t verdicts(const struct log_record *record)
{
	struct verdict_counts counts = { 0 };

	fields_read(&counts, verdict_counts_fields, record);
	return verdicts_judged(&counts);
}

static void note_totals(struct mender *mender, const struct log_record *record)
{
	/* facts_gather() has checked the number. */
	struct totals *totals = &mender->task[log_number(record, "task")];

	mender->failed |= log_is(record, "error");
	totals->summarized |= log_is(record, mender->facts->mode);
	if (log_is(record, "walker"))
		totals->judged = verdicts(record);
	if (log_is(record, "position"))
		*intern_text_value(&totals->positions,
				   log_text(record, "name")) = verdicts(record);
}

static bool take(void *context, const struct log_record *record)
{
	struct mender *mender = context;
	bool follows_loss = record->number != mender->next;
	bool orphan = record->number >= mender->drawable &&
		      is_among(record, TYPES("state", "words", "trail",
					     "machine", "waiting", "memory"));

	mender->next = record->number + 1;
	for (size_t i = 0; i < COUNT_OF(families); i++) {
		mender->last[i].unbroken &= !follows_loss;
		orphan |= is_orphan(&families[i], &mender->last[i], record);
	}
	if (orphan) {
		mender->left_out++;
		return true;
	}
	note_totals(mender, record);
	if (log_is(record, "end"))
		summarize(mender);
	return mender->job->take(mender->job->context, record);
}

uint64_t mend_deliver(const struct boot *boot, const struct facts *facts,
		      const struct machine_job *job)
{
	struct mender mender = { .facts = facts, .job = job };

	if (text_equal(facts->mode, "explain"))
		boots_replay(boot, find_drawable, &mender);
	mender.next = 0;
	boots_replay(boot, take, &mender);
	if (!boot->ended)
		summarize(&mender);
	return mender.left_out;
}
