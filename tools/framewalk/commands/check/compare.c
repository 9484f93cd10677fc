#include "commands/check/compare.h"

enum answer {
	UNDECIDED,
	RIGHT,
	WRONG
};

struct cfi_rule compare_stated(const struct cfi_abi *abi,
			       const struct cfi_row *row, unsigned int column)
{
	if (column == CFI_CFA)
		return row->cfa;
	if (column == abi->link)
		column = (unsigned int)row->return_column;
	if (row->column[column].how != CFI_SAME)
		return row->column[column];
	return (struct cfi_rule){ .how = CFI_IS_REGISTER,
				  .reg = (uint16_t)column };
}

/* Neither ABI has a red zone: a signal may overwrite what is below sp. */
static bool is_below_sp(const struct state *state, struct value address)
{
	struct value sp = state->reg[state->abi->sp];

	return sp.base == state->abi->sp && address.base == sp.base &&
	       (int64_t)address.number < (int64_t)sp.number;
}

/* Does the rule give the value that `reg` had at the entry? */
static enum answer try_rule(const struct state *state, struct cfi_rule rule,
			    struct value cfa, unsigned int reg)
{
	struct value value = value_plus(state, cfa, (uint64_t)rule.offset);

	if (rule.how == CFI_AT_CFA && is_below_sp(state, value))
		return WRONG;
	if (rule.how == CFI_AT_CFA)
		value = state_load(state, value);
	else if (rule.how == CFI_IS_REGISTER && rule.reg < CFI_COLUMNS)
		value = state->reg[rule.reg];
	else if (rule.how != CFI_IS_CFA)
		return UNDECIDED;
	if (value_equal(value, value_entry(reg)))
		return RIGHT;
	return value.base == VALUE_INEXACT && value.number & CFI_BIT(reg) ?
		       UNDECIDED :
		       WRONG;
}

/* Returns false unless some place surely has the entry value of `reg`. */
static bool find_place(const struct state *state, unsigned int reg,
		       struct value cfa, struct cfi_rule *rule)
{
	for (unsigned int i = 0; i < state->slot_count; i++) {
		*rule = (struct cfi_rule){
			.how = CFI_AT_CFA,
			.offset = (int32_t)((uint64_t)state->slot[i].offset -
					    cfa.number),
		};
		if (try_rule(state, *rule, cfa, reg) == RIGHT)
			return true;
	}
	*rule = (struct cfi_rule){ .how = CFI_IS_CFA,
				   .offset = (int32_t)-cfa.number };
	if (reg == state->abi->sp)
		return true;
	for (unsigned int i = 0; i < CFI_COLUMNS; i++) {
		*rule = (struct cfi_rule){ .how = CFI_IS_REGISTER,
					   .reg = (reg + i) % CFI_COLUMNS };
		if (try_rule(state, *rule, cfa, reg) == RIGHT)
			return true;
	}
	return false;
}

static bool find_cfa(const struct state *state, unsigned int stated_base,
		     struct cfi_rule *rule)
{
	const struct cfi_abi *abi = state->abi;
	const unsigned int bases[] = { stated_base, abi->sp, abi->frame };

	for (size_t i = 0; i < COUNT_OF(bases); i++) {
		struct value base = state->reg[bases[i]];

		*rule = (struct cfi_rule){
			.how = CFI_IS_REGISTER,
			.reg = (uint16_t)bases[i],
			.offset = (int32_t)((uint64_t)abi->cfa_bias -
					    base.number),
		};
		if (base.base == abi->sp)
			return true;
	}
	return false;
}

static enum answer try_cfa(const struct state *state, const struct cfi_row *row,
			   struct value cfa, bool switches)
{
	const struct cfi_abi *abi = state->abi;
	struct cfi_rule sp = row->column[abi->sp];

	/* On s390x, a caller's frame pointer equals its sp. */
	if (abi->cfa_bias && cfa.base == abi->frame &&
	    cfa.number == (uint64_t)abi->cfa_bias)
		return UNDECIDED;
	if (cfa.base != abi->sp)
		return switches || value_may_be(state, cfa) & CFI_BIT(abi->sp) ?
			       UNDECIDED :
			       WRONG;
	if (cfa.number == (uint64_t)abi->cfa_bias)
		return RIGHT;
	/* With a rule of its own for sp, the CFA may lie anywhere. */
	return sp.how == CFI_SAME ? WRONG : try_rule(state, sp, cfa, abi->sp);
}

void compare_row(struct comparison *result, const struct state *state,
		 const struct cfi_row *row, uint64_t columns, bool switches)
{
	const struct cfi_abi *abi = state->abi;
	enum answer answer;
	struct value cfa;

	result->right = result->wrong = 0;
	/* An undefined return address ends the chain, so nothing else is used. */
	if (!row || row->cfa.how != CFI_IS_REGISTER ||
	    row->cfa.reg >= CFI_COLUMNS ||
	    row->column[row->return_column].how == CFI_UNDEFINED)
		return;
	cfa = state_sum(state, row->cfa.reg, NO_REG, (uint64_t)row->cfa.offset);
	answer = try_cfa(state, row, cfa, switches);
	if (answer == WRONG &&
	    find_cfa(state, row->cfa.reg, &result->instead[CFI_CFA]))
		result->wrong = CFI_BIT(CFI_CFA);
	if (answer != RIGHT)
		return;
	result->right = CFI_BIT(CFI_CFA);
	cfi_each(column, columns) {
		unsigned int reg = column == abi->link ? state->link : column;

		if (column == abi->sp && row->column[column].how == CFI_SAME)
			answer = RIGHT;
		else
			answer = try_rule(state,
					  compare_stated(abi, row, column), cfa,
					  reg);
		if (answer == RIGHT)
			result->right |= CFI_BIT(column);
		if (answer == WRONG &&
		    find_place(state, reg, cfa, &result->instead[column]))
			result->wrong |= CFI_BIT(column);
	}
}
