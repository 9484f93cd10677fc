/*
 * Finds the read that gave each entry of a chain, and from that the true frame
 * that the entry stands for.
 */
#include "commands/explain/state.h"

/* The last read before `end` that has the value, and has given no other entry. */
static struct model_read *last_read(struct model_walk *walk, size_t end,
				    uint64_t value)
{
	for (struct model_read *read = (struct model_read *)walk->read + end;
	     read != walk->read;)
		if (!(--read)->entry && read->is_word && read->value == value)
			return read;
	return NULL;
}

/*
 * An entry comes from the last read of its value before it was listed. For a
 * walker that lists all at the end, the order of the entries helps.
 */
static void find_sources(struct model_walk *walk)
{
	struct model_entry *chain = (struct model_entry *)walk->chain;
	size_t end = walk->read_count, next = end;

	for (size_t entry = walk->chain_count; entry-- > 1;) {
		uint64_t address = chain[entry].address;
		struct model_read *read;

		while (end && walk->read[end - 1].listed > entry)
			end--;
		if (walk->reads_omitted && end == walk->read_count)
			continue;
		read = last_read(walk, next < end ? next : end, address) ?:
			       last_read(walk, end, address);
		if (!read)
			continue;
		read->entry = entry;
		chain[entry].source = read;
		next = (size_t)(read - walk->read);
	}
}

/* The frame that an entry leads to, or 0. With no source, only its value tells. */
static size_t frame_of(struct model_state *state,
		       const struct model_entry *entry, size_t first)
{
	if (entry->source)
		return returns_leads_to(state, entry->source);
	for (size_t i = first; i < state->step.frame_count; i++)
		if (state->frame[i].pc == entry->address)
			return i;
	return 0;
}

/* The same for the next entry that leads to any. */
static size_t next_frame(struct model_state *state,
			 const struct model_walk *walk, size_t entry,
			 size_t first)
{
	size_t frame = 0;

	while (!frame && ++entry < walk->chain_count)
		frame = frame_of(state, &walk->chain[entry], first);
	return frame;
}

/* The frame for an entry, when those before `first` are taken; or 0 for none. */
static size_t choose_frame(struct model_state *state,
			   const struct model_walk *walk, size_t entry,
			   size_t first)
{
	size_t own = frame_of(state, &walk->chain[entry], first);
	size_t next = next_frame(state, walk, entry, first + (own == first));

	if (own >= first && (next > own || next < first))
		return own;
	if ((own && own < first) || next == first ||
	    first >= state->step.frame_count)
		return 0;
	return first;
}

void pairs_make(struct model_state *state, struct model_walk *walk)
{
	size_t frame_count = state->step.frame_count, next = 0;
	bool is_exact = text_equal(walk->verdict, "exact");
	struct model_pair *pair = resize((void *)walk->pair,
					 walk->chain_count + frame_count,
					 sizeof(*pair));

	walk->pair = pair;
	find_sources(walk);
	for (size_t entry = 0; entry < walk->chain_count; entry++) {
		size_t frame = is_exact || !entry ?
				       entry :
				       choose_frame(state, walk, entry, next);

		for (; next < frame; next++)
			*pair++ = (struct model_pair){ MODEL_NONE, (int)next };
		*pair++ = (struct model_pair){ (int)entry, frame == next ?
								   (int)next++ :
								   MODEL_NONE };
	}
	for (; next < frame_count; next++)
		*pair++ = (struct model_pair){ MODEL_NONE, (int)next };
	walk->pair_count = (size_t)(pair - walk->pair);
}
