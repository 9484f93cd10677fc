/* A step as JSON. docs/reference/json.md lists the keys. */
#include "base/phrase.h"
#include "commands/explain/show.h"

/* An empty text is left out. */
static void set_text(json_t *object, const char *key, const char *text)
{
	emit_text(object, key, *text ? text : NULL);
}

static void set_source(json_t *object, const struct source_line *source)
{
	if (!source->file)
		return;
	set_text(object, "file", source->file);
	emit_number(object, "line", (uint64_t)source->line);
}

static void add_register(json_t *step, const struct model_register *reg)
{
	json_t *object = emit_element(step, "registers");

	set_text(object, "name", reg->name);
	emit_address(object, "value", reg->value);
	set_text(object, "role", reg->role);
	set_text(object, "meaning", reg->meaning);
}

static void add_frame(json_t *step, const struct model_frame *frame)
{
	static const char *const kinds[] = {
		[MODEL_FRAME_CALL] = "call",
		[MODEL_FRAME_MILLICODE] = "millicode",
		[MODEL_FRAME_SIGNAL] = "signal",
	};
	json_t *object = emit_element(step, "frames");

	json_array_append_new(emit_array(step, "truth"),
			      emit_string(phrase_address(frame->pc)));
	set_text(object, "kind", kinds[frame->kind]);
	emit_address(object, "pc", frame->pc);
	set_text(object, "function", frame->function);
	set_text(object, "place", frame->place);
	set_text(object, "module", frame->module);
	set_source(object, &frame->source);
	emit_address(object, "low", frame->low);
	emit_address(object, "high", frame->high);
	emit_number(object, "save_area", frame->save_area);
}

static void add_slot(json_t *step, const struct model_slot *slot)
{
	json_t *object = emit_element(step, "slots");

	emit_address(object, "address", slot->address);
	emit_address(object, "value", slot->value);
	set_text(object, "kind", model_slot_kind_name(slot->kind));
	set_text(object, "label", slot->label);
	set_text(object, "meaning", slot->meaning);
	emit_bool(object, "live", slot->live);
	emit_if_true(object, "changed", slot->changed);
	if (slot->frame != MODEL_NONE)
		emit_number(object, "frame", (uint64_t)slot->frame);
	if (slot->owner != MODEL_NONE)
		emit_number(object, "owner", (uint64_t)slot->owner);
}

static void add_read(json_t *walk, const struct model_read *read)
{
	json_t *object = emit_element(walk, "reads");

	if (*read->name)
		set_text(object, "register", read->name);
	else
		emit_address(object, "address", read->address);
	if (read->is_word)
		emit_address(object, "value", read->value);
	emit_if_true(object, "failed", read->failed);
	set_text(object, "label", read->label);
	if (read->entry)
		emit_number(object, "entry", read->entry);
}

static void add_walk(json_t *step, const struct model_walk *walk)
{
	json_t *object = emit_element(step, "walkers");
	json_t *chain, *names, *frames;

	set_text(object, "name", walk->walker);
	set_text(object, "verdict", walk->verdict);
	set_text(object, "stop", walk->stop);
	set_text(object, "why", walk->why);
	chain = emit_array(object, "chain");
	names = emit_array(object, "chain_names");
	for (size_t i = 0; i < walk->chain_count; i++) {
		json_array_append_new(chain, emit_string(phrase_address(
						     walk->chain[i].address)));
		json_array_append_new(names, emit_string(walk->chain[i].place));
	}
	frames = emit_array(object, "chain_frames");
	for (size_t i = 0; i < walk->pair_count; i++)
		if (walk->pair[i].entry != MODEL_NONE)
			json_array_append_new(
				frames,
				walk->pair[i].frame == MODEL_NONE ?
					json_null() :
					json_integer(walk->pair[i].frame));
	emit_array(object, "reads");
	for (size_t i = 0; i < walk->read_count; i++)
		add_read(object, &walk->read[i]);
	if (walk->reads_omitted)
		emit_number(object, "reads_omitted", walk->reads_omitted);
}

void show_json(json_t *object, const struct model_step *step)
{
	static const char *const lists[] = { "registers", "truth", "frames",
					     "slots", "walkers" };

	emit_number(object, "step", step->number);
	emit_address(object, "pc", step->pc);
	set_text(object, "place", step->reg[0].meaning);
	set_text(object, "module",
		 symbols_module_name(step->symbols, step->pc));
	emit_number(object, "thread", step->thread ?: 1);
	set_text(object, "instruction", step->instruction);
	set_source(object, &step->source);
	set_text(object, "source_text", step->source_text);
	set_text(object, "inlined", step->inlined);
	set_text(object, "position", step->position);
	emit_if_true(object, "unjudged", !step->judged);
	emit_number(object, "depth", step->depth);

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		emit_array(object, lists[i]);
	for (size_t i = 0; i < step->reg_count; i++)
		add_register(object, &step->reg[i]);
	for (size_t i = 0; i < step->frame_count; i++)
		add_frame(object, &step->frame[i]);
	for (size_t i = 0; i < step->slot_count; i++)
		add_slot(object, &step->slot[i]);
	for (size_t i = 0; i < step->walk_count; i++)
		add_walk(object, &step->walk[i]);
}
