/*
 * Labels the stack's words from the firmware's notes of who wrote each, and as
 * what. names.c then adds what DWARF knows.
 */
#include "base/phrase.h"
#include "commands/explain/state.h"

#define RECORD_SIZE 16

static struct model_slot *all_slots(const struct model_state *state)
{
	return (void *)state->slots.bytes;
}

static size_t slot_count(const struct model_state *state)
{
	return state->slots.size / sizeof(struct model_slot);
}

static uint64_t field_of(const struct model_state *state, size_t frame,
			 enum explain_frame_field field)
{
	return recording_frame(state->recording, frame)[field];
}

static bool is_save_of(const struct recorded_word *word, unsigned int reg)
{
	return word->flags & EXPLAIN_SAVED &&
	       EXPLAIN_REGISTER(word->flags) == reg;
}

uint64_t slots_record(struct model_state *state, size_t frame)
{
	uint64_t fp = field_of(state, frame, EXPLAIN_FRAME_FP);

	/* GCC's leaves may keep a record of one word. */
	for (uint64_t at = fp - RECORD_SIZE; fp && at < fp; at += MODEL_WORD) {
		const struct recorded_word *word =
			recording_word(state->recording, at);

		if (is_save_of(word, state->convention->fp) &&
		    word->owner == field_of(state, frame, EXPLAIN_FRAME_OWNER))
			return at;
	}
	return 0;
}

bool slots_is_linked(struct model_state *state, size_t index)
{
	const struct convention *convention = state->convention;
	const struct model_frame *frame = &state->frame[index];
	const struct model_slot *link;

	if (!convention->save_area)
		return slots_record(state, index) &&
		       (index || state->recording->reg[convention->fp] ==
					 field_of(state, 0, EXPLAIN_FRAME_FP));
	link = slots_find(state, frame->low);
	return link && link->live && link->kind == MODEL_SLOT_LINK &&
	       link->owner == (int)index;
}

/* A saved s0 is a link if this function or its caller uses s0 as one. */
static bool is_saved_fp(struct model_state *state,
			const struct model_slot *slot)
{
	size_t owner = (size_t)slot->owner, caller = owner + 1;

	if (state->convention->save_area)
		return false;
	if (slots_record(state, owner) == slot->address)
		return true;
	if (caller == state->step.frame_count)
		return false;
	return slot->value == field_of(state, caller, EXPLAIN_FRAME_FP) &&
	       slots_record(state, caller);
}

const char *slots_locate(const struct model_state *state, uint64_t address)
{
	for (size_t i = 0; i < state->step.frame_count; i++)
		if (address >= state->frame[i].low &&
		    address < state->frame[i].high)
			return phrase("in the frame of %s",
				      state->frame[i].function);
	return "";
}

/* The frame that a saved fp or a backchain leads to. */
static void describe_link(struct model_state *state, struct model_slot *slot)
{
	slot->kind = MODEL_SLOT_LINK;
	slot->is_link = slot->value != 0;
	if (!slot->value)
		slot->meaning = "the end of the chain";
	for (size_t i = (size_t)slot->owner + 1;
	     i < state->step.frame_count && !*slot->meaning; i++)
		if (state->convention->save_area ?
			    slot->value == state->frame[i].low &&
				    state->frame[i].high > slot->value :
			    slot->value == field_of(state, i, EXPLAIN_FRAME_FP))
			slot->meaning = phrase("the frame of %s",
					       state->frame[i].function);
}

static const char *return_place(struct model_state *state, uint64_t address)
{
	const struct code_info *code = model_code(
		state, address, symbols_is_return(state->symbols, 0, address));

	return code->in_code ? code->place : "";
}

static void label_saved(struct model_state *state, struct model_slot *slot,
			const struct recorded_word *word)
{
	const struct convention *convention = state->convention;
	unsigned int reg = EXPLAIN_REGISTER(word->flags);
	const char *name = convention->register_name[reg] ?: "register";

	if (word->flags & EXPLAIN_HOMED) {
		slot->kind = MODEL_SLOT_ARGUMENT;
		slot->label = phrase("argument from %s", name);
	} else if (reg == convention->link) {
		slot->kind = MODEL_SLOT_RETURN_ADDRESS;
		slot->label = "return address";
		slot->meaning = return_place(state, slot->value);
	} else if (reg == convention->fp && is_saved_fp(state, slot)) {
		slot->label = phrase("saved fp (%s)", name);
		describe_link(state, slot);
	} else {
		slot->kind = MODEL_SLOT_SAVED_REGISTER;
		slot->label = phrase("saved %s", name);
		/* s390x's r6 is also the last argument register. */
		if (convention->save_area &&
		    recording_word(state->recording, slot->address - MODEL_WORD)
				    ->flags &
			    EXPLAIN_HOMED)
			slot->meaning = "also an argument";
	}
	if (slot->owner != slot->frame)
		slot->label = phrase("%s of %s", slot->label,
				     state->frame[slot->owner].function);
	if (word->flags & EXPLAIN_RESTORED)
		slot->label = phrase("%s, restored", slot->label);
}

