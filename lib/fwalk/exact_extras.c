/* The general path with the extras, and the rules that only it can follow. */
#define WALK_HAS_EXTRAS 1

#include "exact_walk.h"
#include "recipe.h"

static enum fwalk_stop run_steps(struct walk *walk,
				 const struct fwalk_table *table,
				 struct reader recipe)
{
	uint64_t cfa = 0, sp = 0, value, values[1 + CARRIED];
	unsigned int what, known = 0;

	do {
		enum fwalk_stop stop;

		what = (unsigned int)fwalk_read_number(&recipe, 1);
		stop = fwalk_exact_evaluate(
			walk,
			reader_take(&recipe, fwalk_read_number(&recipe, 1)),
			what == RECIPE_CFA ? NULL : &cfa, &value);
		if (recipe.failed)
			return FWALK_STOP_UNSUPPORTED;
		if (stop != GO_ON && what >= CARRIED)
			return stop;
		if (what == RECIPE_CFA) {
			cfa = value;
			sp = cfa - ISA_CFA_BIAS;
		} else if (what == RECIPE_SP) {
			sp = value;
		} else if (what < CARRIED && stop == GO_ON) {
			values[what + 1] = value;
			known |= 2u << what;
		}
	} while (what != RECIPE_PC);
	if (sp % 8)
		return FWALK_STOP_MISALIGNED;
	if (sp == walk->frame.sp && value == walk->frame.pc &&
	    !may_descend(walk, sp))
		return FWALK_STOP_BACKWARD;
	values[0] = value;
	enter_caller(&walk->frame, table, sp, values, known);
	return GO_ON;
}

enum fwalk_stop fwalk_exact_recipe(struct walk *walk,
				   const struct lookup *found)
{
	struct reader recipe = { { 0, NULL, 0 }, false };
	enum fwalk_stop stop;
	uint64_t flags;

	recipe.rest.bytes =
		table_part(found->table, TABLE_PART_RECIPES, &recipe.rest.size);
	if (!recipe.rest.bytes)
		return FWALK_STOP_UNSUPPORTED;
	reader_skip(&recipe, (uint32_t)found->offset);
	flags = fwalk_read_number(&recipe, 1);
	stop = run_steps(walk, found->table, recipe);
	walk->frame.interrupted = flags & RECIPE_INTERRUPTS;
	return stop;
}

/* Does a call end at `address`, which is not a function's entry as well? */
static bool is_return_address(const struct fwalk_target *target,
			      uint64_t address)
{
	struct lookup found;
	const struct rule *before =
		fwalk_lookup(target, call_before(address), &found);
	uint64_t callee;

	if (before && before->kind & RULE_BY_HAND)
		return true;
	return before && !(before->kind & RULE_BEFORE_ENTRY) &&
	       fwalk_peek_call(&target->memory, address, &callee) !=
		       PEEK_NO_CALL;
}

/* A thunk has the callers of the place that it is about to jump to. */
enum fwalk_stop fwalk_exact_forward(struct walk *walk, const struct rule *shape,
				    struct lookup *found)
{
	struct frame *frame = &walk->frame;
	bool may_return = STORED(shape->link) & THUNK_RETURNS;
	bool may_jump = STORED(shape->link) & THUNK_JUMPS;
	bool knows_code = found->table->knows_code;
	uint64_t link;

	if (!frame->interrupted ||
	    !read_place(walk, STORED(shape->ra), 0, &frame->pc))
		return FWALK_STOP_BAD_ADDRESS;
	/* A label may follow a call too, but the link register is seldom left at it. */
	if (may_jump && read_place(walk, place_in_register(ISA_RA), 0, &link))
		may_return &= link == frame->pc;
	if (may_return && is_return_address(walk->target, frame->pc))
		return GO_ON;
	shape = fwalk_lookup(walk->target, frame->pc, found);
	/* No call leads into a frame, so this is a return, unless it can be a jump. */
	if (may_return && knows_code && shape &&
	    !place_register_bit(STORED(shape->ra)) &&
	    (!may_jump || shape->kind & RULE_NEAR_TRAMPOLINE))
		return GO_ON;
	if (shape && rule_kind(shape) == RULE_FORWARD)
		return FWALK_STOP_NO_RULE;
	return follow(walk, shape, found);
}

enum fwalk_stop fwalk_exact_extras(const struct fwalk_target *target,
				   const struct fwalk_regs *regs,
				   struct fwalk_chain *chain, uint64_t sp)
{
	return walk_general(target, regs, chain, sp);
}
