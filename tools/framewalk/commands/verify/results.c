#include "commands/verify/verify.h"

#include "base/phrase.h"
#include "lib/elf/elf.h"

#define POSITION(name, index)                                     \
	{                                                         \
		name, offsetof(struct position_steps, in[index]), \
			FIELD_NUMBER, NULL                        \
	}

const struct field position_steps_fields[] = {
	POSITION("prologue", 0),	POSITION("body", BODY),
	POSITION("epilogue", 2),	POSITION("frameless", 3),
	POSITION("unlinked", UNLINKED), { 0 },
};

const struct field tally_fields[] = {
	STRUCT_FIELD(tally, verdicts, verdict_counts),
	FIELD(tally, step),
	ADDRESS_FIELD(tally, pc),
	{ 0 },
};

const struct field site_fields[] = {
	ADDRESS_FIELD(site, pc),
	FIELD(site, count),
	STRUCT_FIELD(site, verdicts, verdict_counts),
	FIELD(site, first),
	FIELD(site, position),
	FIELD(site, step),
	FIELD(site, thread),
	FIELD(site, verdict),
	FIELD(site, stop),
	FIELD(site, depth),
	FIELD(site, chain),
	FIELD(site, truth),
	{ 0 },
};

const struct field walker_fields[] = {
	FIELD(walker_results, name),
	FIELD(walker_results, version),
	STRUCT_FIELD(walker_results, all, tally),
	FIELD(walker_results, crashed_unjudged),
	STRUCT_FIELD(walker_results, crashes, walker_crashes),
	{ 0 },
};

const struct field results_fields[] = {
	FIELD(results, steps),
	FIELD(results, unjudged),
	FIELD(results, skipped),
	FIELD(results, unentered),
	{ 0 },
};

const struct field share_fields[] = {
	FIELD(share, steps),
	FIELD(share, exact),
	FIELD(share, silent),
	{ 0 },
};

const struct field step_choice_fields[] = {
	FIELD(step_choice, visits),
	FIELD(step_choice, period),
	{ 0 },
};

struct walker_results *results_walker(const struct results *results,
				      const char *name)
{
	array_each(walker, &results->walkers)
		if (text_equal(walker->name, name))
			return walker;
	return NULL;
}

const struct tally *results_tally(const struct walker_results *walker,
				  int position)
{
	if (!walker || position == ANY_POSITION)
		return walker ? &walker->all : NULL;
	return HAS(&walker->in[position].verdicts, exact) ?
		       &walker->in[position] :
		       NULL;
}

bool results_have_positions(const struct walker_results *walker)
{
	for (int i = 0; i < POSITIONS; i++)
		if (results_tally(walker, i))
			return true;
	return false;
}

int results_position(const char *name)
{
	for (int i = 0; i < POSITIONS; i++)
		if (text_equal(results_position_name(i), name))
			return i;
	return ANY_POSITION;
}

const char *results_position_name(int position)
{
	return position_steps_fields[position].key;
}

uint64_t results_site_step(const struct site *site)
{
	return HAS(site, step) ? site->step : site->first;
}

bool results_covers(const char *name, const char *function)
{
	return text_starts(function, name) &&
	       (!function[strlen(name)] || function[strlen(name)] == '.');
}

static void take_summary(struct results *results,
			 const struct log_record *record)
{
	char *only = text_format("%s", log_text(record, "only"));

	fields_read(results, results_fields, record);
	fields_read(&results->choice, step_choice_fields, record);
	while (only && *only)
		words_add(&results->only, strsep(&only, ","));
	if (log_find(record, "body"))
		fields_read(&results->positions, position_steps_fields, record);
}

static void take_visits(const struct run *task, const struct log_record *record)
{
	struct results *results = task->state;
	const struct symbols *symbols =
		session_symbols(task, log_number(record, "layout"));
	struct numbers pcs = fields_list(record, "pcs");
	struct numbers counts = fields_list(record, "counts");

	for (size_t i = 0; i < pcs.count && i < counts.count; i++) {
		const char *name = symbols_name(symbols, pcs.item[i], false);

		*intern_text_value(&results->function_steps,
				   phrase_utf8(name)) += counts.item[i];
		*intern_text_value(&results->module_judged,
				   symbols_module_name(symbols, pcs.item[i])) +=
			counts.item[i];
		instructions_add(results, symbols, pcs.item[i]);
	}
	free(pcs.item);
	free(counts.item);
}

