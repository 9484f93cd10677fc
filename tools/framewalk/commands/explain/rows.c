/* Decides which slots are alike enough to share a row. */
#include "commands/explain/state.h"

/* Live words with one label share a row only if there are more than this. */
#define SHORT_RUN 8
#define SHORT_RUN_OF_ARGUMENTS 32

static bool is_pointed_at(const struct model_state *state, uint64_t address)
{
	for (size_t i = 0; i < COUNT_OF(state->step.pointer); i++)
		if (state->step.pointer[i] &&
		    state->step.pointer[i]->value == address)
			return true;
	return false;
}

/* Gives the slot at that address a row of its own. */
static void keep_apart(struct model_state *state, uint64_t address)
{
	struct model_slot *slot = slots_find(state, address);

	if (!slot ||
	    (slot->kind == MODEL_SLOT_SIGNAL && !is_pointed_at(state, address)))
		return;
	slot->joins = false;
	if (slot + 1 < state->step.slot + state->step.slot_count)
		slot[1].joins = false;
}

/* Neither in use, nor anything that a walker could mistake for a frame. */
static bool is_leftover(const struct model_slot *slot)
{
	return !slot->live && (slot->kind == MODEL_SLOT_UNWRITTEN ||
			       slot->kind == MODEL_SLOT_OTHER);
}

static bool is_alike(const struct model_state *state,
		     const struct model_slot *a, const struct model_slot *b)
{
	return a->address == b->address + MODEL_WORD && a->frame == b->frame &&
	       a->live == b->live &&
	       (text_equal(a->label, b->label) ||
		(is_leftover(a) && is_leftover(b))) &&
	       (a->frame == MODEL_NONE ||
		a->address != state->frame[a->frame].low +
				      state->frame[a->frame].save_area);
}

void rows_join(struct model_state *state)
{
	const struct model_step *step = &state->step;
	struct model_slot *slot = (void *)state->slots.bytes;

	for (size_t first = 0, end; first < step->slot_count; first = end) {
		for (end = first + 1;
		     end < step->slot_count &&
		     is_alike(state, &slot[end - 1], &slot[end]);)
			end++;
		for (size_t i = first + 1; i < end; i++)
			slot[i].joins =
				!slot[i].live ||
				end - first >
					(slot[i].kind == MODEL_SLOT_ARGUMENT ?
						 SHORT_RUN_OF_ARGUMENTS :
						 SHORT_RUN);
	}
	for (size_t i = 0; i < step->slot_count; i++) {
		if (slot[i].changed || is_pointed_at(state, slot[i].address))
			keep_apart(state, slot[i].address);
		if (slot[i].is_link)
			keep_apart(state, slot[i].value);
	}
	for (size_t w = 0; w < step->walk_count; w++)
		for (size_t i = 0; i < step->walk[w].read_count; i++)
			if (!*step->walk[w].read[i].name)
				keep_apart(state,
					   step->walk[w].read[i].address);
}

size_t model_row(const struct model_step *step, size_t index)
{
	size_t end = index + 1;

	while (end < step->slot_count && step->slot[end].joins)
		end++;
	return end - index;
}

struct model_slot model_row_summary(const struct model_slot *first,
				    size_t count)
{
	struct model_slot summary = *first;

	for (size_t i = 1; i < count; i++) {
		if (text_equal(first[i].label, summary.label))
			continue;
		if (first[i].kind == MODEL_SLOT_UNWRITTEN)
			summary.kind = MODEL_SLOT_UNWRITTEN;
		summary.label = summary.kind == MODEL_SLOT_UNWRITTEN ?
					"unused or stale" :
					"left by earlier calls";
	}
	if (count > 1)
		summary.meaning = "";
	return summary;
}
