/* The `corrected` policy: the late chain, edited by the history that is found. */
#include "search.h"

struct scratch {
	struct search search;
	uint64_t late[];
};

/* Each instruction of the skid may have added one entry. */
static size_t late_capacity(size_t capacity, size_t skid)
{
	return capacity + skid + 1;
}

size_t fwalk_skid_scratch_size(size_t capacity)
{
	return sizeof(struct scratch) +
	       late_capacity(capacity, FWALK_MAX_SKID) * sizeof(uint64_t);
}

static void append(struct fwalk_sample *sample, uint64_t address)
{
	struct fwalk_chain *chain = &sample->chain;

	if (chain->count < chain->capacity)
		chain->entry[chain->count++] = address;
	else
		sample->stop = FWALK_STOP_FULL;
}

void fwalk_skid_corrected(const struct fwalk_sampler *sampler,
			  const struct fwalk_latch *latch,
			  const struct fwalk_regs *regs,
			  struct fwalk_sample *sample)
{
	struct scratch *scratch = sampler->scratch;
	struct search *search = &scratch->search;
	struct history *history = &search->best;
	struct fwalk_chain late = { .entry = scratch->late };

	if (!latch->valid) {
		fwalk_skid_interrupt(sampler, latch, regs, sample);
		return;
	}
	search->map = sampler->map;
	search->late = &late;
	search->latch = map_place(sampler->map, latch->address);
	search->bound = latch->max_skid < FWALK_MAX_SKID ? latch->max_skid :
							   FWALK_MAX_SKID;
	late.capacity = late_capacity(sample->chain.capacity, search->bound);
	sample->stop = sampler->walk(sampler->target, regs, &late);
	fwalk_search(search, &sampler->target->memory, regs);

	sample->address = latch->address;
	sample->exact_address = true;
	sample->claimed = search->found && !search->ambiguous &&
			  !search->incomplete &&
			  latch->max_skid == search->bound &&
			  (sample->stop == FWALK_STOP_END ||
			   sample->stop == FWALK_STOP_FULL);
	if (!search->found) {
		history->returned_count = 0;
		history->kept = 1;
	}
	sample->chain.count = 0;
	append(sample, latch->address);
	for (unsigned int i = 0; i < history->returned_count; i++)
		append(sample,
		       sampler->map->code.address + history->returned[i]);
	for (size_t i = history->kept; i < late.count; i++)
		append(sample, late.entry[i]);
}