static void label_stale(struct model_state *state, struct model_slot *slot,
			const struct recorded_word *word)
{
	const struct convention *convention = state->convention;
	const char *writer = model_code(state, word->writer, false)->function;
	bool is_intact = !(word->flags & EXPLAIN_OVERWRITTEN);

	slot->live = false;
	slot->owner = MODEL_NONE;
	slot->kind = MODEL_SLOT_OTHER;
	if (word->flags & EXPLAIN_UNREADABLE) {
		slot->kind = MODEL_SLOT_UNWRITTEN;
		slot->label = "not mapped";
	} else if (!word->owner) {
		slot->kind = MODEL_SLOT_UNWRITTEN;
		slot->label = "unused";
	} else if (is_intact && is_save_of(word, convention->link)) {
		slot->kind = MODEL_SLOT_RETURN_ADDRESS;
		slot->label = phrase("return address of %s", writer);
		slot->meaning = return_place(state, slot->value);
	} else if (is_intact && word->flags & EXPLAIN_BACKCHAIN) {
		slot->kind = MODEL_SLOT_LINK;
		slot->label = phrase("backchain of %s", writer);
	} else if (is_intact && !convention->save_area &&
		   is_save_of(word, convention->fp)) {
		slot->kind = MODEL_SLOT_SAVED_REGISTER;
		slot->label = phrase("saved %s of %s",
				     convention->register_name[convention->fp],
				     writer);
	} else {
		slot->label = phrase("left by %s", writer);
	}
}

/* The supervisor wrote it all, in Linux's layout. */
static void label_signal(struct model_state *state, struct model_slot *slot)
{
	const struct convention *convention = state->convention;
	const struct signal_layout *layout =
		state_signal_layout(state, (size_t)slot->frame);
	uint64_t offset = slot->address - state->frame[slot->frame].low;
	uint64_t reg = (offset - layout->registers) / MODEL_WORD;

	slot->kind = MODEL_SLOT_SIGNAL;
	slot->owner = slot->frame;
	slot->label = "signal frame";
	if (offset == layout->pc) {
		slot->kind = MODEL_SLOT_RETURN_ADDRESS;
		slot->label = "interrupted pc";
		slot->meaning = model_code(state, slot->value, false)->place;
	} else if (reg == convention->link || reg == convention->sp ||
		   reg == convention->fp) {
		slot->label = phrase("interrupted %s",
				     convention->register_name[reg]);
	} else if (reg < convention->general_registers) {
		slot->label = "interrupted registers";
	} else if (!offset && convention->save_area) {
		slot->label = "backchain";
		describe_link(state, slot);
	}
}

/*
 * The frame that wrote a word, if it is this one or a callee that may use the
 * word. With -mpacked-stack, that can be several calls further in.
 */
static int find_owner(const struct model_state *state, int frame,
		      uint64_t address, const struct recorded_word *word)
{
	for (int i = frame; i >= 0 && word->owner; i--) {
		if (address >= state->frame[i].high +
				       state->convention->save_area &&
		    state->frame[i].kind != MODEL_FRAME_MILLICODE)
			break;
		if (field_of(state, (size_t)i, EXPLAIN_FRAME_OWNER) ==
		    word->owner)
			return i;
	}
	return MODEL_NONE;
}

/* _start ends the backchain with a plain zero. */
static bool is_last_backchain(const struct model_state *state,
			      const struct model_slot *slot)
{
	const struct model_frame *frame = &state->frame[slot->frame];

	return frame->save_area && slot->address == frame->low &&
	       !slot->value && slot->owner == slot->frame;
}

