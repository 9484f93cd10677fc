/* How a frame, at this step, differs from the one that textbooks draw. */
#include "base/phrase.h"
#include "commands/explain/state.h"

const struct model_slot *anomaly_return_slot(const struct model_step *step,
					     size_t frame)
{
	for (size_t i = 0; i < step->slot_count; i++)
		if (step->slot[i].live && step->slot[i].owner == (int)frame &&
		    step->slot[i].kind == MODEL_SLOT_RETURN_ADDRESS)
			return &step->slot[i];
	return NULL;
}

/* How a function that has stack of its own fails to link it. */
static const char *missing_link(struct model_state *state, size_t index,
				const char *position)
{
	const struct convention *convention = state->convention;
	const char *name = state->step.frame[index].function;
	const char *fp = convention->register_name[convention->fp];
	bool early = text_equal(position, "prologue");

	if (convention->save_area && early)
		return phrase("%s has lowered r15 but not stored its backchain",
			      name);
	if (convention->save_area)
		return phrase("%s has no backchain at its r15", name);
	if (early)
		return phrase("%s has not pointed %s at its own frame", name,
			      fp);
	if (slots_record(state, index))
		return phrase("%s has already given %s back to its caller",
			      name, fp);
	return phrase("%s keeps no frame record", name);
}

const char *anomaly_describe(struct model_state *state, size_t index)
{
	const struct convention *convention = state->convention;
	const struct model_step *step = &state->step;
	const struct model_frame *frame = &step->frame[index];
	const char *position = index ? "" : step->position;
	const char *anchor = convention->register_name[convention->save_area ?
							       convention->sp :
							       convention->fp];

	if (frame->kind == MODEL_FRAME_SIGNAL)
		return "a signal, not a call, leads from the interrupted function to the handler";
	if (frame->kind == MODEL_FRAME_MILLICODE)
		return phrase(
			"%s is millicode, which works on its caller's frame",
			frame->function);
	if (index + 1 == step->depth)
		return NULL;
	if (frame->low == frame->high)
		return phrase("%s %s, so %s is its caller's", frame->function,
			      text_equal(position, "epilogue") ?
				      "has already taken its frame down" :
			      text_equal(position, "prologue") ?
				      "has not made its frame yet" :
				      "has no frame here",
			      anchor);
	if (!slots_is_linked(state, index))
		return missing_link(state, index, position);
	if (anomaly_return_slot(step, index))
		return NULL;
	return phrase(convention->save_area ?
			      "%s has not saved its return address" :
			      "the frame record of %s holds no return address",
		      frame->function);
}
