/* Gathers, for each instruction, how control can come to it and leave it. */
#include "draft.h"

static uint32_t place_of(const struct draft *draft, uint64_t address)
{
	uint64_t offset = address - draft->program->code.address;

	return offset % 2 == 0 && offset / 2 < draft->spot_count ?
		       (uint32_t)(offset / 2) :
		       NO_PLACE;
}

static void begin_block(struct spot *spot, unsigned int flags)
{
	spot->flags |= (uint16_t)flags;
	spot->is_instruction = spot->is_first = true;
}

static void end_block(struct spot *spot, unsigned int flags)
{
	spot->flags |= (uint16_t)flags;
	spot->is_last = spot->goes_on = true;
}

static void add_jump(struct draft *draft, enum way way, uint32_t from,
		     uint32_t to)
{
	end_block(&draft->spots[from], 0);
	begin_block(&draft->spots[to], 0);
	draft->spots[to].is_target = true;
	draft_note(draft, way, from, to);
}

/* A link that is set by hand may point anywhere, and the search cannot follow. */
static void add_call(struct draft *draft, uint32_t from, uint32_t callee,
		     uint32_t back)
{
	struct insn insn;

	draft_decode(draft, &insn, from);
	if (back != NO_PLACE && back != from + insn.length / 2u) {
		end_block(&draft->spots[from], BLOCK_POINTER_TAIL);
		begin_block(&draft->spots[back], BLOCK_LANDING);
		if (callee != NO_PLACE)
			begin_block(&draft->spots[callee],
				    BLOCK_ENTRY | BLOCK_TAKEN | FAMILY_CUT);
		return;
	}
	end_block(&draft->spots[from], BLOCK_CALLS);
	if (callee != NO_PLACE)
		begin_block(&draft->spots[callee], BLOCK_ENTRY);
	draft_note(draft, WAY_CALL, from, callee);
}

/* Where code is decoded in two ways, two instructions may fall to one place. */
static void add_fall(struct draft *draft, uint32_t from, uint32_t to)
{
	struct spot *spot = &draft->spots[to];

	if (spot->fall && spot->fall != to - from) {
		add_jump(draft, WAY_JUMP, from, to);
		return;
	}
	spot->fall = (uint8_t)(to - from);
	spot->is_instruction = draft->spots[from].goes_on = true;
}

static void observe(void *context, enum way way, uint64_t at_address,
		    uint64_t from_address, uint64_t other)
{
	struct draft *draft = context;
	uint32_t at = place_of(draft, at_address);
	uint32_t from = place_of(draft, from_address);

	/* The last call may return to the end of the code. */
	if (from == NO_PLACE || (at == NO_PLACE && way != WAY_CALL))
		return;
	draft->spots[from].is_instruction = true;
	switch (way) {
	case WAY_FALL:
		add_fall(draft, from, at);
		break;
	case WAY_JUMP:
		/* A thunk would otherwise join all its users into one function. */
		add_jump(draft,
			 draft->survey->cells[at].marks & MARK_FUNCTION ?
				 WAY_TAIL :
				 WAY_JUMP,
			 from, at);
		break;
	case WAY_TAIL:
		add_jump(draft, way, from, at);
		break;
	case WAY_CALL:
		add_call(draft, from, place_of(draft, other), at);
		break;
	case WAY_RETURN:
		end_block(&draft->spots[from], BLOCK_RETURNS);
		break;
	case WAY_TAIL_TO:
		if (other == NOWHERE)
			end_block(&draft->spots[from], BLOCK_POINTER_TAIL);
		break;
	case WAY_WILD_JUMP:
		end_block(&draft->spots[from], BLOCK_WILD_JUMP);
		break;
	case WAY_WILD_TARGET:
		begin_block(&draft->spots[at], BLOCK_WILD_TARGET);
		break;
	case WAY_SP:
		draft_note(draft, way, from, (uint32_t)other);
		break;
	case WAY_TAKEN:
		draft->spots[at].flags |= BLOCK_TAKEN;
		break;
	default:
		break;
	}
}

/* A shared library's exported symbols and relocations are among this data. */
static void find_pointers(struct draft *draft, const struct fwalk_region *data)
{
	uint64_t word;

	for (uint64_t at = data->address + -data->address % 8;
	     region_read(data, at, 8, &word); at += 8) {
		if (place_of(draft, word) != NO_PLACE)
			draft->spots[place_of(draft, word)].flags |=
				BLOCK_TAKEN;
	}
}

/* Ordinary code saves and restores sp in its own frame, if at all. */
static uint16_t context_flags(const struct insn *insn)
{
	if (!insn_moves(insn, ISA_SP) || insn->a == ISA_SP || insn->a == ISA_FP)
		return 0;
	if (insn->op == OP_STORE)
		return FAMILY_SAVES;
	return insn->op == OP_LOAD ? FUNCTION_SWITCHES : FUNCTION_MOVES_SP;
}

/* Adds what the survey leaves unsaid of an instruction. */
static void complete(struct draft *draft, uint32_t place)
{
	const struct survey *survey = draft->survey;
	struct spot *spot = &draft->spots[place];
	struct insn insn;
	uint32_t next;
	bool resumes;

	draft_decode(draft, &insn, place);
	next = place + insn.length / 2u;
	resumes = next < survey->halfwords && survey->cells[next].rank &&
		  !(survey->cells[next].marks & MARK_BOUNDARY);
	if (spot->flags & BLOCK_CALLS && resumes)
		begin_block(&draft->spots[next], BLOCK_AFTER_CALL);
	else if (insn.flow == FLOW_SYSTEM && resumes)
		add_fall(draft, place, next);
	/* Code that we lose track of may do whatever a pointer's target may. */
	else if (!spot->goes_on && insn.flow != FLOW_SYSTEM &&
		 insn.flow != FLOW_INVALID)
		end_block(spot, BLOCK_POINTER_TAIL);
	/* The survey knows a return by its address, which may have come from afar. */
	if (spot->flags & (BLOCK_WILD_JUMP | BLOCK_POINTER_TAIL) &&
	    insn.via == ISA_RA)
		spot->flags |= BLOCK_RETURNS;
	spot->flags |= context_flags(&insn);
	/* A label whose address is taken may be a computed goto's target. */
	if (spot->flags & BLOCK_TAKEN)
		begin_block(spot, BLOCK_WILD_TARGET);
}

void fwalk_draft_spots(struct draft *draft, struct survey *survey)
{
	draft->spot_count = (uint32_t)survey->halfwords;
	draft->spots = space_result(draft->space,
				    draft->spot_count * sizeof(struct spot));
	if (!draft->spots) {
		draft->lacks_room = true;
		return;
	}
	for (uint32_t i = 0; i < draft->spot_count; i++)
		draft->spots[i] = (struct spot){ .block = NO_BLOCK };
	draft->notes = space_next(draft->space);

	draft->survey = survey;
	survey->observe = observe;
	survey->observer_context = draft;
	fwalk_survey_run(survey, FWALK_CODE_AND_CFI);
	if (survey->error)
		return;
	find_pointers(draft, &survey->program->rodata);
	find_pointers(draft, &survey->program->data);
	begin_block(&draft->spots[0],
		    0); /* so that a lookup always finds one */
	for (uint32_t i = 0; i < survey->halfwords; i++) {
		if (survey->cells[i].marks & MARK_TRIED)
			begin_block(&draft->spots[i], BLOCK_ENTRY);
		if (draft->spots[i].is_instruction)
			complete(draft, i);
	}
}
