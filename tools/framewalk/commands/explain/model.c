/* Builds a step's model: here its frames and registers. */
#include <ctype.h>

#include "base/phrase.h"
#include "commands/explain/state.h"

struct model_extent model_extent(const struct symbols *symbols, uint64_t pc)
{
	const struct loaded_module *module = symbols_module(symbols, pc);
	const struct code_symbol *function = symbols_function(symbols, pc);
	uint64_t bias = module ? module->bias : 0;

	if (!function || !module)
		return (struct model_extent){ pc, pc + 1, bias, false };
	return (struct model_extent){
		.start = bias + function->start,
		.end = bias + function->end < module->end ?
			       bias + function->end :
			       module->end,
		.origin = symbols_place(symbols, pc, false).function ?
				  bias + function->start :
				  bias,
		.is_function = true,
	};
}

static void want_function(const struct symbols *symbols, uint64_t pc)
{
	struct model_extent extent = model_extent(symbols, pc);

	for (pc = extent.start; pc < extent.end; pc += MODEL_CODE_ALIGNMENT)
		disassembly_want(symbols, pc);
}

void model_open(struct model *model, const struct program *program,
		struct recording *recording)
{
	struct model_state *state = resize(NULL, 1, sizeof(*state));

	*state = (struct model_state){
		.convention = convention_of(program->isa),
		.recording = recording,
		.walk = zeroed(recording->walkers.count, sizeof(*state->walk)),
	};
	for (size_t i = 0; i < recording->step_count; i++) {
		const struct recorded_step *step = &recording->step[i];

		if (!disassembly_is_wanted(step->symbols, step->pc))
			want_function(step->symbols, step->pc);
	}
	*model = (struct model){
		.program = program,
		.flags = "",
		.fault = "",
		.walkers = recording->walkers,
		.step_count = recording->step_count,
		.end = recording->step_count,
		.focus = recording->focus,
		.state = state,
	};
}

static struct code_info *new_code(const struct symbols *symbols,
				  uint64_t address, bool is_return)
{
	struct code_info *code = resize(NULL, 1, sizeof(*code));
	struct place place = symbols_place(symbols, address, is_return);
	struct words inlined = { 0 };

	symbols_inlined(symbols, address, is_return, &inlined);
	*code = (struct code_info){
		.function = symbols_name(symbols, address, is_return),
		.place = symbols_describe(symbols, address, is_return),
		.offset = place.offset,
		.in_code = place.function ||
			   (place.module && place.module->object->is_dynamic),
		.module = place.module ? place.module->name : SYMBOLS_NO_MODULE,
		.source = symbols_line(symbols, address, is_return),
		.inlined = inlined.count ? inlined.word[inlined.count - 1] : "",
	};
	free(inlined.word);
	variables_find(&code->scope, symbols, address - is_return);
	return code;
}

const struct code_info *model_code(struct model_state *state, uint64_t address,
				   bool is_return)
{
	uint64_t key[] = { address, is_return, (uintptr_t)state->symbols };
	uint64_t *known = intern_value(&state->code_infos, key, sizeof(key));

	if (!*known)
		*known =
			(uintptr_t)new_code(state->symbols, address, is_return);
	return (const struct code_info *)(uintptr_t)*known;
}

static void make_frames(struct model_state *state)
{
	static const enum model_frame_kind kinds[] = {
		[EXPLAIN_CALL] = MODEL_FRAME_CALL,
		[EXPLAIN_MILLICODE] = MODEL_FRAME_MILLICODE,
		[EXPLAIN_SIGNAL] = MODEL_FRAME_SIGNAL,
	};
	size_t count = recording_frame_count(state->recording);
	uint64_t low = state->step.sp, save_area = state->convention->save_area;

	state->frame = resize(state->frame, count + 1, sizeof(*state->frame));
	for (size_t i = 0; i < count; i++) {
		const uint64_t *field = recording_frame(state->recording, i);
		struct model_frame *frame = &state->frame[i];
		const struct code_info *code;

		frame->kind =
			kinds[field[EXPLAIN_FRAME_KIND] % COUNT_OF(kinds)];
		code = model_code(state, field[EXPLAIN_FRAME_PC],
				  state_is_return(state, i));
		*frame = (struct model_frame){
			.kind = frame->kind,
			.pc = field[EXPLAIN_FRAME_PC],
			.function = code->function,
			.place = code->place,
			.module = code->module,
			.source = code->source,
			.call = field[EXPLAIN_FRAME_OWNER],
			.arguments = "",
			.return_register = "",
			.low = low,
			.high = low,
		};
		if (frame->kind == MODEL_FRAME_MILLICODE)
			continue;
		low = field[EXPLAIN_FRAME_ENTRY_SP];
		/* The caller may be on another stack. */
		if (explain_is_extent(frame->low, low))
			frame->high = low;
		else if (frame->kind == MODEL_FRAME_SIGNAL)
			frame->high += state_signal_layout(state, i)->size;
		else
			frame->high += EXPLAIN_FRAME_END;
		frame->save_area =
			frame->high - frame->low >= save_area ? save_area : 0;
	}
	state->step.frame = state->frame;
	state->step.frame_count = count;
}

static bool mentions(const char *instruction, const char *name)
{
	size_t length = strlen(name), end = strcspn(instruction, "<#");

	/* The operands start after the mnemonic, and end before any symbol. */
	for (size_t at = strcspn(instruction, " ") + 1; at + length <= end;
	     at++)
		if (!strncmp(instruction + at, name, length) &&
		    !isalnum((unsigned char)instruction[at - 1]) &&
		    !isalnum((unsigned char)instruction[at + length]))
			return true;
	return false;
}

