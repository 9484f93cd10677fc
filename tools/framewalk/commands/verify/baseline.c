/*
 * The same run of the same ELF files is compared site by site, and a library's
 * site is its module and offset. Otherwise addresses and counts have moved, so
 * each module's functions are compared, and one has changed only if its failures
 * did both in number and as a share of its steps.
 */
#include "commands/verify/baseline.h"

#include "base/phrase.h"
#include "commands/verify/baseline_names.h"
#include "program/demangle.h"

enum side {
	OLD,
	NEW,
	SIDES
};

/* What one side of the comparison has at a site or in a function. */
struct counts {
	uint64_t failed, crashed;
	uint64_t steps; /* 0 if unknown, or if sites are compared */
};

struct compared_place {
	const char *name;
	const char *family; /* of its function; NULL for the unjudged steps */
	struct counts side[SIDES];
	const struct site *worst; /* of the new sites, or NULL */
};

/* The comparison of one walker on one task. */
struct comparison {
	const struct run *task;
	const struct results *results[SIDES];
	const char *walker;
	bool by_site;
	struct intern keys; /* of `places`, in the same order */
	ARRAY(struct compared_place)
	places;
};

/* Version 0.1 saved no identity, but its sites show whether the code has moved. */
static bool sites_stayed(const struct run *task, const struct results *old)
{
	array_each(walker, &old->walkers) {
		array_each(site, &walker->sites) {
			struct place place =
				symbols_place(task->symbols, site->pc, false);

			if (place.function &&
			    (place.offset != site->offset ||
			     !text_equal(place.function, site->function)))
				return false;
		}
	}
	return true;
}

static bool is_same_run(const struct run *task, const struct results *old)
{
	const struct results *new = task->state;

	if (old->steps != new->steps || !baseline_same_libraries(task, old))
		return false;
	return old->identity ? text_equal(old->identity, new->identity) :
			       sites_stayed(task, old);
}

/* Whether a run judged the site, or was kept from it by --only. */
static bool judged(const struct results *results, const struct site_name *site)
{
	words_each(name, &results->only)
		if (results_covers(demangle(name), site->function) ||
		    (text_equal(name, site->module) &&
		     !intern_find(&results->function_steps, name,
				  strlen(name))))
			return true;
	return !results->only.count;
}

/*
 * A file without steps by function is from version 0.1, whose C library differs
 * from ours. More failures in that library may then be only more instructions.
 */
static bool is_incomparable(const struct comparison *comparison,
			    const struct site *site, enum side side)
{
	const struct symbols *symbols = comparison->task->symbols;
	const char *file;

	if (comparison->by_site ||
	    comparison->results[OLD]->function_steps.count)
		return false;
	if (side == NEW && symbols_file_place(symbols, site->pc).file !=
				   comparison->task->program)
		return true;
	file = side == NEW ? symbols_line(symbols, site->pc, false).file :
			     site->file;
	return file &&
	       (text_starts(file, "newlib/") || text_starts(file, "lib/user/"));
}

static struct compared_place *place_for(struct comparison *comparison,
					const char *key, const char *name)
{
	size_t index = intern_text(&comparison->keys, key);

	if (index == comparison->places.count)
		array_add(&comparison->places)->name = name;
	return &comparison->places.item[index];
}

static void add_site(struct comparison *comparison, const struct site *site,
		     enum side side)
{
	const struct results *old = comparison->results[OLD];
	struct site_name name =
		side == NEW ? baseline_name_new(comparison->task, site) :
			      baseline_name_old(comparison->task, old, site);
	const char *family =
		baseline_family(comparison->task, old, name.function);
	bool by_site = comparison->by_site &&
		       !text_equal(family, BASELINE_TRAMPOLINE);
	const char *shown = by_site ? name.place : family;
	struct compared_place *place;

	if (!judged(old, &name) || !judged(comparison->results[NEW], &name) ||
	    is_incomparable(comparison, site, side))
		return;
	if (*name.library && *family != '[' && !text_starts(shown, name.module))
		shown = phrase("%s in %s", shown, name.module);
	/* Two static functions may have one name, and so may their sites. */
	place = place_for(comparison,
			  phrase("%s/%s", name.library,
				 by_site ? phrase_address(name.address) :
					   family),
			  phrase_utf8(shown));
	place->family = family;
	place->side[side].failed += site->count;
	place->side[side].crashed += site->verdicts.crashed;
	if (side == NEW && !place->worst)
		place->worst = site;
}

static void add_side(struct comparison *comparison, enum side side)
{
	const struct walker_results *walker =
		results_walker(comparison->results[side], comparison->walker);
	uint64_t crashes = walker ? walker->crashed_unjudged : 0;

	place_for(comparison, "", "[unjudged steps]")->side[side] =
		(struct counts){ .failed = crashes, .crashed = crashes };
	if (walker)
		array_each(site, &walker->sites)
			add_site(comparison, site, side);
}

