#include "commands/check/follow.h"

#include "commands/check/callee.h"

/* A function gets this many steps for each byte, and a few more, or is given up. */
#define STEPS_PER_BYTE 200
#define SPARE_STEPS 100000

/* The start of a stretch of code. */
struct node {
	uint64_t pc;
	struct state state;
	bool is_queued;
	bool is_released; /* see struct fault */
};

/* A state that leaves an instruction for a place that is not sure. */
struct departure {
	uint64_t pc;
	const struct cfi_row *row;
	struct state state;
};
typedef ARRAY(struct departure) departure_list;

struct follower {
	const struct code *code;
	const struct stated *stated;
	fault_list faults;

	/* The rest is about one function. */
	struct intern places; /* numbers the nodes by their pcs */
	ARRAY(struct node) nodes;
	struct numbers queue;
	ARRAY(const struct stated_function *) parts;
	departure_list returns; /* from calls, to where a jump goes too */
	departure_list unknown; /* one for each row: see guess() */
	struct intern reached; /* the pcs of instructions */
	uint64_t steps_left;
	bool is_contradicted, is_judging;
	uint64_t unkept; /* callee-saved registers that it returns with changed */
	bool switches; /* it takes sp from elsewhere */
	bool rewrites; /* it replaces its saved return address, as libgcc does to throw */
};

static void add_part(struct follower *f, const struct stated_function *function)
{
	array_each(part, &f->parts)
		if (*part == function)
			return;
	*array_add(&f->parts) = function;
	f->steps_left += STEPS_PER_BYTE *
			 smaller(function->end - function->start, 1 << 20);
}

static struct node *node_at(const struct follower *f, uint64_t pc)
{
	const struct interned *place = intern_find(&f->places, &pc, sizeof(pc));

	return place ? &f->nodes.item[place - f->places.entry] : NULL;
}

static void arrive(struct follower *f, uint64_t pc, const struct state *state,
		   bool is_released)
{
	struct node *node = node_at(f, pc);

	if (f->is_judging)
		return;
	if (!node) {
		intern_add(&f->places, &pc, sizeof(pc));
		node = array_add(&f->nodes);
		*node = (struct node){ pc, *state, false, is_released };
	} else if (!state_merge(&node->state, state)) {
		return;
	}
	if (!node->is_queued)
		*array_add(&f->queue) = (uint64_t)(node - f->nodes.item);
	node->is_queued = true;
}

/* One instruction on its way. */
struct cursor {
	const struct stated_function *function;
	uint64_t pc;
	const struct cfi_row *row;
	struct state state;
	bool is_released;
};

static void depart(struct follower *f, const struct cursor *at)
{
	struct comparison result;

	if (f->is_judging)
		return;
	compare_row(&result, &at->state, at->row, 0, false);
	if (result.wrong)
		return;
	array_each(each, &f->unknown) {
		if (each->row == at->row) {
			state_merge(&each->state, &at->state);
			return;
		}
	}
	*array_add(&f->unknown) =
		(struct departure){ at->pc, at->row, at->state };
}

static void jump(struct follower *f, const struct cursor *at,
		 struct value target)
{
	const struct state *state = &at->state;
	struct value link = state->reg[state->abi->link];
	const struct stated_function *there;

	if (value_equal(target, value_entry(state->link))) {
		cfi_each(reg, state->abi->saved)
			if (!(value_may_be(state, state->reg[reg]) &
			      CFI_BIT(reg)))
				f->unkept |= CFI_BIT(reg);
		f->is_contradicted |= state_depth(state) &&
				      state_depth(state) != STATE_ANY_DEPTH;
		return;
	}
	there = target.base == VALUE_CONSTANT ?
			stated_function_at(f->stated, target.number) :
			NULL;
	if (there != at->function) {
		/* A link that is set by hand makes it a call. */
		if (link.base == VALUE_CONSTANT &&
		    code_spot(f->code, link.number))
			return;
		if (!there || there->is_signal_frame) {
			depart(f, at);
			return;
		}
		if (target.number == there->start &&
		    callee_is_entry(f->code, there) &&
		    (!state_depth(state) ||
		     state_depth(state) == STATE_ANY_DEPTH))
			return; /* a tail call */
		add_part(f, there);
	}
	arrive(f, target.number, state, at->is_released);
}

