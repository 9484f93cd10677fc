#include "lib/verify/verdict.h"

#include "lib/base/bytes.h"
#include "lib/log/log_writer.h"

/* Whether leaving entries out of `whole` can give `part`. */
static bool is_within(const uint64_t *part, size_t part_count,
		      const uint64_t *whole, size_t whole_count)
{
	size_t found = 0;

	if (part_count > whole_count)
		return false;
	for (size_t i = 0; i < whole_count && found < part_count; i++)
		found += whole[i] == part[found];
	return found == part_count;
}

/* Whether the chain surely has an entry, from `first` on, that is not true. */
static bool has_stranger(const struct fwalk_chain *chain, size_t first,
			 const struct verdict_truth *truth)
{
	if (!truth->census || truth->count <= chain->capacity)
		return false;
	for (size_t i = first; i < chain->count; i++)
		if (chain->entry[i] != truth->entry[0] &&
		    !truth->census->tally[verdict_hash(chain->entry[i])])
			return true;
	return false;
}

enum verdict verdict_of(const struct fwalk_chain *chain,
			const struct verdict_truth *truth)
{
	size_t shared = smaller(chain->count, truth->count);
	const uint64_t *chain_rest, *truth_rest;
	size_t same = 0;

	while (same < shared && chain->entry[same] == truth->entry[same])
		same++;
	if (same == chain->count)
		return same == smaller(truth->count, chain->capacity) ?
			       VERDICT_EXACT :
			       VERDICT_TRUNCATED;

	chain_rest = chain->entry + same;
	truth_rest = truth->entry + same;
	if (!has_stranger(chain, same, truth) &&
	    is_within(chain_rest, chain->count - same, truth_rest,
		      truth->count - same))
		return VERDICT_MISSING;
	if (is_within(truth_rest, truth->count - same, chain_rest,
		      chain->count - same))
		return VERDICT_EXTRA;
	return VERDICT_WRONG;
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[VERDICT_COUNT] = {
		"exact", "truncated", "missing", "extra", "wrong", "crashed",
	};

	return names[verdict];
}

void verdict_log_counts(const uint64_t *counts, enum verdict first,
			enum verdict last)
{
	for (enum verdict verdict = first; verdict <= last; verdict++)
		log_put_number(verdict_name(verdict), counts[verdict]);
}
