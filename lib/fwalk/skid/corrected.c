/* The `corrected` policy: the late chain, edited by the history that is found. */
#include "search.h"

/* For a caller that sets no budget: enough to undo about 2,000 instructions. */
#define OWN_LIMIT 700000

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

/* Finds the blocks of the latch and of the interrupt. False if either has none. */
static bool locate(struct search *search, const struct fwalk_latch *latch,
		   uint64_t pc)
{
	struct origin *origin = &search->latch;
	struct position *first = &search->positions[0];
	unsigned int before, ran;

	if (!place_find_instruction(&origin->place, &before, search->modules,
				    latch->address) ||
	    !place_find_instruction(&first->place, &ran, search->modules, pc))
		return false;
	origin->rest = origin->place.block->length - (int)before;
	origin->to_return = origin->place.block->to_return - (int)before;
	origin->to_leave = origin->place.block->to_leave - (int)before;
	first->path.inside = NO_POSITION;
	first->path.kept = 1;
	first->path.guesses = 0;
	first->path.left = (int)(latch->max_skid < FWALK_MAX_SKID ?
					 latch->max_skid :
					 FWALK_MAX_SKID);
	first->ran = (uint8_t)ran;
	return true;
}

/* Whether the task can have come from the latch only within the latch's frame. */
static bool has_stayed(const struct search *search)
{
	const struct origin *latch = &search->latch;
	const struct position *first = &search->positions[0];
	int steps = first->path.left - first->ran;

	return !may_cross(latch, first->place.block, steps) &&
	       (since_latch(search, first) >= 0 ||
		may_stay(latch, first->place, steps));
}

static void note_modules(struct search *search,
			 const struct fwalk_sampler *sampler)
{
	search->relay = FAR;
	search->lacks_map = sampler->target->table && !sampler->map;
	for (const struct fwalk_module *module = search->modules; module;
	     module = module->next) {
		if (!module->flow_map)
			search->lacks_map = true;
		else if (module->flow_map->relay < search->relay)
			search->relay = module->flow_map->relay;
	}
	if (search->lacks_map)
		search->relay = 1;
}

static void append(struct fwalk_sample *sample, const uint64_t *from,
		   size_t count)
{
	struct fwalk_chain *chain = &sample->chain;
	uint64_t *to = chain->entry + chain->count;

	if (count > chain->capacity - chain->count) {
		count = chain->capacity - chain->count;
		sample->stop = FWALK_STOP_FULL;
	}
	chain->count += count;
	for (const uint64_t *end = from + count; from != end;)
		*to++ = *from++;
}

/* Returns whether the callers are certain, provided that the walk was right. */
static bool search_callers(struct scratch *scratch,
			   const struct fwalk_sampler *sampler,
			   const struct fwalk_regs *regs,
			   struct fwalk_sample *sample)
{
	struct search *search = &scratch->search;
	struct history *history = &search->best;
	struct fwalk_chain late = {
		.entry = scratch->late,
		.capacity =
			late_capacity(sample->chain.capacity,
				      (size_t)search->positions[0].path.left),
	};

	sample->stop = sampler->walk(sampler->target, regs, &late);
	search->late = &late;
	search->budget = sampler->budget ? sampler->budget : OWN_LIMIT;
	history->returned_count = 0;
	history->kept = 1;
	note_modules(search, sampler);
	fwalk_search(search, &sampler->target->memory, regs);

	sample->chain.count = 0;
	sample->over_budget = search->budget < 0 && sampler->budget;
	if (sample->over_budget) {
		append(sample, late.entry, late.count);
		return false;
	}
	append(sample, &sample->address, 1);
	append(sample, history->returned, history->returned_count);
	if (history->kept < late.count)
		append(sample, late.entry + history->kept,
		       late.count - history->kept);
	return search->found && !search->ambiguous && !search->incomplete &&
	       search->budget >= 0;
}

/* The callers at the interrupt, under the latched address. */
static void keep_callers(const struct fwalk_sampler *sampler,
			 const struct fwalk_regs *regs,
			 struct fwalk_sample *sample)
{
	struct fwalk_chain *chain = &sample->chain;

	sample->stop = sampler->walk(sampler->target, regs, chain);
	if (!chain->capacity)
		return;
	chain->entry[0] = sample->address;
	chain->count += !chain->count;
}

void fwalk_skid_corrected(const struct fwalk_sampler *sampler,
			  const struct fwalk_latch *latch,
			  const struct fwalk_regs *regs,
			  struct fwalk_sample *sample)
{
	struct scratch *scratch = sampler->scratch;
	struct search *search = &scratch->search;
	const struct fwalk_module unbiased = {
		.flow_map = sampler->map, .next = sampler->target->modules
	};
	bool is_located, is_sure;

	if (!latch->valid) {
		fwalk_skid_interrupt(sampler, latch, regs, sample);
		return;
	}
	sample->address = latch->address;
	sample->exact_address = true;
	sample->over_budget = false;
	search->modules = sampler->map ? &unbiased : unbiased.next;
	is_located = locate(search, latch, regs->pc);
	if (is_located && !has_stayed(search)) {
		is_sure = search_callers(scratch, sampler, regs, sample);
	} else {
		keep_callers(sampler, regs, sample);
		is_sure = is_located;
	}
	sample->claimed =
		is_sure && latch->max_skid <= FWALK_MAX_SKID &&
		(sample->stop == FWALK_STOP_END ||
		 sample->stop == FWALK_STOP_FULL) &&
		!(latch->max_skid &&
		  block_has(search->latch.place.block, FUNCTION_SWITCHES));
}
