#include "lib/judge/score.h"

#include "lib/log/log_writer.h"

static void add_sample(struct score *score, const struct walk *walk)
{
	score->sampled++;
	if (walk->verdict == VERDICT_EXACT)
		score->sampled_exact++;
	else
		score->sampled_silent += walk_claims(walk);
}

void score_walk(struct score *score, const struct walk *walk,
		struct sites_step step, const struct truth_chain *truth)
{
	struct score_tally *tally = &score->tally[step.position];

	if (walk->verdict == VERDICT_CRASHED)
		crashes_add(&score->crashes, &walk->failure, step.number);
	else
		score->stops[walk->stop]++;
	tally->verdicts[walk->verdict]++;
	if (score->period && step.number % score->period == 0)
		add_sample(score, walk);
	if (walk->verdict == VERDICT_EXACT)
		return;
	if (!tally->failed) {
		tally->failed = true;
		tally->first_step = step.number;
		tally->first_pc = truth->entry[0];
	}
	tally->silent += walk_claims(walk);
	sites_add(&score->sites, step, walk, truth);
}

void score_unjudged(struct score *score, const struct walk *walk, uint64_t step)
{
	if (walk->verdict == VERDICT_CRASHED) {
		score->crashed_unjudged++;
		crashes_add(&score->crashes, &walk->failure, step);
	}
}

static void begin_part(const char *type, const struct score *score,
		       uint64_t task)
{
	log_begin(type);
	log_put_word("walker", score->walker);
	log_put_task(task);
}

static void log_totals(const struct score *score, uint64_t task)
{
	struct score_tally total = { 0 };

	for (size_t i = 0; i < POSITION_COUNT; i++) {
		for (size_t verdict = 0; verdict < VERDICT_COUNT; verdict++)
			total.verdicts[verdict] +=
				score->tally[i].verdicts[verdict];
		total.silent += score->tally[i].silent;
	}
	log_begin("walker");
	log_put_word("name", score->walker);
	log_put_task(task);
	verdict_log_counts(total.verdicts, VERDICT_EXACT, VERDICT_CRASHED);
	log_put_number("claimed", score->stops[FWALK_STOP_END]);
	log_put_number("silent", total.silent);
	log_put_number("sites", score->sites.count);
	log_put_number("crashed_unjudged", score->crashed_unjudged);
	crashes_put_retired(&score->crashes);
	log_end();
}

static void log_tally(const struct score_tally *tally, enum position position)
{
	log_put_word("name", position_name(position));
	verdict_log_counts(tally->verdicts, VERDICT_EXACT, VERDICT_CRASHED);
	log_put_number("silent", tally->silent);
	if (tally->failed) {
		log_put_number("step", tally->first_step);
		log_put_address("pc", tally->first_pc);
	}
	log_end();
}

void score_log(const struct score *score, uint64_t task)
{
	log_totals(score, task);
	if (score->period) {
		begin_part("share", score, task);
		log_put_number("steps", score->sampled);
		log_put_number("exact", score->sampled_exact);
		log_put_number("silent", score->sampled_silent);
		log_end();
	}
	for (enum fwalk_stop stop = 0; stop < FWALK_STOP_COUNT; stop++) {
		if (!score->stops[stop])
			continue;
		begin_part("stop", score, task);
		log_put_word("reason", fwalk_stop_name(stop));
		log_put_number("count", score->stops[stop]);
		log_end();
	}
	for (enum position each = 0; each < POSITION_COUNT; each++) {
		begin_part("position", score, task);
		log_tally(&score->tally[each], each);
	}
	crashes_log(&score->crashes, score->walker, task);
	sites_log(&score->sites, score->walker, task);
}
