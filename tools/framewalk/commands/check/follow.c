/* Follows one function's code. */
#include "commands/check/follower.h"

/* A function gets this many steps for each byte, and a few more, or is given up. */
#define STEPS_PER_BYTE 200
#define SPARE_STEPS 100000

#define WHEN_UNEQUAL (WHEN_LOW | WHEN_HIGH)

void follow_add_part(struct follower *f, const struct stated_function *part)
{
	array_each(each, &f->parts)
		if (*each == part)
			return;
	*array_add(&f->parts) = part;
	f->steps_left +=
		STEPS_PER_BYTE * smaller(part->end - part->start, 1 << 20);
}

static struct node *node_at(const struct follower *f, uint64_t pc)
{
	const struct interned *place = intern_find(&f->places, &pc, sizeof(pc));

	return place ? &f->nodes.item[place - f->places.entry] : NULL;
}

/* If so, a callee on one of the paths may have moved sp unseen. */
static bool has_other_frame(const struct follower *f, const struct node *node,
			    const struct state *state)
{
	unsigned int sp = state->abi->sp;
	const struct cfi_row *row;

	if (!value_is_near(node->state.reg[sp], state->reg[sp]) ||
	    value_equal(node->state.reg[sp], state->reg[sp]))
		return false;
	row = stated_row_at(stated_function_at(f->stated, node->pc), node->pc);
	return row && row->cfa.reg == sp;
}

void follow_arrive(struct follower *f, uint64_t pc, const struct state *state,
		   bool is_released)
{
	struct node *node;

	if (f->is_judging)
		return;
	node = node_at(f, pc);
	f->joins_frames |= node && has_other_frame(f, node, state);
	if (!node) {
		intern_add(&f->places, &pc, sizeof(pc));
		node = array_add(&f->nodes);
		node->pc = pc;
		node->state = *state;
		node->is_released = is_released;
	} else if (!state_merge(&node->state, state)) {
		return;
	}
	if (!node->is_queued)
		*array_add(&f->queue) = (uint64_t)(node - f->nodes.item);
	node->is_queued = true;
}

static void execute(struct follower *f, struct cursor *at,
		    const struct instruction *instruction)
{
	const struct insn *insn = &instruction->insn;
	struct state *state = &at->state;
	int64_t before = state_depth(state), after;
	bool had_link = insn->op == OP_STORE && state_may_have_link(state);
	bool reads_frame = (insn->op == OP_LOAD || insn->op == OP_POP) &&
			   insn->a == state->abi->sp &&
			   before != STATE_ANY_DEPTH;

	state_name_address(state, insn, at->pc);
	state_execute(state, instruction);
	if (insn->op == OP_POP ||
	    (insn->op != OP_STORE && insn_moves(insn, state->link)))
		at->has_wrong_link =
			reads_frame &&
			!state_may_hold(state, state->link, state->link) &&
			state_may_have_link(state);
	after = state_depth(state);
	f->rewrites |= had_link && !state_may_have_link(state);
	if (after != before)
		at->is_released = after < before;
	if (insn->op != OP_STORE && insn->reg < CFI_COLUMNS &&
	    value_equal(state->reg[insn->reg], value_entry(insn->reg)))
		at->is_released = true;
	f->switches |= insn->op != OP_STORE && after == STATE_ANY_DEPTH &&
		       insn_moves(insn, state->abi->sp) &&
		       (insn->op == OP_LOAD || insn->a != state->abi->sp);
	if (after < f->least_depth)
		f->least_depth = after;
}

/*
 * A branch has not been taken. If it closes a loop that probes the stack, sp has come
 * down to the register that it is compared with. `start` was sp at the node.
 */
static void end_probing(struct node *node, struct value start,
			struct state *state, const struct insn *compare,
			const struct insn *branch)
{
	unsigned int sp = state->abi->sp;
	unsigned int when = branch->when & (WHEN_EQUAL | WHEN_UNEQUAL);
	struct value now = state->reg[sp], limit;

	if (compare->op != OP_COMPARE || compare->size != 8 ||
	    (compare->a != sp && compare->b != sp))
		return;
	limit = state_sum(state, compare->a == sp ? compare->b : compare->a,
			  NO_REG, 0);
	if (limit.base != sp)
		return;
	if (branch->target == node->pc && value_is_near(start, limit) &&
	    value_is_near(now, limit)) {
		int64_t step = (int64_t)(start.number - now.number);
		int64_t left = (int64_t)(now.number - limit.number);

		node->is_probing =
			when == (compare->a == sp ? WHEN_HIGH : WHEN_LOW) &&
			step > 0 && left >= 0 && left % step == 0;
	}
	if (when == WHEN_UNEQUAL ||
	    (node->is_probing && branch->target == node->pc))
		state->reg[sp] = limit;
}

/* Goes to the next instruction. Returns false if the stretch of code has ended. */
static bool advance(struct follower *f, struct cursor *at,
		    const struct insn *insn)
{
	uint64_t next = at->pc + insn->length;
	const struct spot *spot = code_spot(f->code, next);

	if (next >= at->function->end) {
		/* With a frame, the code would have no reason to run into another function. */
		if (!state_depth(&at->state) && !insn->is_padding &&
		    insn->flow == FLOW_NEXT && transfer_is_entry(f, next))
			transfer_jump(f, at, value_constant(next));
		return false;
	}
	/* What follows a trap or an exit may be another path's. */
	if (!spot || (insn->flow == FLOW_SYSTEM &&
		      stated_row_at(at->function, next) != at->row))
		return false;
	if (spot->is_target)
		follow_arrive(f, next, &at->state, at->is_released);
	at->pc = next;
	at->follows_call = insn->flow == FLOW_CALL &&
			   insn->link == f->code->abi.link;
	return !spot->is_target;
}