/* At a function's first instruction, the registers that bring it arguments. */
static bool is_argument(struct model_state *state, unsigned int reg)
{
	const struct code_info *code = model_code(state, state->step.pc, false);
	unsigned int index = reg - state->convention->first_argument;

	return !code->offset && index < state->convention->argument_count &&
	       (code->scope.variadic || index < code->scope.parameter_count);
}

static void make_registers(struct model_state *state)
{
	const struct convention *convention = state->convention;
	const struct recording *recording = state->recording;
	struct model_step *step = &state->step;

	state->reg[0] = (struct model_register){
		.name = "pc",
		.role = "next instruction",
		.meaning = model_code(state, step->pc, false)->place,
		.value = step->pc,
		.changed = recording->follows,
		.relevant = true,
	};
	for (unsigned int i = convention->first_register; i < FWALK_REGISTERS;
	     i++) {
		const char *name = convention->register_name[i];
		const char *role = i == convention->link ? "link register" :
				   i == convention->sp	 ? "stack pointer" :
				   is_argument(state, i) ? "argument" :
							   "";

		*state_register(state, i) = (struct model_register){
			.name = name,
			.role = role,
			.meaning = "",
			.value = recording->reg[i],
			.changed = recording->changed_registers >> i & 1,
			.relevant = *role || mentions(step->instruction, name),
		};
	}
	step->reg = state->reg;
	step->reg_count = 1 + FWALK_REGISTERS - convention->first_register;
	step->pointer[0] = state_register(state, convention->sp);
}

/* riscv64's walkers always follow s0. s390x has a frame pointer only at times. */
static void describe_fp(struct model_state *state)
{
	const struct convention *convention = state->convention;
	struct model_register *fp = state_register(state, convention->fp);
	const struct model_step *step = &state->step;

	for (size_t i = 0; i < step->frame_count && !step->pointer[1]; i++) {
		const uint64_t *field = recording_frame(state->recording, i);

		if (!fp->value || fp->value != field[EXPLAIN_FRAME_FP] ||
		    (convention->save_area ? i : !slots_is_linked(state, i)))
			continue;
		state->step.pointer[1] = fp;
		fp->meaning = phrase("the frame of %s", anomaly_name(step, i));
	}
	if (convention->save_area && !step->pointer[1])
		return;
	fp->role = "frame pointer";
	fp->relevant = true;
	if (step->judged && !step->pointer[1])
		fp->meaning = "leads to no frame record";
}

static void describe_return_address(struct model_state *state)
{
	const struct model_step *step = &state->step;
	struct model_register *link =
		state_register(state, state->convention->link);
	const struct code_info *code = model_code(state, link->value, true);
	uint64_t wanted = step->frame_count > 1 ? step->frame[1].pc : 0;

	if (code->in_code && step->frame_count > 1 && link->value != wanted)
		link->meaning = phrase("%s, stale", code->place);
	else if (code->in_code)
		link->meaning = code->place;
	else if (wanted && link->value != wanted)
		link->meaning = "in use for something else";
	/* Millicode links through t0, and a leaf may keep it in any register. */
	for (size_t i = 0; i < 2 && i + 1 < step->frame_count; i++) {
		struct model_register *reg = returns_register(state, i);

		if (!reg)
			continue;
		if (reg != link)
			reg->role = "return address";
		reg->meaning = step->frame[i + 1].place;
		reg->relevant = true;
		state->frame[i].return_register = reg->name;
	}
}

static const char *source_text(const struct source_line *source)
{
	const struct words *lines = source_lines(source);
	size_t index = (size_t)source->line - 1;

	return index < lines->count ? lines->word[index] : "";
}

const struct model_step *model_step(struct model *model, size_t index)
{
	struct model_state *state = model->state;
	struct recording *recording = state->recording;
	const struct recorded_step *recorded = &recording->step[index];
	struct model_step *step = &state->step;
	const struct code_info *code;

	state->symbols = recorded->symbols;
	code = model_code(state, recorded->pc, false);
	recording_play(recording, index);
	*step = (struct model_step){
		.number = recorded->number,
		.pc = recorded->pc,
		.thread = recorded->thread,
		.symbols = recorded->symbols,
		.sp = recording->reg[state->convention->sp],
		.judged = recording_frame_count(recording) > 0,
		.position = recorded->position,
		.instruction = disassembly_at(recorded->symbols, recorded->pc),
		.source = code->source,
		.source_text = source_text(&code->source),
		.inlined = code->inlined,
		.depth = recorded->depth,
		.walk = state->walk,
	};
	make_frames(state);
	make_registers(state);
	slots_list(state);
	describe_fp(state);
	describe_return_address(state);
	names_apply(state);
	for (; step->judged && step->walk_count < model->walkers.count;
	     step->walk_count++)
		walks_make(state, step->walk_count);
	rows_join(state);
	return step;
}

const char *model_slot_kind_name(enum model_slot_kind kind)
{
	static const char *const names[MODEL_SLOT_KINDS] = {
		[MODEL_SLOT_UNWRITTEN] = "unwritten",
		[MODEL_SLOT_RETURN_ADDRESS] = "return-address",
		[MODEL_SLOT_LINK] = "link",
		[MODEL_SLOT_SAVED_REGISTER] = "saved-register",
		[MODEL_SLOT_ARGUMENT] = "argument",
		[MODEL_SLOT_LOCAL] = "local",
		[MODEL_SLOT_SIGNAL] = "signal",
		[MODEL_SLOT_OTHER] = "other",
	};

	return names[kind];
}
