/* Reading the file of --baseline, and refusing one that fits no part of the run. */
#include "commands/verify/baseline.h"

#include "base/phrase.h"

#define LARGEST_FILE ((size_t)1 << 30)

/* How a file of JSON gets spoilt on its way, or NULL. */
static const char *find_mishap(const struct buffer *file,
			       const json_error_t *error)
{
	if (!file->size)
		return "it is empty";
	if (text_starts(file->bytes, "\xef\xbb\xbf"))
		return "it begins with a byte-order mark; save it as plain UTF-8";
	if (text_starts(file->bytes, "\xff\xfe") ||
	    text_starts(file->bytes, "\xfe\xff") ||
	    memchr(file->bytes, 0, file->size < 2 ? 1 : 2))
		return "it is saved as UTF-16 or UTF-32; save it as plain UTF-8";
	if (text_starts(file->bytes, "== "))
		return "it is the text report; add --json";
	if (text_starts(file->bytes, "\x1f\x8b"))
		return "it is compressed";
	if (json_error_code(error) == json_error_invalid_utf8)
		return phrase("line %d is not UTF-8", error->line);
	if (json_error_code(error) == json_error_premature_end_of_input)
		return "it is cut short";
	return NULL;
}

static const json_t *read_runs(const char *path)
{
	static json_t *document;

	if (!document) {
		struct buffer file = file_read_up_to(path, LARGEST_FILE);
		json_error_t error;

		document = json_loadb(file.bytes, file.size, 0, &error);
		if (!document)
			fail_input(
				"--baseline %s is not what `verify --json` prints: %s",
				path,
				find_mishap(&file, &error) ?:
					phrase("line %d: %s", error.line,
					       phrase_printable(error.text)));
		free(file.bytes);
	}
	if (!json_is_array(json_object_get(document, "runs")))
		fail_input(
			"--baseline %s is not what `verify --json` prints: it has no runs",
			path);
	if (json_integer_value(json_object_get(document, "format")) !=
	    EMIT_FORMAT)
		fail_input("--baseline %s is not in format %d", path,
			   EMIT_FORMAT);
	return json_object_get(document, "runs");
}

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
	const json_t *runs = read_runs(path), *run = NULL, *tasks;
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

	if (!saved->walkers.count)
		fail_input("--baseline %s has no results of verify for %s",
			   path, isa);
	if (task_count != run->task_count)
		fail_input("--baseline %s is of %zu tasks, and this run of %zu",
			   path, task_count, run->task_count);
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