/* Goes from a node as far as the code is straight. */
static void run(struct follower *f, size_t number)
{
	const struct node *node = &f->nodes.item[number];
	struct cursor at = { stated_function_at(f->stated, node->pc), node->pc,
			     .state = node->state,
			     .is_released = node->is_released };
	struct value start = at.state.reg[f->code->abi.sp];
	struct instruction instruction;
	const struct insn *insn = &instruction.insn;
	struct insn last = { 0 };

	if (!code_spot(f->code, at.pc))
		return;
	do {
		struct value target;

		code_decode(f->code, at.pc, &instruction);
		at.row = stated_row_at(at.function, at.pc);
		target = state_sum(&at.state, insn->via, insn->index,
				   insn->target);
		if (f->is_judging)
			verdicts_add(f, &at, insn, target);
		else
			f->is_contradicted |= !--f->steps_left;
		code_spot(f->code, at.pc)->serial = f->serial;
		execute(f, &at, &instruction);
		if (insn->op == OP_POP && insn->via != NO_REG)
			target = at.state.reg[insn->via];
		if (insn->flow == FLOW_JUMP) {
			/* Then sp is not where we think: a callee has moved it. */
			f->is_contradicted |= at.has_wrong_link &&
					      insn->via == at.state.link;
			transfer_jump(f, &at, target);
			end_probing(&f->nodes.item[number], start, &at.state,
				    insn->tests_cc ? &last : insn, insn);
		}
		if (!code_runs_on(insn) ||
		    (insn->flow == FLOW_CALL &&
		     !transfer_call(f, &at, insn, target)))
			return;
		last = *insn;
	} while (!f->is_contradicted && advance(f, &at, insn));
}

/*
 * A call's return comes last. If jumps have brought another frame to that place by
 * then, the callee does not return.
 */
static void settle(struct follower *f)
{
	while ((f->queue.count || f->returns.count) && !f->is_contradicted) {
		struct departure *back;
		struct node *node;

		if (f->queue.count) {
			size_t number = f->queue.item[--f->queue.count];

			f->nodes.item[number].is_queued = false;
			run(f, number);
			continue;
		}
		back = &f->returns.item[--f->returns.count];
		node = node_at(f, back->pc);
		if (!node ||
		    state_depth(&node->state) == state_depth(&back->state) ||
		    state_depth(&back->state) == STATE_ANY_DEPTH ||
		    state_depth(&node->state) == STATE_ANY_DEPTH)
			follow_arrive(f, back->pc, &back->state, false);
	}
}

/*
 * Code that no direct jump leads to is a case of a switch, or a landing pad. It
 * gets the state of those indirect jumps and calls that have the same row as it.
 */
static void guess(struct follower *f, const struct stated_function *part)
{
	struct instruction instruction;
	const struct insn *insn = &instruction.insn;
	const struct spot *spot;

	for (uint64_t pc = part->start;
	     pc < part->end && (spot = code_spot(f->code, pc)) &&
	     !f->is_contradicted;
	     pc += insn->length) {
		code_decode(f->code, pc, &instruction);
		if (spot->serial == f->serial) {
			if (insn->may_skip_data && insn->target < part->end)
				pc = larger(insn->target, pc + insn->length) -
				     insn->length;
			continue;
		}
		if (insn->is_padding || insn->flow == FLOW_INVALID)
			continue;
		array_each(each, &f->unknown)
			if (!spot->is_called &&
			    each->row == stated_row_at(part, pc))
				follow_arrive(f, pc, &each->state, false);
		settle(f);
		if (spot->serial != f->serial)
			f->self.kept = 0;
	}
}

/* Whether the returns fit the assumption that a call begins here. */
static bool is_whole_call(const struct follower *f)
{
	const struct callee *self = &f->self;

	if (self->needs_proof &&
	    (!self->returns || self->pops || self->changed))
		return false;
	/* Only millicode makes a frame for its caller. */
	if (self->pops < 0)
		return self->link != f->code->abi.link && !f->least_depth;
	return f->least_depth >= -self->pops;
}

static bool follow(struct follower *f, const struct callee *entry, bool guesses)
{
	struct state state;

	intern_free(&f->places);
	f->places = (struct intern){ 0 };
	f->nodes.count = f->queue.count = f->parts.count = 0;
	f->returns.count = f->unknown.count = 0;
	f->is_contradicted = f->switches = f->joins_frames = f->rewrites =
		f->is_judging = false;
	f->self = (struct callee){ entry->pc, entry->link, entry->needs_proof,
				   .is_begun = true,
				   .kept = guesses ? UINT64_MAX : 0 };
	f->serial++;
	f->least_depth = 0;
	f->steps_left = SPARE_STEPS;

	state_enter(&state, &f->code->abi, entry->link);
	follow_add_part(f, stated_function_at(f->stated, entry->pc));
	follow_arrive(f, entry->pc, &state, false);
	settle(f);
	for (size_t i = 0; guesses && f->unknown.count && i < f->parts.count;
	     i++)
		guess(f, f->parts.item[i]);
	if (!f->self.returns)
		f->self.kept = 0;
	return !f->is_contradicted && is_whole_call(f);
}

bool follow_function(struct follower *f, const struct callee *entry)
{
	return follow(f, entry, true) || follow(f, entry, false);
}

void follow_judge(struct follower *f)
{
	f->is_judging = true;
	for (size_t i = 0; i < f->nodes.count; i++)
		run(f, i);
}
