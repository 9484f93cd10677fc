/* Gathers the judge's records into JSON: see docs/verify.md. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "machine/firmware.h"
#include "identity.h"
#include "commands/verify/verify.h"

#define POSITIONS "prologue body epilogue frameless unlinked"

const char *const verify_positions[VERIFY_POSITIONS] = {
	"prologue", "body", "epilogue", "frameless", "unlinked",
};

json_t *results_walker(const json_t *json, const char *name)
{
	json_t *walkers = json_object_get(json, "walkers");

	for (size_t i = 0; i < json_array_size(walkers); i++)
		if (text_equal(result_string(json_array_get(walkers, i),
					     "name"),
			       name))
			return json_array_get(walkers, i);
	return NULL;
}

json_t *results_tally(const json_t *walker, const char *position)
{
	return position ? json_object_get(json_object_get(walker, "positions"),
					  position) :
			  (json_t *)walker;
}

uint64_t results_failures(const json_t *tally)
{
	return result_number(tally, "truncated") +
	       result_number(tally, "missing") + result_number(tally, "extra") +
	       result_number(tally, "wrong") + result_number(tally, "crashed");
}

uint64_t results_site_step(const json_t *site)
{
	return result_number(site,
			     json_object_get(site, "step") ? "step" : "first");
}

size_t results_walker_count(const json_t *json)
{
	return json_array_size(json_object_get(json, "walkers"));
}

bool results_covers(const char *name, const char *function)
{
	return text_starts(function, name) &&
	       (!function[strlen(name)] || function[strlen(name)] == '.');
}

static void take_summary(struct run *task, const struct log_record *record)
{
	char *only = text_format("%s", log_text(record, "only"));

	result_copy(task->json, record, "steps unjudged skipped");
	while (only && *only)
		json_array_append_new(result_array(task->json, "only"),
				      result_text(strsep(&only, ",")));
	if (log_find(record, "body"))
		result_copy(result_object(task->json, "positions"), record,
			    POSITIONS);
}

static void add_to(json_t *object, const char *key, uint64_t count)
{
	result_set_number(object, key, result_number(object, key) + count);
}

static void take_visits(struct run *task, const struct log_record *record)
{
	json_t *functions = result_object(task->json, "function_steps");
	size_t count = log_list(record, "pcs", NULL, 0), counted;
	uint64_t *pcs = resize(NULL, count + 1, sizeof(*pcs));
	const uint64_t *counts = result_read_list(record, "counts", &counted);

	log_list(record, "pcs", pcs, count);
	for (size_t i = 0; i < count && i < counted; i++) {
		json_t *name =
			result_text(symbols_name(task->symbols, pcs[i], false));

		add_to(functions, json_string_value(name), counts[i]);
		json_decref(name);
	}
	free(pcs);
}

static void take_walker(struct run *task, const struct log_record *record)
{
	json_t *walker = result_append(task->json, "walkers");

	result_copy(walker, record,
		    "name$ exact " VERIFY_FAILURES
		    "claimed silent crashed_unjudged retired");
	result_object(walker, "stops");
	result_array(walker, "sites");
}

static void take_site(json_t *walker, const struct log_record *record)
{
	json_t *site = result_append(walker, "sites");

	result_copy(site, record,
		    "pc@ count " VERIFY_FAILURES "silent first position$ "
		    "step verdict$ stop$ depth chain[ truth[");
	if (log_find(record, "position"))
		result_copy(result_object(site, "positions"), record,
			    POSITIONS);
}

static void take_part(json_t *walker, const struct log_record *record)
{
	if (log_is(record, "stop"))
		result_set_number(result_object(walker, "stops"),
				  log_text(record, "reason"),
				  log_number(record, "count"));
	else if (log_is(record, "position"))
		result_copy(result_object(result_object(walker, "positions"),
					  log_text(record, "name")),
			    record, "exact " VERIFY_FAILURES "silent step pc@");
	else if (log_is(record, "walker-crash"))
		result_copy(result_append(walker, "crashes"), record,
			    "cause$ count step pc@");
	else if (log_is(record, "site"))
		take_site(walker, record);
}

void results_take(struct run *run, const struct log_record *record)
{
	struct run *task = session_task(run, record);
	json_t *walker;

	if (log_is(record, "verify"))
		take_summary(task, record);
	else if (log_is(record, "visits"))
		take_visits(task, record);
	else if (log_is(record, "walker"))
		take_walker(task, record);
	else if ((walker = results_walker(task->json,
					  log_text(record, "walker"))))
		take_part(walker, record);
}

/* The worst first. Among equals, those that have an example. */
static int compare_sites(const void *left, const void *right)
{
	const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
	int order =
		COMPARE(result_number(b, "count"), result_number(a, "count"));

	if (!order)
		order = COMPARE(!json_object_get(a, "chain"),
				!json_object_get(b, "chain"));
	if (!order)
		order = COMPARE(result_number(a, "task"),
				result_number(b, "task"));
	return order ? order :
		       COMPARE(result_to_address(json_object_get(a, "pc")),
			       result_to_address(json_object_get(b, "pc")));
}

