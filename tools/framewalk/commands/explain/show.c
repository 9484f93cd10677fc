#include "commands/explain/show.h"

#include "base/phrase.h"

const char *show_frame_title(const struct model_frame *frame)
{
	const char *title = frame->place;

	if (frame->kind == MODEL_FRAME_SIGNAL)
		title = phrase("signal frame, %s", title);
	else if (frame->source.file)
		title = phrase("%s, %s:%d", title,
			       path_name(frame->source.file),
			       frame->source.line);
	if (frame->kind == MODEL_FRAME_MILLICODE)
		return phrase("%s: millicode, in its caller's frame", title);
	if (frame->low == frame->high)
		return phrase("%s: no frame", title);
	return phrase("%s: %" PRIu64 " bytes", title, frame->high - frame->low);
}

const char *show_role(const struct model_step *step,
		      const struct model_register *reg)
{
	for (size_t i = 0; i < step->frame_count; i++)
		if (step->frame[i].return_register == reg->name)
			return "return address";
	return reg->role;
}

const char *show_label(const struct model_slot *slot, size_t count)
{
	struct model_slot row = model_row_summary(slot, count);

	return phrase("%s%s%s%s", model_is_stale(&row) ? "stale: " : "",
		      row.label, *row.meaning ? " -> " : "", row.meaning);
}

const char *show_value(const struct model_slot *slot, size_t count)
{
	return count == 1 ? phrase_address(slot->value) :
			    phrase("(%zu bytes)", count * MODEL_WORD);
}

const char *show_pointers(const struct model_step *step, uint64_t address)
{
	const char *names = "";

	for (size_t i = 0; i < COUNT_OF(step->pointer); i++)
		if (step->pointer[i] && step->pointer[i]->value == address)
			names = phrase("%s%s%s", names, *names ? " " : "",
				       step->pointer[i]->name);
	return names;
}

const char *show_clean(const char *text)
{
	char *copy = text_format("%s", text);

	for (char *tab = copy; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	text = phrase_printable(phrase_utf8(copy));
	free(copy);
	return text;
}

/* Adds the slots from `index` on that lie in the frame. Returns the next. */
static size_t add_slots(show_row_list *rows, const struct model_step *step,
			size_t index, int frame, uint64_t above)
{
	const struct model_frame *in =
		frame == MODEL_NONE ? NULL : &step->frame[frame];

	for (size_t first = index, count;
	     index < step->slot_count && step->slot[index].frame == frame &&
	     step->slot[index].address >= above;
	     index += count) {
		const struct model_slot *slot = &step->slot[index];
		uint64_t end = slot->address + MODEL_WORD;

		count = model_row(step, index);
		if (index > first && slot[-1].address != end)
			*array_add(rows) =
				(struct show_row){ SHOW_GAP, frame, slot,
						   slot[-1].address - end };
		if (in && in->save_area && end == in->low + in->save_area)
			*array_add(rows) = (struct show_row){ SHOW_SAVE_AREA,
							      frame, slot,
							      in->save_area };
		*array_add(rows) =
			(struct show_row){ SHOW_SLOTS, frame, slot, count };
	}
	return index;
}

show_row_list show_rows(const struct model_step *step)
{
	show_row_list list = { 0 };
	size_t index = add_slots(&list, step, 0, MODEL_NONE, step->sp);

	for (int frame = (int)step->frame_count - 1; frame >= 0; frame--) {
		*array_add(&list) =
			(struct show_row){ .kind = SHOW_FRAME, .frame = frame };
		index = add_slots(&list, step, index, frame, 0);
	}
	if (index < step->slot_count) {
		*array_add(&list) = (struct show_row){ .kind = SHOW_BELOW_SP,
						       .frame = MODEL_NONE };
		add_slots(&list, step, index, MODEL_NONE, 0);
	}
	return list;
}

int64_t show_offset(const struct model_step *step, const struct show_row *row)
{
	uint64_t low = row->frame == MODEL_NONE ? step->sp :
						  step->frame[row->frame].low;

	return (int64_t)(row->slot[row->count - 1].address - low);
}
