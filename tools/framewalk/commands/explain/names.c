/* Gives slots and registers the names of the variables that are in them. */
#include "base/phrase.h"
#include "commands/explain/state.h"
#include "commands/explain/types.h"

/* With fewer parameters, all of them fit in the registers of either ISA. */
#define MANY_PARAMETERS 5

#define MOST_ARGUMENTS 4 /* that are listed for a frame */

struct naming {
	struct model_state *state;
	size_t frame;
	uint8_t *named; /* for each slot, the bytes that have a name */
};

static uint8_t byte_of(const struct model_state *state, uint64_t value,
		       uint64_t index)
{
	if (state->convention->big_endian)
		index = MODEL_WORD - 1 - index;
	return (uint8_t)(value >> 8 * index);
}

static struct excerpt excerpt_of(const struct model_state *state,
				 uint64_t value, uint64_t first, uint64_t size,
				 uint64_t offset)
{
	struct excerpt excerpt = { .offset = offset,
				   .size = (uint8_t)size,
				   .set = EXPLAIN_WRITTEN,
				   .big_endian =
					   state->convention->big_endian };

	for (uint64_t i = 0; i < size; i++)
		excerpt.byte[i] = byte_of(state, value, first + i);
	return excerpt;
}

/* `word` holds the part of the argument that `text` describes. */
static void name_argument(struct model_frame *frame,
			  const struct placed *placed, const char *text,
			  uint64_t word)
{
	if (!placed->is_parameter || placed->is_nested ||
	    frame->argument_count > MOST_ARGUMENTS)
		return;
	if (types_is_address(placed->type))
		text = phrase("%s = 0x%" PRIx64, placed->name, word);
	frame->arguments = phrase(
		"%s%s%s", frame->arguments, *frame->arguments ? ", " : "",
		frame->argument_count < MOST_ARGUMENTS ? text : "...");
	frame->argument_count++;
}

static void name_register(struct model_state *state,
			  const struct placed *placed)
{
	const struct convention *convention = state->convention;
	unsigned int number = (unsigned int)placed->reg;
	struct model_register *reg;
	struct excerpt excerpt;
	const char *text;

	if (placed->size > MODEL_WORD || number < convention->first_register)
		return;
	reg = state_register(state, number);
	/* A short integer is at the low end, and s390x's float at the high. */
	excerpt = excerpt_of(
		state, reg->value,
		convention->big_endian &&
				number < convention->general_registers ?
			MODEL_WORD - placed->size :
			0,
		placed->size, placed->offset);
	text = types_describe(placed->name, placed->type, &excerpt);
	reg->meaning = *reg->meaning ? phrase("%s, %s", reg->meaning, text) :
				       text;
	reg->relevant = true;
	name_argument(state->frame, placed, text, reg->value);
}

/* Labels an unnamed word, such as alloca's, by the pointer to it. */
static void follow_pointer(struct model_state *state, struct model_slot *slot,
			   const char *name)
{
	struct model_slot *target = slots_find(state, slot->value);

	slot->meaning = slots_locate(state, slot->value);
	if (target && target->live && target->kind == MODEL_SLOT_OTHER)
		target->label = phrase("what %s points to", name);
}

static bool may_be_named(const struct model_slot *slot)
{
	return slot->frame != MODEL_NONE &&
	       (!slot->live || slot->kind == MODEL_SLOT_OTHER ||
		slot->kind == MODEL_SLOT_ARGUMENT ||
		slot->kind == MODEL_SLOT_LOCAL);
}

static void name_slot(struct naming *naming, const struct placed *placed,
		      struct model_slot *slot, bool is_passed)
{
	struct model_state *state = naming->state;
	uint8_t *named = &naming->named[slot - state->step.slot];
	uint64_t low = placed->address > slot->address ? placed->address :
							 slot->address;
	uint64_t first = low - slot->address;
	uint64_t rest = placed->size - (low - placed->address);
	uint64_t size = rest < MODEL_WORD - first ? rest : MODEL_WORD - first;
	uint8_t bytes = (uint8_t)(((1u << size) - 1) << first);
	uint64_t flags = recording_word(state->recording, low)->flags;
	struct excerpt excerpt =
		excerpt_of(state, slot->value, first, size,
			   placed->offset + low - placed->address);
	Dwarf_Die type = placed->type;
	bool is_set = (slot->live || slot->kind == MODEL_SLOT_UNWRITTEN) &&
		      flags & EXPLAIN_WRITTEN;
	const char *text;