/* Steps are counted by name, so the functions of one name share theirs. */
static void add_steps(struct comparison *comparison, enum side side)
{
	const struct intern *steps = &comparison->results[side]->function_steps;
	struct intern families = { 0 };

	for (size_t i = 0; i < steps->count; i++)
		*intern_text_value(
			&families,
			baseline_family(comparison->task,
					comparison->results[OLD],
					demangle(steps->entry[i].bytes))) +=
			steps->entry[i].value;
	array_each(place, &comparison->places)
		if (place->family)
			place->side[side].steps =
				*intern_text_value(&families, place->family);
	intern_free(&families);
}

static bool grew(uint64_t was, uint64_t was_steps, uint64_t now,
		 uint64_t now_steps)
{
	return now > was && (!was_steps || !now_steps ||
			     (double)now * (double)was_steps >
				     (double)was * (double)now_steps);
}

static bool is_worse(struct counts old, struct counts new)
{
	return grew(old.failed, old.steps, new.failed, new.steps) ||
	       grew(old.crashed, old.steps, new.crashed, new.steps);
}

static void compare_walker(struct baseline *baseline, const struct run *task,
			   const char *walker)
{
	struct comparison comparison = {
		.task = task,
		.results = { &baseline->saved_task[task->number], task->state },
		.walker = walker,
		.by_site = baseline->by_site,
	};

	if (!results_walker(comparison.results[OLD], walker))
		return;
	add_side(&comparison, NEW);
	add_side(&comparison, OLD);
	if (!baseline->by_site) {
		add_steps(&comparison, NEW);
		add_steps(&comparison, OLD);
	}
	array_each(place, &comparison.places) {
		struct counts old = place->side[OLD], new = place->side[NEW];
		change_list *list = is_worse(old, new) ? &baseline->worse :
							 &baseline->better;

		if (!is_worse(old, new) && !is_worse(new, old))
			continue;
		*array_add(list) = (struct change){
			.walker = walker,
			.task = task->number,
			.place = place->name,
			.was = old.failed,
			.now = new.failed,
			.crashed_was = old.crashed,
			.crashed_now = new.crashed,
			.site = place->worst,
		};
	}
	intern_free(&comparison.keys);
	free(comparison.places.item);
}

/* Adds the names of the walkers that `one` has and `other` lacks. */
static void list_unmatched(struct words *names, const struct results *one,
			   const struct results *other)
{
	array_each(walker, &one->walkers)
		if (!results_walker(other, walker->name))
			words_add(names, walker->name);
}

static uint64_t distance(uint64_t a, uint64_t b)
{
	return a > b ? a - b : b - a;
}

/* The largest first. */
static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	return COMPARE(distance(b->was, b->now), distance(a->was, a->now)) ?:
		       COMPARE(distance(b->crashed_was, b->crashed_now), distance(a->crashed_was, a->crashed_now)) ?:
		       strcmp(a->walker, b->walker) ?:
		       COMPARE(a->task, b->task)    ?:
		       strverscmp(a->place, b->place);
}

void baseline_compare(struct baseline *baseline, const struct run *run)
{
	const struct results *results = run->state;

	baseline->by_site = true;
	run_each_task(task, run)
		baseline->by_site &=
			is_same_run(task, &baseline->saved_task[task->number]);
	list_unmatched(&baseline->unmatched, results, &baseline->saved);
	list_unmatched(&baseline->unmatched, &baseline->saved, results);
	array_each(walker, &results->walkers)
		run_each_task(task, run)
			compare_walker(baseline, task, walker->name);
	array_sort(&baseline->worse, compare_changes);
	array_sort(&baseline->better, compare_changes);
}

const char *baseline_unit(const struct baseline *baseline)
{
	return baseline->by_site ? "site" : "function";
}

const char *baseline_failure(const struct baseline *baseline,
			     const struct run *run)
{
	const struct results *results = run->state;
	size_t worse = baseline->worse.count;

	/* Only a saved log can get this far with no walker in common. */
	if (baseline->unmatched.count ==
	    baseline->saved.walkers.count + results->walkers.count)
		return "the two runs have no walker in common";
	if (worse)
		return phrase("%s %s worse",
			      phrase_counted(worse, baseline_unit(baseline)),
			      worse == 1 ? "is" : "are");
	if (!session_exited(run) && results->steps < baseline->saved.steps)
		return "the run was cut short before the saved one's end";
	return NULL;
}

static void emit_changes(json_t *json, const char *key,
			 const change_list *changes)
{
	emit_array(json, key);
	array_each(change, changes) {
		json_t *object = emit_element(json, key);

		emit_text(object, "walker", change->walker);
		emit_number(object, "task", change->task);
		emit_text(object, "place", change->place);
		emit_number(object, "was", change->was);
		emit_number(object, "now", change->now);
		emit_number(object, "crashed_was", change->crashed_was);
		emit_number(object, "crashed_now", change->crashed_now);
		if (change->site)
			emit_number(object, "step",
				    results_site_step(change->site));
	}
}

void baseline_emit(json_t *json, const struct baseline *baseline)
{
	emit_text(json, "by", baseline_unit(baseline));
	emit_changes(json, "worse", &baseline->worse);
	emit_changes(json, "better", &baseline->better);
	emit_words(json, "unmatched", &baseline->unmatched);
}
