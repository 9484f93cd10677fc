#include "lib/sample/skid_score.h"

#include "drivers/meter.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/log/log_writer.h"

static struct fwalk_chain copy_of(const uint64_t *entry, size_t count)
{
	size_t size = count * sizeof(*entry);

	return (struct fwalk_chain){ memcpy(pool_take(size), entry, size),
				     count, count };
}

static void keep_first(struct skid_example *example,
		       const struct skid_window *window,
		       const struct fwalk_sample *sample)
{
	const struct fwalk_chain *chain = &sample->chain;

	if (example->found)
		return;
	*example = (struct skid_example){
		.found = true,
		.task = window->task,
		.step = window->step,
		.layout = window->layout,
		.distance = window->distance,
		.valid = window->valid,
		.claimed = sample->claimed,
		.interrupt = window->at_interrupt.entry[0],
		.chain = copy_of(chain->entry, chain->count),
		.truth = copy_of(window->at_latch.entry,
				 smaller(window->at_latch.count,
					 chain->capacity)),
	};
}

/* A chain's first entry is where it was walked from, so it is not scored. */
static enum verdict judge_callers(const struct fwalk_chain *chain,
				  const struct truth_chain *truth)
{
	struct fwalk_chain callers = { chain->entry + 1, chain->capacity - 1,
				       chain->count ? chain->count - 1 : 0 };
	struct truth_chain true_callers = { truth->entry + 1, truth->count - 1,
					    NULL };

	return verdict_of(&callers, &true_callers);
}

void skid_score_add(struct skid_score *score, const struct skid_window *window,
		    const struct fwalk_sample *sample, uint64_t cost)
{
	enum verdict verdict =
		sample->stop == SAMPLE_CRASHED ?
			VERDICT_CRASHED :
			judge_callers(&sample->chain, &window->at_latch);

	score->samples++;
	score->verdicts[verdict]++;
	score->claimed += sample->claimed;
	score->over_budget += sample->over_budget;
	score->invalid += !window->valid;
	score->at_interrupt +=
		verdict_of(&sample->chain, &window->at_interrupt) ==
		VERDICT_EXACT;
	score->cost += cost;
	if (cost > score->max_cost)
		score->max_cost = cost;
	if (verdict == VERDICT_EXACT || verdict == VERDICT_CRASHED)
		return;
	keep_first(&score->examples[verdict], window, sample);
	if (sample->claimed) {
		score->silent++;
		keep_first(&score->examples[SKID_SILENT], window, sample);
	}
}

static void begin(const char *type, struct skid_range range, const char *policy)
{
	log_begin(type);
	skid_log_range(range);
	log_put_word("policy", policy);
}

static void log_example(const struct skid_example *example, const char *kind)
{
	if (example->task)
		log_put_number("task", example->task);
	log_put_word("kind", kind);
	log_put_number("step", example->step);
	log_put_layout(example->layout);
	log_put_number("distance", example->distance);
	log_put_number("valid", example->valid);
	log_put_number("claimed", example->claimed);
	log_put_address("latch", example->truth.entry[0]);
	log_put_address("interrupt", example->interrupt);
	log_put_list("chain", example->chain.entry, example->chain.count);
	log_put_list("truth", example->truth.entry, example->truth.count);
	log_end();
}

void skid_score_log(const struct skid_score *score, struct skid_range range,
		    const struct policy *policy, uint32_t budget,
		    uint64_t period)
{
	begin("skid", range, policy->name);
	if (period)
		log_put_number("period", period);
	log_put_number("samples", score->samples);
	verdict_log_counts(score->verdicts, VERDICT_EXACT, VERDICT_CRASHED);
	log_put_number("claimed", score->claimed);
	log_put_number("silent", score->silent);
	log_put_number("invalid", score->invalid);
	log_put_number("at_interrupt", score->at_interrupt);
	log_put_number("unjudged", score->unjudged);
	if (policy->needs_map) {
		log_put_number("budget", budget);
		log_put_number("over_budget", score->over_budget);
	}
	if (meter.exact) {
		log_put_number("cost_mean",
			       score->samples ? score->cost / score->samples :
						0);
		log_put_number("cost_max", score->max_cost);
	}
	log_end();

	for (enum verdict kind = 0; kind <= SKID_SILENT; kind++) {
		if (!score->examples[kind].found)
			continue;
		begin("example", range, policy->name);
		log_example(&score->examples[kind], kind == SKID_SILENT ?
							    "silent" :
							    verdict_name(kind));
	}
}
