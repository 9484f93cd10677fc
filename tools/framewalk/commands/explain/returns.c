/*
 * Where each frame's return address is. In a recursion many are equal, so a
 * word is matched with a frame by who saved it, and not by its value.
 */
#include "commands/explain/state.h"

const struct model_slot *returns_saved(const struct model_step *step,
				       size_t frame)
{
	for (size_t i = 0; i < step->slot_count; i++)
		if (step->slot[i].live && step->slot[i].owner == (int)frame &&
		    step->slot[i].kind == MODEL_SLOT_RETURN_ADDRESS)
			return &step->slot[i];
	return NULL;
}

static bool returns_to(const struct model_step *step, size_t frame,
		       uint64_t address)
{
	return frame + 1 < step->frame_count &&
	       step->frame[frame + 1].pc == address;
}

const struct model_slot *returns_slot(struct model_state *state, size_t frame)
{
	const struct model_step *step = &state->step;
	const struct convention *convention = state->convention;
	const struct model_slot *slot = returns_saved(step, frame);

	/* A signal has saved the link register of a function that had not. */
	if (!slot && frame && step->frame[frame - 1].kind == MODEL_FRAME_SIGNAL)
		slot = slots_find(
			state, step->frame[frame - 1].low +
				       state_signal_layout(state, frame - 1)
					       ->registers +
				       (uint64_t)convention->link * MODEL_WORD);
	return slot && returns_to(step, frame, slot->value) ? slot : NULL;
}

/* Millicode runs before its caller has saved anything. */
static bool has_registers(const struct model_step *step, size_t frame)
{
	return !frame ||
	       (frame == 1 && step->frame[0].kind == MODEL_FRAME_MILLICODE);
}

struct model_register *returns_register(struct model_state *state, size_t frame)
{
	const struct model_step *step = &state->step;
	const struct model_slot *slot = returns_saved(step, frame);
	struct model_register *link =
		state_register(state, state->convention->link);

	if (!has_registers(step, frame) ||
	    (slot && !(recording_word(state->recording, slot->address)->flags &
		       EXPLAIN_RESTORED)))
		return NULL;
	if (returns_to(step, frame, link->value))
		return link;
	for (size_t i = 1; i < step->reg_count; i++)
		if (returns_to(step, frame, state->reg[i].value))
			return &state->reg[i];
	return NULL;
}

size_t returns_leads_to(struct model_state *state,
			const struct model_read *read)
{
	const struct model_step *step = &state->step;
	const struct model_slot *slot;
	size_t frame;

	if (*read->name) {
		for (frame = 0; has_registers(step, frame); frame++)
			if (returns_to(step, frame, read->value))
				return frame + 1;
		return 0;
	}
	slot = slots_find(state, read->address);
	if (!slot || !slot->live ||
	    (slot->kind != MODEL_SLOT_RETURN_ADDRESS &&
	     slot->kind != MODEL_SLOT_SIGNAL))
		return 0;
	frame = (size_t)slot->owner + (slot->kind == MODEL_SLOT_SIGNAL);
	return returns_to(step, frame, slot->value) ? frame + 1 : 0;
}
