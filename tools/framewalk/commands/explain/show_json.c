/* A step as JSON. docs/explain.md lists the keys. */
#include "commands/explain/show.h"

/* An empty text is left out. */
static void set_text(json_t *object, const char *key, const char *text)
{
	if (*text)
		json_object_set_new(object, key, result_text(text));
}

static void set_address(json_t *object, const char *key, uint64_t address)
{
	json_object_set_new(object, key, result_address(address));
}

static void set_number(json_t *object, const char *key, uint64_t number)
{
	json_object_set_new(object, key, json_integer((json_int_t)number));
}

static void set_source(json_t *object, const struct source_line *source)
{
	if (!source->file)
		return;
	set_text(object, "file", source->file);
	set_number(object, "line", (uint64_t)source->line);
}

static void add_register(json_t *step, const struct model_register *reg)
{
	json_t *object = result_append(step, "registers");

	set_text(object, "name", reg->name);
	set_address(object, "value", reg->value);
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
	json_t *object = result_append(step, "frames");

	json_array_append_new(result_array(step, "truth"),
			      result_address(frame->pc));
	set_text(object, "kind", kinds[frame->kind]);
	set_address(object, "pc", frame->pc);
	set_text(object, "function", frame->function);
	set_text(object, "place", frame->place);
	set_source(object, &frame->source);
	set_address(object, "low", frame->low);
	set_address(object, "high", frame->high);
	set_number(object, "save_area", frame->save_area);
}

static void add_slot(json_t *step, const struct model_slot *slot)
{
	json_t *object = result_append(step, "slots");

	set_address(object, "address", slot->address);
	set_address(object, "value", slot->value);
	set_text(object, "kind", model_slot_kind_name(slot->kind));
	set_text(object, "label", slot->label);
	set_text(object, "meaning", slot->meaning);
	json_object_set_new(object, "live", json_boolean(slot->live));
	if (slot->changed)
		json_object_set_new(object, "changed", json_true());
	if (slot->frame != MODEL_NONE)
		set_number(object, "frame", (uint64_t)slot->frame);
	if (slot->owner != MODEL_NONE)
		set_number(object, "owner", (uint64_t)slot->owner);
}

static void add_read(json_t *walk, const struct model_read *read)
{
	json_t *object = result_append(walk, "reads");

	if (*read->name)
		set_text(object, "register", read->name);
	else
		set_address(object, "address", read->address);
	if (read->is_word)
		set_address(object, "value", read->value);
	if (read->failed)
		json_object_set_new(object, "failed", json_true());
	set_text(object, "label", read->label);
}

static void add_walk(json_t *step, const struct model_walk *walk)
{
	json_t *object = result_append(step, "walkers");
	json_t *chain, *names;

	set_text(object, "name", walk->walker);
	set_text(object, "verdict", walk->verdict);
	set_text(object, "stop", walk->stop);
	set_text(object, "why", walk->why);
	chain = result_array(object, "chain");
	names = result_array(object, "chain_names");
	for (size_t i = 0; i < walk->chain_count; i++) {
		json_array_append_new(chain,
				      result_address(walk->chain[i].address));
		json_array_append_new(names, result_text(walk->chain[i].place));
	}
	result_array(object, "reads");
	for (size_t i = 0; i < walk->read_count; i++)
		add_read(object, &walk->read[i]);
	if (walk->reads_omitted)
		set_number(object, "reads_omitted", walk->reads_omitted);
}

void show_json(json_t *object, const struct model_step *step)
{
	static const char *const lists[] = { "registers", "truth", "frames",
					     "slots", "walkers" };

	set_number(object, "step", step->number);
	set_address(object, "pc", step->pc);
	set_text(object, "place", step->reg[0].meaning);
	set_text(object, "instruction", step->instruction);
	set_source(object, &step->source);
	set_text(object, "source_text", step->source_text);
	set_text(object, "inlined", step->inlined);
	set_text(object, "position", step->position);
	if (!step->judged)
		json_object_set_new(object, "unjudged", json_true());
	set_number(object, "depth", step->depth);

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		result_array(object, lists[i]);
	for (size_t i = 0; i < step->reg_count; i++)
		add_register(object, &step->reg[i]);
	for (size_t i = 0; i < step->frame_count; i++)
		add_frame(object, &step->frame[i]);
	for (size_t i = 0; i < step->slot_count; i++)
		add_slot(object, &step->slot[i]);
	for (size_t i = 0; i < step->walk_count; i++)
		add_walk(object, &step->walk[i]);
}
