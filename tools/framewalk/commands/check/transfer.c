/* Where jumps, calls and returns take a state. */
#include "commands/check/follower.h"

static const struct callee unknown_callee;

static bool is_within(const struct stated_function *function,
		      struct value address)
{
	return value_is_number(address) && address.number >= function->start &&
	       address.number < function->end;
}

/* What the code there does. If that is not known yet, it is asked for. */
static const struct callee *consult(struct follower *f, struct value target,
				    unsigned int link)
{
	static const struct callee mismatched = { .is_unusual = true };
	struct callee *callee = value_is_number(target) ?
					callee_at(&f->callees, target.number) :
					NULL;

	if (!callee)
		return &unknown_callee;
	if (!callee->is_begun)
		*array_add(&f->wanted) = callee;
	return callee->link == link ? callee : &mismatched;
}

bool transfer_is_entry(struct follower *f, uint64_t pc)
{
	const struct callee *callee = callee_at(&f->callees, pc);

	return callee &&
	       (!callee->needs_proof ||
		consult(f, value_constant(pc), callee->link)->returns);
}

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

/* The function returns with this state. */
static void leave(struct follower *f, const struct state *state)
{
	struct callee *self = &f->self;
	int64_t depth = state_depth(state);

	cfi_each(reg, self->kept)
		if (!value_equal(state->reg[reg], value_entry(reg)))
			self->kept &= ~CFI_BIT(reg);
	cfi_each(reg, f->code->abi.saved)
		if (!state_may_hold(state, reg, reg))
			self->changed |= CFI_BIT(reg);
	if (depth == STATE_ANY_DEPTH)
		return;
	f->is_contradicted |= self->returns && self->pops != -depth;
	self->returns = true;
	self->pops = -depth;
}

static void tail_call(struct follower *f, const struct cursor *at,
		      struct value target)
{
	const struct callee *callee = consult(f, target, at->state.link);
	struct state after = at->state;

	f->self.is_unusual |= callee->is_unusual;
	if (!callee->returns ||
	    !value_equal(after.reg[after.link], value_entry(after.link))) {
		f->self.kept = 0;
		return;
	}
	code_spot(f->code, callee->pc)->is_called |= after.link ==
						     after.abi->link;
	callee_return(callee, after.link, &after);
	leave(f, &after);
}

/*
 * Where the rules change after a call, the callee does not return, or not as usual.
 * Go puts a no-op between them.
 */
static bool keeps_row(const struct follower *f, const struct cursor *at,
		      uint64_t back)
{
	struct instruction next;

	if (stated_row_at(at->function, back) != at->row)
		return false;
	code_decode(f->code, back, &next);
	return !next.insn.is_padding ||
	       stated_row_at(at->function, back + next.insn.length) == at->row;
}

/* Runs a call. Returns whether the code at `back` then gets the state. */
static bool run_call(struct follower *f, struct cursor *at, unsigned int link,
		     struct value target, uint64_t back)
{
	const struct callee *callee = consult(f, target, link);
	bool is_inner = is_within(at->function, target) &&
			target.number != at->function->start;

	if (callee->is_unusual || callee->pops < 0 ||
	    (!callee->returns && (is_inner || link != f->code->abi.link))) {
		f->self.kept = 0;
		return false;
	}
	callee_return(callee, link, &at->state);
	if (at->function->has_handlers)
		depart(f, at);
	if (!is_within(at->function, value_constant(back)) ||
	    !code_spot(f->code, back))
		return false;
	return callee->pops || keeps_row(f, at, back);
}

static void defer_return(struct follower *f, const struct cursor *at,
			 uint64_t back)
{
	if (!f->is_judging)
		*array_add(&f->returns) =
			(struct departure){ back, at->row, at->state };
}

/* A jump to a function is a call if the link register has been set by hand. */
static bool call_by_hand(struct follower *f, const struct cursor *at,
			 struct value target)
{
	unsigned int link = f->code->abi.link;
	struct value back = at->state.reg[link];
	struct cursor after;

	if (!value_is_number(back) || !code_spot(f->code, back.number))
		return false;
	after = *at;
	if (value_is_number(target) && callee_at(&f->callees, target.number))
		code_spot(f->code, target.number)->is_called = true;
	if (run_call(f, &after, link, target, back.number))
		defer_return(f, &after, back.number);
	return true;
}

/* GCC's thunk for an indirect branch only executes that branch. */
static struct value see_through_thunk(const struct follower *f,
				      const struct state *state,
				      struct value target)
{
	struct instruction first;
	const struct insn *insn = &first.insn;

	code_decode(f->code, target.number, &first);
	if (!insn->is_executed || insn->flow != FLOW_JUMP ||
	    insn->when != WHEN_ALWAYS)
		return target;
	return state_sum(state, insn->via, insn->index, insn->target);
}

static const struct stated_function *function_at(const struct follower *f,
						 struct value address)
{
	return value_is_number(address) ?
		       stated_function_at(f->stated, address.number) :
		       NULL;
}

void transfer_jump(struct follower *f, const struct cursor *at,
		   struct value target)
{
	const struct state *state = &at->state;
	const struct stated_function *there = function_at(f, target);
	int64_t depth = state_depth(state);

	if (there && there->is_signal_frame) {
		target = see_through_thunk(f, state, target);
		there = function_at(f, target);
	}
	if (value_equal(target, value_entry(state->link))) {
		leave(f, state);
		return;
	}
	if ((!is_within(at->function, target) ||
	     target.number == at->function->start) &&
	    call_by_hand(f, at, target))
		return;
	/* Go starts a function again after a call that brings back the link register. */
	if (there && target.number == f->self.pc && !depth &&
	    !state_may_have_link(state))
		return;
	if (!is_within(at->function, target)) {
		if (!there || there->is_signal_frame) {
			/* With a frame in place, guess() looks for the target. */
			if (!depth)
				f->self.kept = 0;
			depart(f, at);
			return;
		}
		if ((!depth || depth == STATE_ANY_DEPTH) &&
		    target.number == there->start &&
		    transfer_is_entry(f, target.number)) {
			tail_call(f, at, target);
			return;
		}
		follow_add_part(f, there);
	}
	follow_arrive(f, target.number, state, at->is_released);
}

bool transfer_reads_pc(const struct cursor *at, const struct insn *insn,
		       struct value target)
{
	return is_within(at->function, target) &&
	       (insn->may_skip_data || target.number == at->pc + insn->length);
}

bool transfer_call(struct follower *f, struct cursor *at,
		   const struct insn *insn, struct value target)
{
	uint64_t back = at->pc + insn->length;

	at->state.reg[insn->link] = value_constant(back);
	if (transfer_reads_pc(at, insn, target)) {
		follow_arrive(f, target.number, &at->state, false);
		return false;
	}
	if (insn->link != f->code->abi.link &&
	    callee_run_millicode(f->code, &at->state, target, back))
		return true;
	if (!run_call(f, at, insn->link, target, back))
		return false;
	if (!code_spot(f->code, back)->is_target)
		return true;
	defer_return(f, at, back);
	return false;
}
