/* Reading the file of --baseline, and refusing one that fits no part of the run. */
#include "commands/verify/baseline.h"

#include "base/phrase.h"
#include "commands/saved_runs.h"
#include "commands/verify/verify.h"

/* A baseline of the user's walker must not pass by its built-in walkers alone. */
static void check_own_walkers(const char *path, const struct results *saved,
			      const struct words *walkers)
{
	struct words absent = { 0 };

	array_each(walker, &saved->walkers) {
		if (own_walker_is_built_in(walker->name))
			continue;
		if (words_contain(walkers, walker->name))
			return;
		words_add(&absent, walker->name);
	}
	if (absent.count)
		fail_input(
			"--baseline %s is of %s, which this run lacks: give --linux, or a --walker file of the same name",
			path, words_join(&absent, " and "));
}

static bool shares_a_function(const struct words *old, const struct words *new)
{
	words_each(old_name, old)
		words_each(new_name, new)
			if (results_covers(old_name, new_name) ||
			    results_covers(new_name, old_name))
				return true;
	return !old->count || !new->count;
}

/* Returns how many tasks the file's run for that ISA has. */
static size_t load(struct baseline *baseline, const char *path, const char *isa)
{
	const json_t *runs = saved_runs(path, "verify"), *run = NULL, *tasks;
	size_t count;

	for (size_t i = 0; i < json_array_size(runs); i++) {
		const json_t *each = json_array_get(runs, i);

		if (text_equal(
			    json_string_value(json_object_get(each, "arch")) ?:
									       "",
			    isa))
			run = each;
	}
	results_load(&baseline->saved, run);
	tasks = json_object_get(run, "tasks");
	count = json_array_size(tasks);
	if (!count)
		baseline->saved_task[0] = baseline->saved;
	for (size_t i = 0; i < count && i < BUNDLE_MAX_TASKS; i++)
		results_load(&baseline->saved_task[i],
			     json_array_get(tasks, i));
	return count ?: 1;
}

struct baseline *baseline_open(const char *path, const struct run *run,
			       const struct words *walkers,
			       const struct words *only)
{
	struct baseline *baseline = zeroed(1, sizeof(*baseline));
	const struct results *saved = &baseline->saved;
	const char *isa = run->isa->name;
	size_t task_count = load(baseline, path, isa);
	bool shared = !walkers->count;

	/* explain's JSON has walkers too, but no scores. */
	if (!saved->walkers.count ||
	    !HAS(&saved->walkers.item->all.verdicts, exact))
		fail_input("--baseline %s has no results of verify for %s",
			   path, isa);
	if (task_count != run->task_count)
		fail_input("--baseline %s is of %zu tasks, and this run of %zu",
			   path, task_count, run->task_count);
	if (saved->max_stack && saved->max_stack != verify_max_stack(run))
		fail_input("--baseline %s was made with --max-stack %" PRIu64
			   ", and this run must be too",
			   path, saved->max_stack);
	words_each(name, walkers)
		shared |= results_walker(saved, name) != NULL;
	if (!shared)
		fail_input("--baseline %s has none of the walkers %s", path,
			   words_join(walkers, ", "));
	if (!shares_a_function(&saved->only, only))
		fail_input(
			"--baseline %s has none of the functions of this --only",
			path);
	if (walkers->count)
		check_own_walkers(path, saved, walkers);
	return baseline;
}