/* Returns whether to go on with the next instruction. */
static bool call(struct follower *f, struct cursor *at, const struct insn *insn,
		 struct value target)
{
	uint64_t back = at->pc + insn->length;
	const struct spot *spot = code_spot(f->code, back);
	const struct spot *callee = target.base == VALUE_CONSTANT ?
					    code_spot(f->code, target.number) :
					    NULL;
	bool is_inner = target.base == VALUE_CONSTANT &&
			target.number > at->function->start &&
			target.number < at->function->end;

	at->state.reg[insn->link] = (struct value){ VALUE_CONSTANT, back };
	if (is_inner && (insn->may_skip_data || target.number == back)) {
		arrive(f, target.number, &at->state, false);
		return false;
	}
	if (insn->link != f->code->abi->link)
		return callee_run_millicode(f->code, &at->state, target, back);
	if (callee && callee->is_unusual)
		return false;
	state_return(&at->state);
	if (at->function->has_handlers)
		depart(f, at);
	/* Where the rules change, the callee does not return, or not as usual. */
	if (is_inner || !spot || back >= at->function->end ||
	    stated_row_at(at->function, back) != at->row)
		return false;
	if (spot->is_target && !f->is_judging)
		*array_add(&f->returns) =
			(struct departure){ back, at->row, at->state };
	return !spot->is_target;
}

static void judge(struct follower *f, const struct cursor *at,
		  const struct insn *insn, bool follows_call)
{
	const struct cfi_abi *abi = f->code->abi;
	struct spot *spot = code_spot(f->code, at->pc);
	uint64_t columns = follow_columns(f->code, f->stated) & ~f->unkept;
	struct comparison result;

	/* Millicode and outlined code may change any register for their callers. */
	if (at->state.link != abi->link)
		columns &= ~abi->saved;
	compare_row(&result, &at->state, at->row, columns, f->switches);
	spot->length = insn->length;
	/* Its callees may have replaced any other saved word. */
	spot->right |= result.right &
		       (f->rewrites ? CFI_BIT(CFI_CFA) : UINT64_MAX);
	spot->wrong |= result.wrong;
	cfi_each(column, result.wrong)
		*array_add(&f->faults) =
			(struct fault){ at->pc, column, result.instead[column],
					follows_call ||
						(insn->flow == FLOW_CALL &&
						 insn->link == abi->link),
					at->is_released };
}

static void execute(struct follower *f, struct cursor *at,
		    const struct instruction *instruction)
{
	const struct insn *insn = &instruction->insn;
	struct state *state = &at->state;
	int64_t before = state_depth(state);
	bool had_link = insn->op == OP_STORE && state_may_have_link(state);

	state_execute(state, instruction);
	f->rewrites |= had_link && !state_may_have_link(state);
	if (state_depth(state) != before)
		at->is_released = state_depth(state) < before;
	if (insn->op != OP_STORE && insn->reg < CFI_COLUMNS &&
	    value_equal(state->reg[insn->reg], value_entry(insn->reg)))
		at->is_released = true;
	f->switches |= insn->op != OP_STORE &&
		       state_depth(state) == STATE_ANY_DEPTH &&
		       insn_moves(insn, state->abi->sp) &&
		       (insn->op == OP_LOAD || insn->a != state->abi->sp);
	/* No function frees its caller's frame, so this was no entry. */
	f->is_contradicted |= state_depth(state) < 0;
}