static void annotate_site(struct run *task, json_t *site)
{
	annotate_place(site, task->symbols,
		       result_to_address(json_object_get(site, "pc")), false);
	if (json_object_get(site, "chain")) {
		annotate_chain(site, "chain", task->symbols);
		annotate_chain(site, "truth", task->symbols);
	}
}

/* A crash's pc is in the firmware, which a saved log does not come with. */
static void annotate_crashes(const struct run *task, json_t *crashes)
{
	const struct isa *isa = task->program->isa;
	struct symbols *symbols;

	if (!crashes || session_stand_in())
		return;
	symbols = symbols_open(program_of_file(
		isa, "firmware", firmware_build(task->options, isa, NULL, 0)));
	for (size_t i = 0; i < json_array_size(crashes); i++) {
		json_t *crash = json_array_get(crashes, i);
		const json_t *pc = json_object_get(crash, "pc");

		if (pc)
			annotate_place(crash, symbols, result_to_address(pc),
				       false);
	}
}

static void finish_task(struct run *task)
{
	json_t *walkers = result_array(task->json, "walkers");
	json_t *wanted = json_array();

	if (task->program->image.size)
		json_object_set_new(
			task->json, "identity",
			json_sprintf("%08" PRIx32,
				     identity_of(task->program->image.bytes)));
	for (size_t i = 0; i < json_array_size(walkers); i++) {
		json_t *walker = json_array_get(walkers, i);
		json_t *sites = result_array(walker, "sites");

		result_sort(sites, compare_sites);
		sites = task->options->json ? json_incref(sites) :
					      verify_pick_sites(task, walker);
		json_array_extend(wanted, sites);
		json_decref(sites);
		annotate_crashes(task, json_object_get(walker, "crashes"));
	}
	for (size_t i = 0; i < json_array_size(wanted); i++)
		annotate_site(task, json_array_get(wanted, i));
	annotate_instructions(wanted, task->program);
	json_decref(wanted);
}

/* Adds up the counts in an object, and in those inside it. */
static void add_counts(json_t *total, json_t *part)
{
	const char *key;
	json_t *value;

	json_object_foreach(part, key, value)
	{
		if (json_is_object(value))
			add_counts(result_object(total, key), value);
		else if (json_is_integer(value) && !text_equal(key, "step") &&
			 !text_equal(key, "retired"))
			add_to(total, key, (uint64_t)json_integer_value(value));
	}
}

static void add_walker(struct run *run, const struct run *task, json_t *walker)
{
	json_t *total =
		results_walker(run->json, result_string(walker, "name"));
	json_t *sites = json_object_get(walker, "sites");

	if (!total) {
		total = result_append(run->json, "walkers");
		json_object_set(total, "name", json_object_get(walker, "name"));
	}
	add_counts(total, walker);
	for (size_t i = 0; i < json_array_size(sites); i++)
		result_set_number(json_array_get(sites, i), "task",
				  task->number);
	json_array_extend(result_array(total, "sites"), sites);
	result_sort(result_array(total, "sites"), compare_sites);
}

static void add_task(struct run *run, const struct run *task)
{
	json_t *walkers = json_object_get(task->json, "walkers");

	add_to(run->json, "steps", result_number(task->json, "steps"));
	add_to(run->json, "unjudged", result_number(task->json, "unjudged"));
	if (json_object_get(task->json, "skipped"))
		add_to(run->json, "skipped",
		       result_number(task->json, "skipped"));
	add_counts(result_object(run->json, "positions"),
		   json_object_get(task->json, "positions"));
	for (size_t i = 0; i < json_array_size(walkers); i++)
		add_walker(run, task, json_array_get(walkers, i));
}

void results_finish(struct run *run)
{
	if (run->task_count > 1)
		result_set_number(run->json, "steps", 0);
	for (size_t i = 0; i < run->task_count; i++) {
		finish_task(&run->task[i]);
		if (run->task_count > 1)
			add_task(run, &run->task[i]);
	}
}
