/* How a frame, at this step, differs from the one that textbooks draw. */
#include "base/phrase.h"
#include "commands/explain/state.h"

const char *anomaly_name(const struct model_step *step, size_t index)
{
	const char *name = step->frame[index].function;

	for (size_t i = 0; i < step->frame_count; i++)
		if (i != index && text_equal(step->frame[i].function, name))
			return phrase("%s #%zu", name, index);
	return name;
}

/* How a function that has stack of its own fails to link it. */
static const char *missing_link(struct model_state *state, size_t index,
				const char *position)
{
	const struct convention *convention = state->convention;
	const char *name = anomaly_name(&state->step, index);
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
	return phrase("%s has no frame record here", name);
}

const char *anomaly_describe(struct model_state *state, size_t index)
{
	const struct convention *convention = state->convention;
	const struct model_step *step = &state->step;
	const struct model_frame *frame = &step->frame[index];
	const char *position = index ? "" : step->position;
	const char *anchor = convention->register_name[convention->anchor];
	const char *name = anomaly_name(step, index);

	if (frame->kind == MODEL_FRAME_SIGNAL)
		return "a signal, not a call, leads from the interrupted function to the handler";
	if (frame->kind == MODEL_FRAME_MILLICODE)
		return phrase(
			"%s is millicode, which works on its caller's frame",
			name);
	if (index + 1 == step->depth)
		return NULL;
	if (frame->low == frame->high)
		return phrase("%s %s, so %s is its caller's", name,
			      text_equal(position, "epilogue") ?
				      "has already taken its frame down" :
			      text_equal(position, "prologue") ?
				      "has not made its frame yet" :
				      "has no frame here",
			      anchor);
	if (!slots_is_linked(state, index))
		return missing_link(state, index, position);
	if (returns_saved(step, index))
		return NULL;
	return phrase(convention->save_area ?
			      "%s has not saved its return address" :
			      "the frame record of %s holds no return address",
		      name);
}

const char *anomaly_misread(struct model_state *state, size_t index,
			    uint64_t address)
{
	const struct model_frame *frame = &state->frame[index];
	const char *name = anomaly_name(&state->step, index);
	uint64_t link = address - (uint64_t)state->convention->return_address;

	if (!state->convention->save_area || frame->kind != MODEL_FRAME_CALL)
		return anomaly_describe(state, index);
	if (link == frame->high && !returns_saved(&state->step, index))
		return phrase("%s has not saved its return address", name);
	if (link == frame->low && frame->save_area)
		return phrase("the save area of %s is for its callees", name);
	return anomaly_describe(state, index);
}