static void take_detail(struct walker_results *walker, size_t task,
			const struct log_record *record)
{
	int position = results_position(log_text(record, "name"));

	if (log_is(record, "stop")) {
		*intern_text_value(&walker->stops, log_text(record, "reason")) =
			log_number(record, "count");
	} else if (log_is(record, "position") && position != ANY_POSITION) {
		fields_read(&walker->in[position], tally_fields, record);
	} else if (log_is(record, "share")) {
		fields_read(&walker->share, share_fields, record);
	} else if (log_is(record, "walker-crash")) {
		fields_read(array_add(&walker->crashes.kinds),
			    walker_crash_fields, record);
	} else if (log_is(record, "site")) {
		struct site *site = array_add(&walker->sites);

		fields_read(site, site_fields, record);
		fields_read(&site->positions, position_steps_fields, record);
		site->right = fields_list(record, "right");
		site->task = task;
		site->layout = log_number(record, "layout");
	}
}

static struct walker_results *new_walker(struct results *results)
{
	struct walker_results *walker = array_add(&results->walkers);

	walker->number = results->walkers.count - 1;
	return walker;
}

void results_take(struct run *run, const struct log_record *record)
{
	const struct run *task = session_task(run, record);
	struct results *results = task->state;
	struct walker_results *walker =
		results_walker(results, log_text(record, "walker"));

	if (log_is(record, "verify"))
		take_summary(results, record);
	else if (log_is(record, "visits"))
		take_visits(task, record);
	else if (log_is(record, "walker"))
		fields_read(new_walker(results), walker_fields, record);
	else if (walker)
		take_detail(walker, task->number, record);
}

/* The worst first. Among equals, those that have an example. */
static int compare_sites(const void *left, const void *right)
{
	const struct site *a = left, *b = right;
	int order = COMPARE(b->count, a->count);

	if (!order)
		order = COMPARE(HAS(b, chain), HAS(a, chain));
	if (!order)
		order = COMPARE(a->task, b->task);
	if (!order)
		order = COMPARE(a->pc, b->pc);
	return order ?: COMPARE(a->layout, b->layout);
}

static void add_walker(struct results *sum, const struct walker_results *part)
{
	struct walker_results *total = results_walker(sum, part->name);

	if (!total) {
		total = new_walker(sum);
		total->name = part->name;
	}
	fields_add(&total->all.verdicts, &part->all.verdicts,
		   verdict_counts_fields);
	for (int i = 0; i < POSITIONS; i++)
		fields_add(&total->in[i].verdicts, &part->in[i].verdicts,
			   verdict_counts_fields);
	if (HAS(&part->share, steps))
		fields_add(&total->share, &part->share, share_fields);
	total->crashed_unjudged += part->crashed_unjudged;
	for (size_t i = 0; i < part->stops.count; i++)
		*intern_text_value(&total->stops, part->stops.entry[i].bytes) +=
			part->stops.entry[i].value;
	array_each(site, &part->sites)
		*array_add(&total->sites) = *site;
	array_sort(&total->sites, compare_sites);
}

void results_finish(struct run *run)
{
	struct results *sum = run->state;

	run_each_task(task, run) {
		const struct buffer *image = &task->program->image;
		struct results *results = task->state;

		if (HAS(&task->end, steps))
			results->steps = task->end.steps;
		results->identity = phrase(
			"%08" PRIx32, elf_identity(image->bytes, image->size));
		results_identify_libraries(task);
		array_each(walker, &results->walkers)
			array_sort(&walker->sites, compare_sites);
		if (task == run)
			return;
		fields_add(sum, results, results_fields);
		sum->choice = results->choice;
		sum->instructions += results->instructions;
		fields_add(&sum->positions, &results->positions,
			   position_steps_fields);
		array_each(walker, &results->walkers)
			add_walker(sum, walker);
	}
}