/* Goes from a node as far as the code is straight. */
static void run(struct follower *f, const struct node *node)
{
	struct cursor at = { stated_function_at(f->stated, node->pc), node->pc,
			     NULL, node->state, node->is_released };
	struct instruction instruction;
	const struct insn *insn = &instruction.insn;
	bool follows_call = false;

	while (code_spot(f->code, at.pc) && !f->is_contradicted) {
		struct value target;

		code_decode(f->code, at.pc, &instruction);
		at.row = stated_row_at(at.function, at.pc);
		if (f->is_judging)
			judge(f, &at, insn, follows_call);
		else
			f->is_contradicted |= !--f->steps_left;
		intern_add(&f->reached, &at.pc, sizeof(at.pc));
		target = state_sum(&at.state, insn->via, insn->index,
				   insn->target);
		execute(f, &at, &instruction);
		if (insn->op == OP_POP && insn->via != NO_REG)
			target = at.state.reg[insn->via];
		follows_call = insn->flow == FLOW_CALL &&
			       insn->link == f->code->abi->link;
		if (insn->flow == FLOW_JUMP)
			jump(f, &at, target);
		if (insn->flow == FLOW_INVALID ||
		    (insn->flow == FLOW_JUMP && insn->when == WHEN_ALWAYS) ||
		    (insn->flow == FLOW_CALL && !call(f, &at, insn, target)))
			return;
		at.pc += insn->length;
		/* What follows a trap or an exit may be another path's. */
		if (at.pc >= at.function->end ||
		    (insn->flow == FLOW_SYSTEM &&
		     stated_row_at(at.function, at.pc) != at.row))
			return;
		if (code_spot(f->code, at.pc) &&
		    code_spot(f->code, at.pc)->is_target) {
			arrive(f, at.pc, &at.state, at.is_released);
			return;
		}
	}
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
			node = &f->nodes.item[f->queue.item[--f->queue.count]];
			node->is_queued = false;
			run(f, node);
			continue;
		}
		back = &f->returns.item[--f->returns.count];
		node = node_at(f, back->pc);
		if (!node ||
		    state_depth(&node->state) == state_depth(&back->state) ||
		    state_depth(&back->state) == STATE_ANY_DEPTH ||
		    state_depth(&node->state) == STATE_ANY_DEPTH)
			arrive(f, back->pc, &back->state, false);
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

	for (uint64_t pc = part->start;
	     pc < part->end && code_spot(f->code, pc) && !f->is_contradicted;
	     pc += insn->length) {
		const struct cfi_row *row = stated_row_at(part, pc);

		code_decode(f->code, pc, &instruction);
		if (intern_find(&f->reached, &pc, sizeof(pc))) {
			if (insn->may_skip_data && insn->target < part->end)
				pc = larger(insn->target, pc + insn->length) -
				     insn->length;
			continue;
		}
		if (insn->is_padding || insn->flow == FLOW_INVALID)
			continue;
		array_each(each, &f->unknown)
			if (each->row == row)
				arrive(f, pc, &each->state, false);
		settle(f);
	}
}

/* Returns false if the code contradicts what was assumed of it. */
static bool follow(struct follower *f, const struct stated_function *function,
		   bool guesses)
{
	const struct spot *spot = code_spot(f->code, function->start);
	struct state state;

	intern_free(&f->places);
	intern_free(&f->reached);
	f->places = f->reached = (struct intern){ 0 };
	f->nodes.count = f->queue.count = f->parts.count = 0;
	f->returns.count = f->unknown.count = 0;
	f->is_contradicted = f->switches = f->rewrites = f->is_judging = false;
	f->unkept = 0;
	f->steps_left = SPARE_STEPS;

	state_enter(&state, f->code->abi,
		    spot->other_link && !spot->is_called ?
			    spot->other_link - 1u :
			    f->code->abi->link);
	add_part(f, function);
	arrive(f, function->start, &state, false);
	settle(f);
	for (size_t i = 0; guesses && f->unknown.count && i < f->parts.count;
	     i++)
		guess(f, f->parts.item[i]);
	return !f->is_contradicted;
}

fault_list follow_all(const struct code *code, const struct stated *stated)
{
	struct follower f = { .code = code, .stated = stated };
	struct numbers unusual = { 0 };

	array_each(function, &stated->functions)
		if (callee_is_entry(code, function) &&
		    !follow(&f, function, false))
			*array_add(&unusual) = function->start;
	array_each(start, &unusual)
		code_spot(code, *start)->is_unusual = true;
	free(unusual.item);
	array_each(function, &stated->functions) {
		if (!callee_is_entry(code, function) ||
		    !(follow(&f, function, true) ||
		      follow(&f, function, false)))
			continue;
		f.is_judging = true;
		array_each(node, &f.nodes)
			run(&f, node);
	}
	return f.faults;
}
