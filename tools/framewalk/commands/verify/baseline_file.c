/* Reading the file of --baseline, and refusing one that fits no part of the run. */
#include "commands/verify/verify.h"

static const json_t *saved; /* the file's run for this ISA */

static const json_t *read_runs(const char *path)
{
	static json_t *document;
	json_error_t error;

	if (!document) {
		FILE *stream = fopen(path, "re");

		if (!stream)
			message_fail(STATUS_BAD_INPUT, "cannot read %s: %m",
				     path);
		document = json_loadf(stream, 0, &error);
		fclose(stream);
	}
	if (!document)
		message_fail(
			STATUS_BAD_INPUT,
			"--baseline %s is not what `verify --json` prints: line %d: %s",
			path, error.line, error.text);
	if (!json_is_array(json_object_get(document, "runs")))
		message_fail(
			STATUS_BAD_INPUT,
			"--baseline %s is not what `verify --json` prints: it has no runs",
			path);
	if (result_number(document, "format") != RESULT_FORMAT)
		message_fail(STATUS_BAD_INPUT,
			     "--baseline %s is not in format %d", path,
			     RESULT_FORMAT);
	return json_object_get(document, "runs");
}

static size_t saved_task_count(void)
{
	size_t count = json_array_size(json_object_get(saved, "tasks"));

	return count ? count : 1;
}

const json_t *baseline_saved(void)
{
	return saved;
}

const json_t *baseline_saved_task(size_t number)
{
	const json_t *tasks = json_object_get(saved, "tasks");

	return tasks ? json_array_get(tasks, number) : saved;
}

/* The built-in walkers are in most runs, and must not pass for the user's. */
static void insist_on_own_walkers(const char *path, const struct words *walkers)
{
	const json_t *list = json_object_get(saved, "walkers");
	struct words built_in = { 0 }, absent = { 0 };

	words_split(&built_in, OPTIONS_BUILT_IN_WALKERS);
	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *name =
			result_string(json_array_get(list, i), "name");

		if (words_contain(&built_in, name))
			continue;
		if (words_contain(walkers, name))
			return;
		words_add(&absent, name);
	}
	if (absent.count)
		message_fail(
			STATUS_BAD_INPUT,
			"--baseline %s is of %s, which this run lacks: give --linux, or a --walker file of the same name",
			path, words_join(&absent, " and "));
}

static bool shares_a_function(const struct words *only)
{
	const json_t *old = json_object_get(saved, "only");

	for (size_t i = 0; i < json_array_size(old); i++) {
		const char *name = json_string_value(json_array_get(old, i));

		for (size_t j = 0; name && j < only->count; j++)
			if (results_covers(name, only->word[j]) ||
			    results_covers(only->word[j], name))
				return true;
	}
	return !old || !only->count;
}

void baseline_open(const struct run *run, const struct words *walkers)
{
	const char *path = run->options->baseline;
	const char *isa = run->program->isa->name;
	const json_t *runs = path ? read_runs(path) : NULL;
	bool shared = !walkers->count;

	saved = NULL;
	if (!path)
		return;
	for (size_t i = 0; i < json_array_size(runs); i++)
		if (text_equal(result_string(json_array_get(runs, i), "arch"),
			       isa))
			saved = json_array_get(runs, i);
	if (!results_walker_count(saved))
		message_fail(STATUS_BAD_INPUT,
			     "--baseline %s has no results of verify for %s",
			     path, isa);
	if (saved_task_count() != run->task_count)
		message_fail(
			STATUS_BAD_INPUT,
			"--baseline %s is of %zu tasks, and this run of %zu",
			path, saved_task_count(), run->task_count);
	for (size_t i = 0; i < walkers->count; i++)
		shared |= results_walker(saved, walkers->word[i]) != NULL;
	if (!shared)
		message_fail(STATUS_BAD_INPUT,
			     "--baseline %s has none of the walkers %s", path,
			     words_join(walkers, ", "));
	if (!shares_a_function(&run->options->only))
		message_fail(
			STATUS_BAD_INPUT,
			"--baseline %s has none of the functions of this --only",
			path);
	if (walkers->count)
		insist_on_own_walkers(path, walkers);
}
