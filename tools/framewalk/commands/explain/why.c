/*
 * One sentence on why a walk went wrong. It says what the walker did at its
 * first mistake, which of its reads misled it, and where the right address is.
 * Nothing depends on the walker's name, so this serves one that we have never
 * seen.
 */
#include "base/phrase.h"
#include "commands/explain/cause.h"

static void find_mistake(struct mistake *mistake)
{
	const struct model_walk *walk = mistake->walk;
	const struct model_pair *pair = walk->pair;

	while (pair + 1 < walk->pair + walk->pair_count &&
	       model_pair_agrees(mistake->step, walk, pair))
		pair++;
	mistake->entry = (size_t)(pair - walk->pair);
	mistake->kind = mistake->entry == walk->chain_count ? STOPS :
			pair->entry == MODEL_NONE	    ? SKIPS :
			pair->frame == MODEL_NONE	    ? ADDS :
							      REPLACES;
	while (mistake->kind == SKIPS && pair++->entry == MODEL_NONE)
		mistake->skipped++;
	if (mistake->kind != STOPS)
		mistake->source = walk->chain[mistake->entry].source;
	while (mistake->read_count < walk->read_count &&
	       walk->read[mistake->read_count].listed <= mistake->entry)
		mistake->read_count++;
}

static const char *what_it_did(const struct mistake *mistake)
{
	const struct model_step *step = mistake->step;
	size_t entry = mistake->entry;
	const char *last = anomaly_name(step, entry - 1);
	const struct model_entry *listed = &mistake->walk->chain[entry];

	if (mistake->kind == STOPS)
		return phrase("It stops after %s", last);
	if (entry >= step->frame_count)
		return phrase("It goes on past %s, the outermost frame", last);
	if (mistake->kind == SKIPS)
		return phrase("It skips %s%s", anomaly_name(step, entry),
			      mistake->skipped > 1 ?
				      phrase(" and %zu more",
					     mistake->skipped - 1) :
				      "");
	if (mistake->kind == REPLACES)
		return phrase("It lists %s where %s belongs", listed->place,
			      step->frame[entry].place);
	if (listed->address == step->frame[entry].pc)
		return phrase("It lists %s once too often",
			      step->frame[entry].function);
	return phrase("It adds %s after %s", listed->place, last);
}

const char *why_crashed(const struct model_walk *walk, const char *cause)
{
	const struct model_read *last;

	if (!walk->read_count || walk->reads_omitted)
		return phrase("It crashed: %s.", cause);
	last = &walk->read[walk->read_count - 1];
	return phrase("It crashed after reading %s: %s.",
		      *last->name ? last->name : phrase_address(last->address),
		      cause);
}

const char *why_wrong(struct model_state *state, const struct model_walk *walk)
{
	const struct model_step *step = &state->step;
	struct mistake mistake = { .state = state, .step = step, .walk = walk };
	const char *cause;

	if (!walk->chain_count || walk->chain[0].address != step->pc)
		return "Its chain does not begin with the pc.";
	find_mistake(&mistake);
	cause = cause_describe(&mistake);
	return phrase("%s%s%s.", what_it_did(&mistake), cause ? ": " : "",
		      cause ?: "");
}
