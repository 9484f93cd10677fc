/* What the report says of a run that judged only some steps: --only, --visits, --period. */
#include <math.h>

#include "base/phrase.h"
#include "commands/verify/verify.h"

#define Z_95 1.96

/* How far the ends of Wilson's interval lie from the share, at most. */
static double sampling_error(const struct share *share)
{
	double n = (double)share->steps, p = (double)share->exact / n;
	double spread = Z_95 * Z_95 / n;

	return (fabs(spread * (0.5 - p)) +
		Z_95 * sqrt(p * (1 - p) / n + spread / (4 * n))) /
	       (1 + spread);
}

struct step_choice partial_choice(const struct verify_options *options)
{
	return (struct step_choice){
		.visits = strtoull(options->visits ?: "0", NULL, 10),
		.period = strtoull(options->period ?: "0", NULL, 10),
	};
}

/* "--visits 2 --period 997", or "". */
static const char *as_options(const struct step_choice *choice)
{
	struct words options = { 0 };

	if (choice->visits)
		words_add(&options,
			  phrase("--visits %" PRIu64, choice->visits));
	if (choice->period)
		words_add(&options,
			  phrase("--period %" PRIu64, choice->period));
	return words_join(&options, " ");
}

/* Failures at other steps are not comparable. */
void partial_check_baseline(const struct run *run, struct step_choice choice)
{
	const struct baseline *baseline =
		((const struct results *)run->state)->baseline;
	const char *saved = as_options(&baseline->saved.choice);

	if (!text_equal(saved, as_options(&choice)))
		fail_input(
			"--baseline %s was made with %s, and this run must be too",
			verify_options(run)->baseline,
			*saved ? saved : "neither --visits nor --period");
}

void partial_print_skipped(const struct results *results)
{
	const char *options = as_options(&results->choice);

	if (*options)
		printf(" (%s left out by %s%s)", phrase_count(results->skipped),
		       results->only.count ? "--only and " : "", options);
	else if (HAS(results, skipped))
		printf(" (%s outside --only)", phrase_count(results->skipped));
}

void partial_print_shares(const struct results *results)
{
	struct words cells = { 0 };
	uint64_t steps = 0;

	if (results->choice.visits)
		puts("\nThese scores count the first visits to each instruction, and are no shares of the time.");
	WORDS_ADD(&cells, "walker", "exact", "error", "silent");
	array_each(walker, &results->walkers) {
		const struct share *share = &walker->share;

		if (!share->steps)
			continue;
		steps = share->steps;
		WORDS_ADD(&cells, walker->name,
			  phrase_percent(share->exact, steps),
			  phrase("+-%.2f%%",
				 ceil(1e4 * sampling_error(share)) / 100),
			  phrase_percent(share->silent, steps));
	}
	if (!steps)
		return;
	printf("\nShares of the time, from the %s that --period chose, with the error at 95%% confidence:\n\n",
	       phrase_counted(steps, "step"));
	report_table(&cells, 4);
}

void partial_emit_share(json_t *json, const struct share *share)
{
	if (!HAS(share, steps))
		return;
	json = emit_object(json, "share");
	fields_emit(json, share, share_fields);
	if (share->steps)
		json_object_set_new(json, "error",
				    json_real(sampling_error(share)));
}