	if (!may_be_named(slot) || *named & bytes || (is_passed && !is_set))
		return;
	excerpt.set = is_set ? (uint8_t)((flags & bytes) >> first) : 0;
	text = types_describe(placed->name, type, &excerpt);
	if (is_set && (flags & bytes) == bytes)
		name_argument(&state->frame[naming->frame], placed, text,
			      slot->value);
	if (*named)
		slot->label = *named < bytes ?
				      phrase("%s, %s", slot->label, text) :
				      phrase("%s, %s", text, slot->label);
	else if (is_passed)
		slot->label = phrase("argument of %s: %s",
				     state->frame[naming->frame].function,
				     text);
	else
		slot->label = text;
	*named |= bytes;
	slot->kind = is_passed ? MODEL_SLOT_ARGUMENT : MODEL_SLOT_LOCAL;
	slot->owner = (int)naming->frame;
	slot->live = is_set;
	slot->meaning = "";
	if (is_set && types_is_address(type))
		follow_pointer(state, slot, placed->name);
}

/* Only a parameter can lie outside its function's own part of the stack. */
static void name_memory(struct naming *naming, const struct placed *placed)
{
	struct model_state *state = naming->state;
	const struct model_frame *frame = &state->frame[naming->frame];
	uint64_t cfa = frame->high + state->convention->save_area;
	uint64_t end = placed->address + placed->size;
	bool is_passed = placed->address >= cfa;

	if (placed->address < frame->low || end < placed->address ||
	    placed->size > EXPLAIN_LARGEST_FRAME ||
	    (is_passed ? !placed->is_parameter : end > cfa))
		return;
	for (uint64_t at = placed->address - placed->address % MODEL_WORD;
	     at < end; at += MODEL_WORD) {
		struct model_slot *slot;

		/* The middle of a very large frame is not drawn. */
		if (at >= frame->low + EXPLAIN_FRAME_END &&
		    at + EXPLAIN_FRAME_END < frame->high)
			at = frame->high - EXPLAIN_FRAME_END;
		slot = at < end ? slots_find(state, at) : NULL;
		if (slot)
			name_slot(naming, placed, slot, is_passed);
	}
}

static void take_variable(void *context, const struct placed *placed)
{
	struct naming *naming = context;

	if (placed->reg < 0)
		name_memory(naming, placed);
	else if (!naming->frame)
		name_register(naming->state, placed);
}

/* DWARF does not place variadic arguments, nor those that a callee copies. */
static void mark_arguments(struct model_state *state, size_t callee,
			   const struct scope *scope)
{
	const struct model_frame *frame = &state->frame[callee];
	uint64_t marks = EXPLAIN_FETCHED;

	if (!scope->known || scope->variadic ||
	    scope->parameter_count >= MANY_PARAMETERS)
		marks |= EXPLAIN_OUTGOING;
	for (uint64_t at = frame->high + state->convention->save_area;;
	     at += MODEL_WORD) {
		struct model_slot *slot = slots_find(state, at);
		uint64_t flags = recording_word(state->recording, at)->flags;

		if (!slot || !slot->live || slot->frame != (int)callee + 1)
			return;
		if (!(flags & marks) || (slot->kind != MODEL_SLOT_OTHER &&
					 (slot->kind != MODEL_SLOT_ARGUMENT ||
					  slot->owner == (int)callee)))
			continue;
		slot->kind = MODEL_SLOT_ARGUMENT;
		slot->owner = (int)callee;
		slot->label = phrase("stack argument of %s", frame->function);
	}
}

/* Callers go first, so that a word keeps the name that its own frame gives. */
void names_apply(struct model_state *state)
{
	const struct model_step *step = &state->step;
	struct naming naming = {
		.state = state,
		.named = zeroed(step->slot_count, 1),
	};

	for (naming.frame = step->frame_count; naming.frame--;) {
		const struct model_frame *frame = &state->frame[naming.frame];
		const struct code_info *code = model_code(
			state, frame->pc, state_is_return(state, naming.frame));
		bool is_innermost = !naming.frame;
		struct activation activation = {
			.convention = state->convention,
			.recording = state->recording,
			.field =
				recording_frame(state->recording, naming.frame),
			.sp = frame->low,
			.reg = is_innermost ? state->recording->reg : NULL,
			.in_prologue = is_innermost &&
				       text_equal(step->position, "prologue"),
		};

		if (frame->kind != MODEL_FRAME_CALL)
			continue;
		variables_place(&code->scope, &activation, take_variable,
				&naming);
		mark_arguments(state, naming.frame, &code->scope);
	}
	free(naming.named);
}
