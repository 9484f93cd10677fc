/*
 * --baseline FILE. The same run of the same ELF file is compared site by site.
 * Otherwise addresses and counts have moved, so functions are compared, and one
 * has changed only if its failures did both in number and as a share of its steps.
 */
#include <string.h>

#include "commands/verify/verify.h"

/* What one side of the comparison has at a site or in a function. */
struct side {
	uint64_t failed, crashed;
	uint64_t steps; /* 0 if unknown, or beside the point */
};

static uint64_t pc_of(const json_t *site)
{
	return result_to_address(json_object_get(site, "pc"));
}

/* Version 0.1 saved no identity, but its sites show whether the code has moved. */
static bool sites_stayed(const struct run *task, const json_t *old)
{
	const json_t *walkers = json_object_get(old, "walkers");

	for (size_t w = 0; w < json_array_size(walkers); w++) {
		const json_t *sites =
			json_object_get(json_array_get(walkers, w), "sites");

		for (size_t i = 0; i < json_array_size(sites); i++) {
			const json_t *site = json_array_get(sites, i);
			struct place place = symbols_place(task->symbols,
							   pc_of(site), false);

			if (place.function &&
			    (place.offset != result_number(site, "offset") ||
			     !text_equal(place.function,
					 result_string(site, "function"))))
				return false;
		}
	}
	return true;
}

static bool is_same_run(const struct run *task, const json_t *old)
{
	const json_t *identity = json_object_get(old, "identity");

	if (result_number(old, "steps") != result_number(task->json, "steps"))
		return false;
	return identity ? json_equal(identity,
				     json_object_get(task->json, "identity")) :
			  sites_stayed(task, old);
}

/* Whether a run judged the function, or was kept from it by --only. */
static bool judged(const json_t *json, const char *function)
{
	const json_t *only = json_object_get(json, "only");

	for (size_t i = 0; i < json_array_size(only); i++) {
		const char *name = json_string_value(json_array_get(only, i));

		if (name && results_covers(name, function))
			return true;
	}
	return !only;
}

/* The parts and copies that GCC makes of a function come and go. */
static char *family_of(const char *function)
{
	static const char *const marks[] = { ".cold", ".part.", ".isra.",
					     ".constprop.", ".lto_priv." };
	char *name = text_format("%s", *function ? function : SYMBOLS_UNKNOWN);

	for (size_t i = 0; i < COUNT_OF(marks); i++)
		if (strstr(name, marks[i]))
			*strstr(name, marks[i]) = '\0';
	return name;
}

/* The comparison of one walker on one task. */
struct comparison {
	const struct run *task;
	const json_t *old; /* the task as it was saved */
	const char *walker;
	bool by_site;
	json_t *places; /* by name: {"old": counts, "new": counts, "step": N} */
};

static void add(json_t *place, const char *side, const char *key,
		uint64_t count)
{
	json_t *counts = result_object(place, side);

	result_set_number(counts, key, result_number(counts, key) + count);
}

/*
 * A file without steps by function is from version 0.1, whose C library differs
 * from ours. More failures in that library may then be only more instructions.
 */
static bool is_incomparable(const struct comparison *comparison,
			    const json_t *site, bool is_new)
{
	struct symbols *symbols = comparison->task->symbols;
	const char *file;

	if (comparison->by_site ||
	    json_object_get(comparison->old, "function_steps"))
		return false;
	if (is_new && symbols_file_place(symbols, pc_of(site)).file !=
			      comparison->task->program)
		return true;
	file = is_new ? symbols_line(symbols, pc_of(site), false).file :
			result_string(site, "file");
	return file &&
	       (text_starts(file, "newlib/") || text_starts(file, "lib/user/"));
}

static void add_site(const struct comparison *comparison, const json_t *site,
		     const char *side)
{
	const struct symbols *symbols = comparison->task->symbols;
	bool is_new = text_equal(side, "new");
	const char *function =
		is_new ? symbols_name(symbols, pc_of(site), false) :
			 result_string(site, "function");
	json_t *place, *name;

	if (!judged(comparison->old, function) ||
	    !judged(comparison->task->json, function) ||
	    is_incomparable(comparison, site, is_new))
		return;
	name = result_text(
		comparison->by_site ?
			symbols_describe(symbols, pc_of(site), false) :
			family_of(function));
	/* Two static functions may have one name, and so may their sites. */
	place = result_object(comparison->places,
			      comparison->by_site ? result_string(site, "pc") :
						    json_string_value(name));
	json_object_set_new(place, "name", name);
	add(place, side, "failed", result_number(site, "count"));
	add(place, side, "crashed", result_number(site, "crashed"));
	if (is_new && !json_object_get(place, "step"))
		result_set_number(place, "step", results_site_step(site));
}

static void add_side(const struct comparison *comparison, const json_t *json,
		     const char *side)
{
	const json_t *walker = results_walker(json, comparison->walker);
	const json_t *sites = json_object_get(walker, "sites");
	json_t *switches = result_object(comparison->places, "");

	for (size_t i = 0; i < json_array_size(sites); i++)
		add_site(comparison, json_array_get(sites, i), side);
	json_object_set_new(switches, "name", json_string("[unjudged steps]"));
	add(switches, side, "crashed",
	    result_number(walker, "crashed_unjudged"));
	add(switches, side, "failed",
	    result_number(walker, "crashed_unjudged"));
}

