#include "lib/judge/verdict.h"

#include "lib/base/bytes.h"
#include "lib/log/log_writer.h"

/* Whether leaving entries out of `whole` can give `part`. */
static bool is_within(const uint64_t *part, size_t part_count,
		      const uint64_t *whole, size_t whole_count)
{
	const uint64_t *end = part + part_count;
	size_t spare = whole_count - part_count;

	if (part_count > whole_count)
		return false;
	while (part < end) {
		if (*whole++ == *part)
			part++;
		else if (!spare--)
			return false;
	}
	return true;
}

/* Whether the chain surely has an entry, from `first` on, that is not true. */
static bool has_false_entry(const struct fwalk_chain *chain, size_t first,
			    const struct truth_chain *truth)
{
	if (!truth->census || truth->count <= chain->capacity)
		return false;
	for (size_t i = first; i < chain->count; i++)
		if (chain->entry[i] != truth->entry[0] &&
		    !truth->census->tally[census_hash(chain->entry[i])])
			return true;
	return false;
}

enum verdict verdict_of(const struct fwalk_chain *chain,
			const struct truth_chain *truth)
{
	const uint64_t *end =
		chain->entry + smaller(chain->count, truth->count);
	const uint64_t *chain_rest = chain->entry;
	const uint64_t *truth_rest = truth->entry;
	size_t same;

	for (; chain_rest < end && *chain_rest == *truth_rest; truth_rest++)
		chain_rest++;
	same = (size_t)(chain_rest - chain->entry);
	if (same == chain->count)
		return same == smaller(truth->count, chain->capacity) ?
			       VERDICT_EXACT :
			       VERDICT_TRUNCATED;

	if (!has_false_entry(chain, same, truth) &&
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
