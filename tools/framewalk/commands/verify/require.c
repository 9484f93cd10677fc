/* --require NAME[:POSITION] */
#include <stdlib.h>
#include <string.h>

#include "walker/own_walker.h"
#include "base/suggest.h"
#include "commands/verify/verify.h"

static const char *checked_position(const char *text, const char *position)
{
	struct words known = { 0 };

	for (size_t i = 0; i < VERIFY_POSITIONS; i++)
		words_add(&known, verify_positions[i]);
	if (!words_contain(&known, position))
		message_fail(STATUS_BAD_INPUT,
			     "--require %s: the position must be one of %s",
			     text, words_join(&known, ", "));
	return position;
}

/* A saved log may hold walkers of any name. */
static const char *checked_walker(const struct options *options,
				  const char *word)
{
	const char *name = own_walker_name(options, word);
	struct words known = own_walker_built_ins();
	struct words own = own_walker_names(options);
	bool is_saved = session_stand_in() && !session_stand_in()->silent;

	words_append(&known, &own);
	if (text_equal(name, OWN_WALKER_LINUX) && !own.count && !is_saved)
		message_fail(STATUS_BAD_INPUT, "--require %s needs --linux DIR",
			     name);
	if (!words_contain(&known, name) && !is_saved)
		message_fail(STATUS_BAD_INPUT,
			     "--require takes one of %s, not '%s'%s",
			     words_join(&known, ", "), word,
			     suggest(word, &known));
	return name;
}

const struct requirement *require_list(const struct options *options)
{
	const struct words *texts = &options->required;
	static struct requirement *list;

	if (list)
		return list;
	list = resize(NULL, texts->count + 1, sizeof(*list));
	for (size_t i = 0; i < texts->count; i++) {
		char *name = text_format("%s", texts->word[i]);
		char *colon = strrchr(name, ':');

		if (colon)
			*colon = '\0';
		list[i] = (struct requirement){
			.text = texts->word[i],
			.walker = checked_walker(options, name),
			.position = colon ? checked_position(texts->word[i],
							     colon + 1) :
					    NULL,
		};
	}
	list[texts->count] = (struct requirement){ 0 };
	return list;
}

static uint64_t judged(const json_t *tally)
{
	return result_number(tally, "exact") + results_failures(tally);
}

const char *require_failure(const struct run *run,
			    const struct requirement *requirement)
{
	const json_t *walker = results_walker(run->json, requirement->walker);
	const json_t *tally = results_tally(walker, requirement->position);
	uint64_t crashes = result_number(walker, "crashed_unjudged");

	if (!isa_has_walker(run->program->isa, requirement->walker))
		return NULL;
	if (!tally)
		return "the log has no such results";
	if (results_failures(tally))
		return text_format("it is not exact at %s of %s steps",
				   report_count(results_failures(tally)).text,
				   report_count(judged(tally)).text);
	if (crashes)
		return text_format("it crashed at %s unjudged steps",
				   report_count(crashes).text);
	if (json_is_true(json_object_get(run->json, "partial")))
		return "the run did not reach the program's end";
	if (!judged(walker))
		return "no step was judged";
	return NULL;
}

static void show_first_failure(const struct run *run,
			       const struct requirement *requirement)
{
	for (const struct run *task = run->task;
	     task < run->task + run->task_count; task++) {
		const json_t *walker =
			results_walker(task->json, requirement->walker);
		uint64_t step = UINT64_MAX;

		for (size_t i = 0; i < VERIFY_POSITIONS; i++) {
			const char *position = verify_positions[i];
			const json_t *tally = results_tally(walker, position);

			if (results_failures(tally) &&
			    result_number(tally, "step") < step &&
			    (!requirement->position ||
			     text_equal(requirement->position, position)))
				step = result_number(tally, "step");
		}
		if (step != UINT64_MAX) {
			fprintf(stderr, "  %s\n",
				hint_command(task, requirement->walker, step));
			return;
		}
	}
}

bool require_covers(const struct options *options, const char *walker,
		    const char *position)
{
	for (const struct requirement *each = require_list(options); each->text;
	     each++)
		if (text_equal(each->walker, walker) &&
		    (!each->position || !position ||
		     text_equal(each->position, position)))
			return true;
	return false;
}

/* A gate on one position may have passed by looking at too little. */
static void warn_of_gaps(const struct run *run,
			 const struct requirement *requirement)
{
	const json_t *walker = results_walker(run->json, requirement->walker);
	uint64_t unlinked = results_failures(results_tally(walker, "unlinked"));
	const char *isa = run->program->isa->name;

	if (!walker || !requirement->position)
		return;
	if (!judged(results_tally(walker, requirement->position)))
		message("%s: --require %s: no step was in that position", isa,
			requirement->text);
	if (unlinked && text_equal(requirement->position, "body") &&
	    !require_covers(run->options, requirement->walker, "unlinked"))
		message("%s: --require %s leaves out %s failures in unlinked bodies, where frame pointers or the backchain do not give the whole chain",
			isa, requirement->text, report_count(unlinked).text);
}

bool require_conclude(const struct run *run)
{
	bool met = true;

	for (const struct requirement *each = require_list(run->options);
	     each->text; each++) {
		const char *failure = require_failure(run, each);

		if (!failure) {
			warn_of_gaps(run, each);
			continue;
		}
		message("%s: --require %s failed: %s", run->program->isa->name,
			each->text, failure);
		show_first_failure(run, each);
		met = false;
	}
	return met;
}