static void add_steps(const struct comparison *comparison, const json_t *json,
		      const char *side)
{
	const char *function;
	json_t *steps;

	json_object_foreach(json_object_get(json, "function_steps"), function,
			    steps)
	{
		json_t *place = json_object_get(comparison->places,
						family_of(function));

		if (place)
			add(place, side, "steps",
			    (uint64_t)json_integer_value(steps));
	}
}

static struct side side_of(const json_t *place, const char *side)
{
	const json_t *counts = json_object_get(place, side);

	return (struct side){ result_number(counts, "failed"),
			      result_number(counts, "crashed"),
			      result_number(counts, "steps") };
}

static bool grew(uint64_t old, uint64_t old_steps, uint64_t new,
		 uint64_t new_steps)
{
	return new > old && (!old_steps || !new_steps ||
			     (double)new *(double)old_steps >
				     (double)old *(double)new_steps);
}

static bool is_worse(struct side old, struct side new)
{
	return grew(old.failed, old.steps, new.failed, new.steps) ||
	       grew(old.crashed, old.steps, new.crashed, new.steps);
}

static void note_change(json_t *result, const struct comparison *comparison,
			json_t *place)
{
	struct side old = side_of(place, "old"), new = side_of(place, "new");
	json_t *change;

	if (!is_worse(old, new) && !is_worse(new, old))
		return;
	change = result_append(result, is_worse(old, new) ? "worse" : "better");
	json_object_set_new(change, "walker", result_text(comparison->walker));
	result_set_number(change, "task", comparison->task->number);
	json_object_set(change, "place", json_object_get(place, "name"));
	result_set_number(change, "was", old.failed);
	result_set_number(change, "now", new.failed);
	result_set_number(change, "crashed_was", old.crashed);
	result_set_number(change, "crashed_now", new.crashed);
	if (json_object_get(place, "step"))
		json_object_set(change, "step", json_object_get(place, "step"));
}

static void compare_walker(json_t *result, struct comparison *comparison)
{
	const char *key;
	json_t *place;

	comparison->places = json_object();
	add_side(comparison, comparison->task->json, "new");
	add_side(comparison, comparison->old, "old");
	if (!comparison->by_site) {
		add_steps(comparison, comparison->task->json, "new");
		add_steps(comparison, comparison->old, "old");
	}
	json_object_foreach(comparison->places, key, place)
		note_change(result, comparison, place);
	json_decref(comparison->places);
}

/* Adds the names of the walkers that `json` has and `other` lacks. */
static void list_unmatched(json_t *list, const json_t *json,
			   const json_t *other)
{
	const json_t *walkers = json_object_get(json, "walkers");

	for (size_t i = 0; i < json_array_size(walkers); i++) {
		const char *name =
			result_string(json_array_get(walkers, i), "name");

		if (!results_walker(other, name))
			json_array_append_new(list, result_text(name));
	}
}

void baseline_compare(struct run *run)
{
	const json_t *walkers = json_object_get(run->json, "walkers");
	const json_t *saved = baseline_saved();
	struct comparison comparison = { .by_site = true };
	json_t *result;

	if (!saved)
		return;
	for (size_t i = 0; i < run->task_count; i++)
		comparison.by_site &=
			is_same_run(&run->task[i], baseline_saved_task(i));
	result = result_object(run->json, "baseline");
	json_object_set_new(result, "by",
			    json_string(comparison.by_site ? "site" :
							     "function"));
	result_array(result, "worse");
	result_array(result, "better");
	list_unmatched(result_array(result, "unmatched"), run->json, saved);
	list_unmatched(result_array(result, "unmatched"), saved, run->json);

	for (size_t w = 0; w < json_array_size(walkers); w++) {
		comparison.walker =
			result_string(json_array_get(walkers, w), "name");
		for (size_t i = 0; i < run->task_count; i++) {
			comparison.task = &run->task[i];
			comparison.old = baseline_saved_task(i);
			if (results_walker(comparison.old, comparison.walker))
				compare_walker(result, &comparison);
		}
	}
}

const char *baseline_failure(const struct run *run)
{
	const json_t *result = json_object_get(run->json, "baseline");
	const json_t *saved = baseline_saved();
	size_t worse = json_array_size(json_object_get(result, "worse"));

	/* Only a saved log can get this far with no walker in common. */
	if (result && json_array_size(json_object_get(result, "unmatched")) ==
			      results_walker_count(saved) +
				      results_walker_count(run->json))
		return "the two runs have no walker in common";
	if (worse)
		return text_format("%s %s%s worse", report_count(worse).text,
				   result_string(result, "by"),
				   worse == 1 ? " is" : "s are");
	if (result && json_is_true(json_object_get(run->json, "partial")) &&
	    result_number(run->json, "steps") < result_number(saved, "steps"))
		return "the run was cut short before the saved one's end";
	return NULL;
}
