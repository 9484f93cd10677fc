/* --require NAME[:POSITION] */

#include "base/phrase.h"
#include "base/suggest.h"
#include "commands/verify/verify.h"

static int checked_position(const char *text, const char *name)
{
	struct words known = { 0 };

	for (int i = 0; i < POSITIONS; i++)
		words_add(&known, results_position_name(i));
	if (!words_contain(&known, name))
		fail_input("--require %s: the position must be one of %s", text,
			   words_join(&known, ", "));
	return results_position(name);
}

/* A saved log may hold walkers of any name. */
static const char *checked_walker(const struct verify_options *verify,
				  const char *option, const char *word)
{
	const struct session_options *options = &verify->session;
	const char *name = own_walker_name(&options->walkers, word);
	struct words known = own_walker_built_ins();
	struct words own = own_walker_names(&options->walkers);
	bool is_saved = verify_is_decoding(verify);

	words_append(&known, &own);
	if (text_equal(name, OWN_WALKER_LINUX) && !own.count && !is_saved)
		fail_input("%s %s needs --linux DIR", option, name);
	if (!words_contain(&known, name) && !is_saved)
		fail_input("%s takes one of %s, not '%s'%s", option,
			   words_join(&known, ", "), word,
			   suggest(word, &known));
	return name;
}

void require_parse(struct verify_options *options)
{
	const struct words *texts = &options->session.walkers.required;

	words_each(text, texts) {
		struct requirement *requirement =
			array_add(&options->requirements);
		char *name = text_format("%s", text);
		char *colon = strrchr(name, ':');

		if (colon)
			*colon = '\0';
		requirement->text = text;
		requirement->walker =
			checked_walker(options, "--require", name);
		requirement->position =
			colon ? checked_position(text, colon + 1) :
				ANY_POSITION;
	}
	if (options->against)
		options->against =
			checked_walker(options, "--against", options->against);
}

const char *require_failure(const struct run *run,
			    const struct requirement *requirement)
{
	const struct walker_results *walker =
		results_walker(run->state, requirement->walker);
	const struct tally *tally =
		results_tally(walker, requirement->position);

	if (!isa_has_walker(run->isa, requirement->walker))
		return NULL;
	if (!tally)
		return "the log has no such results";
	if (verdicts_failed(&tally->verdicts))
		return phrase("it is not exact at %s of %s steps",
			      phrase_count(verdicts_failed(&tally->verdicts)),
			      phrase_count(verdicts_judged(&tally->verdicts)));
	if (walker->crashed_unjudged)
		return phrase("it crashed at %s unjudged steps",
			      phrase_count(walker->crashed_unjudged));
	if (!session_exited(run))
		return "the run did not reach the program's end";
	run_each_task(task, run)
		if (((const struct results *)task->state)->unentered)
			return "the task never reached its own entry point";
	if (!verdicts_judged(&walker->all.verdicts))
		return "no step was judged";
	return text_equal(requirement->walker, "cfi") ?
		       registers_failure(run, requirement->position) :
		       NULL;
}

static bool overlap(int position, int other)
{
	return position == other || position == ANY_POSITION ||
	       other == ANY_POSITION;
}

static void show_first_failure(const struct run *run,
			       const struct requirement *requirement)
{
	run_each_task(task, run) {
		const struct walker_results *walker =
			results_walker(task->state, requirement->walker);
		uint64_t step = UINT64_MAX;

		for (int i = 0; walker && i < POSITIONS; i++)
			if (verdicts_failed(&walker->in[i].verdicts) &&
			    walker->in[i].step < step &&
			    overlap(requirement->position, i))
				step = walker->in[i].step;
		if (step != UINT64_MAX) {
			fprintf(stderr, "  %s\n",
				hint_command(task, requirement->walker, step));
			return;
		}
	}
}

bool require_covers(const struct run *run, const char *walker, int position)
{
	array_each(each, &verify_options(run)->requirements)
		if (text_equal(each->walker, walker) &&
		    overlap(each->position, position))
			return true;
	return false;
}

/* A check of one position may have passed by looking at too little. */
static void warn_of_gaps(const struct run *run,
			 const struct requirement *requirement)
{
	const struct walker_results *walker =
		results_walker(run->state, requirement->walker);
	const char *isa = run->isa->name;
	uint64_t unlinked;

	if (!walker || requirement->position == ANY_POSITION)
		return;
	if (!verdicts_judged(&walker->in[requirement->position].verdicts))
		message("%s: --require %s: no step was in that position", isa,
			requirement->text);
	unlinked = verdicts_failed(&walker->in[UNLINKED].verdicts);
	if (unlinked && requirement->position == BODY &&
	    !require_covers(run, requirement->walker, UNLINKED))
		message("%s: --require %s leaves out %s failures in unlinked bodies, where frame pointers or the backchain do not give the whole chain",
			isa, requirement->text, phrase_count(unlinked));
}

bool require_conclude(const struct run *run)
{
	bool met = true;

	array_each(each, &verify_options(run)->requirements) {
		const char *failure = require_failure(run, each);

		if (!failure) {
			warn_of_gaps(run, each);
			continue;
		}
		message("%s: --require %s failed: %s", run->isa->name,
			each->text, failure);
		show_first_failure(run, each);
		met = false;
	}
	return met;
}