static void label_in_frame(struct model_state *state, struct model_slot *slot,
			   const struct recorded_word *word)
{
	const struct model_frame *frame = &state->frame[slot->frame];
	uint64_t offset = slot->address - frame->low;
	bool in_save_area = offset < frame->save_area;
	bool has_role = word->flags &
			(EXPLAIN_SAVED | EXPLAIN_HOMED | EXPLAIN_BACKCHAIN);

	slot->owner = find_owner(state, slot->frame, slot->address, word);
	/* After skipped steps, a word has no writer. No caller can be this one's. */
	if (!word->owner && (size_t)slot->frame + 1 == state->step.depth)
		slot->owner = slot->frame;
	slot->live = true;
	if (frame->kind == MODEL_FRAME_SIGNAL && (!in_save_area || !offset)) {
		label_signal(state, slot);
	} else if (!(word->flags & EXPLAIN_WRITTEN) ||
		   (slot->owner == MODEL_NONE &&
		    word->flags & EXPLAIN_PRIVATE)) {
		/* A callee may set a local, but what it saved is now stale. */
		label_stale(state, slot, word);
	} else if (word->flags & EXPLAIN_BACKCHAIN ||
		   is_last_backchain(state, slot)) {
		slot->label =
			slot->owner == slot->frame ?
				"backchain" :
				phrase("backchain of %s",
				       state->frame[slot->owner].function);
		describe_link(state, slot);
	} else if (has_role) {
		label_saved(state, slot, word);
	} else if (in_save_area && slot->owner == slot->frame && !slot->value) {
		/* It has only cleared its callees' save area. */
		*slot = (struct model_slot){ .address = slot->address,
					     .label = "unused",
					     .meaning = "",
					     .frame = slot->frame,
					     .owner = MODEL_NONE };
	} else {
		slot->kind = MODEL_SLOT_OTHER;
		slot->label = "unnamed data";
		if (slot->owner == MODEL_NONE)
			slot->owner = slot->frame;
	}
	if (slot->live && word->flags & EXPLAIN_OVERWRITTEN)
		slot->label = phrase(
			"%s, OVERWRITTEN by %s", slot->label,
			model_code(state, word->writer, false)->function);
}

static struct model_slot make_slot(struct model_state *state, uint64_t address,
				   int frame)
{
	const struct recorded_word *word =
		recording_word(state->recording, address);
	struct model_slot slot = {
		.address = address,
		.value = word->value,
		.meaning = "",
		.frame = frame,
		.changed = word->changed_at == state->recording->played,
	};

	if (frame != MODEL_NONE) {
		label_in_frame(state, &slot, word);
		return slot;
	}
	/* A coroutine's first function saves above its own frame. */
	slot.owner = find_owner(state, (int)state->step.frame_count - 1,
				address, word);
	slot.live = slot.owner != MODEL_NONE && word->flags & EXPLAIN_SAVED &&
		    address - state->frame[slot.owner].high <
			    state->convention->save_area;
	if (slot.live)
		label_saved(state, &slot, word);
	else
		label_stale(state, &slot, word);
	return slot;
}

static void add_slot(struct model_state *state, const struct model_slot *slot)
{
	struct recorded_word *word =
		recording_word(state->recording, slot->address);

	word->slot = slot_count(state);
	word->shown_at = state->recording->played;
	buffer_add(&state->slots, slot, sizeof(*slot));
}

static void add_span(struct model_state *state, uint64_t low, uint64_t high,
		     int frame)
{
	low -= low % MODEL_WORD;
	for (uint64_t count = (high - low) / MODEL_WORD; count--;) {
		struct model_slot slot =
			make_slot(state, low + count * MODEL_WORD, frame);

		if (frame != MODEL_NONE || slot.live || low < state->step.sp)
			add_slot(state, &slot);
	}
}

void slots_list(struct model_state *state)
{
	size_t count = state->step.frame_count;
	uint64_t sp = state->step.sp, top;

	state->slots.size = 0;
	if (count) {
		top = state->frame[count - 1].high;
		add_span(state, top, top + state->convention->save_area,
			 MODEL_NONE);
	}
	for (int i = (int)count - 1; i >= 0; i--) {
		uint64_t low = state->frame[i].low, high = state->frame[i].high;

		if (high - low > 2 * EXPLAIN_FRAME_END) {
			add_span(state, high - EXPLAIN_FRAME_END, high, i);
			high = low + EXPLAIN_FRAME_END;
		}
		add_span(state, low, high, i);
	}
	if (count && sp >= EXPLAIN_BELOW_SP)
		add_span(state, sp - EXPLAIN_BELOW_SP, sp, MODEL_NONE);
	state->step.slot = all_slots(state);
	state->step.slot_count = slot_count(state);
}

struct model_slot *slots_find(struct model_state *state, uint64_t address)
{
	const struct recorded_word *word =
		recording_word(state->recording, address);

	return word->shown_at == state->recording->played ?
		       &all_slots(state)[word->slot] :
		       NULL;
}

const struct model_slot *slots_describe(struct model_state *state,
					uint64_t address,
					struct model_slot *spare)
{
	const struct model_slot *slot = slots_find(state, address);
	int frame = MODEL_NONE;

	if (slot)
		return slot;
	for (size_t i = 0; i < state->step.frame_count; i++)
		if (address >= state->frame[i].low &&
		    address < state->frame[i].high)
			frame = (int)i;
	*spare = make_slot(state, address - address % MODEL_WORD, frame);
	return spare;
}
