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
	if (column == abi->sp && abi->sp_is_cfa)
		return (struct cfi_rule){ .how = CFI_IS_CFA };
	return (struct cfi_rule){ .how = CFI_IS_REGISTER,
				  .reg = (uint16_t)column };
}

/* Neither ABI has a red zone: a signal may overwrite what is below sp. */
static bool is_below_sp(const struct state *state, struct value address)
{
	struct value sp = state->reg[state->abi->sp];

	return value_is_near(address, sp) &&
	       (int64_t)(address.number - sp.number) < 0;
}

static enum answer try_value(const struct state *state, struct value value,
			     unsigned int reg)
{
	if (value_equal(value, value_entry(reg)))
		return RIGHT;
	/* A named address may be any pointer into the stack. */
	return value.base >= VALUE_INEXACT &&
			       value_may_be(state->roles, value) &
				       CFI_BIT(reg) ?
		       UNDECIDED :
		       WRONG;
}

static enum answer try_word(const struct state *state, struct value address,
			    unsigned int reg)
{
	/* Of other memory, only the words that this function has stored are known. */
	if (!value_is_near(address, value_entry(state->abi->sp)) &&
	    !state_slot(state, address))
		return UNDECIDED;
	return try_value(state, state_load(state, address), reg);
}

/* Does the rule give the value that `reg` had at the entry? */
static enum answer try_rule(const struct state *state, struct cfi_rule rule,
			    struct value cfa, unsigned int reg)
{
	struct value value =
		value_plus(state->roles, cfa, (uint64_t)rule.offset);

	if (rule.expression && !expression_evaluate(state, rule, &cfa, &value))
		return UNDECIDED;
	switch (rule.how) {
	case CFI_AT_CFA:
		return is_below_sp(state, value) ? WRONG :
						   try_word(state, value, reg);
	case CFI_AT_EXPRESSION:
		return try_word(state, value, reg);
	case CFI_IS_REGISTER:
		return rule.reg < CFI_COLUMNS ?
			       try_value(state, state->reg[rule.reg], reg) :
			       UNDECIDED;
	case CFI_UNDEFINED:
		return UNDECIDED;
	default:
		return try_value(state, value, reg);
	}
}

/* Returns false unless some place surely has the entry value of `reg`. */
static bool find_place(const struct state *state, unsigned int reg,
		       struct value cfa, struct right_rule *place)
{
	struct cfi_rule *rule = &place->rule;

	*place = (struct right_rule){
		.rule = { .how = CFI_IS_CFA, .offset = (int32_t)-cfa.number }
	};
	if (try_rule(state, *rule, cfa, reg) == RIGHT)
		return true;
	for (unsigned int i = 0; i < state->slot_count; i++) {
		*rule = (struct cfi_rule){
			.how = CFI_AT_CFA,
			.offset = (int32_t)(state->slot[i].address.number -
					    cfa.number),
		};
		if (try_rule(state, *rule, cfa, reg) == RIGHT)
			return true;
	}
	for (unsigned int i = 0; i < CFI_COLUMNS; i++) {
		*rule = (struct cfi_rule){ .how = CFI_IS_REGISTER,
					   .reg = (reg + i) % CFI_COLUMNS };
		if (try_rule(state, *rule, cfa, reg) == RIGHT)
			return true;
	}
	return false;
}

static bool find_cfa(const struct state *state, const struct cfi_row *row,
		     struct right_rule *place)
{
	const struct cfi_abi *abi = state->abi;
	const unsigned int bases[] = { row->cfa.reg, abi->sp, abi->frame };
	struct cfi_rule sp = row->column[abi->sp];
	uint64_t bias = sp.how == CFI_IS_CFA ? -(uint64_t)sp.offset :
					       (uint64_t)abi->cfa_bias;

	for (size_t i = row->cfa.expression ? 1 : 0; i < COUNT_OF(bases); i++) {
		struct value base = state->reg[bases[i]];

		*place = (struct right_rule){
			{ .how = CFI_IS_REGISTER,
			  .reg = (uint16_t)bases[i],
			  .offset = (int32_t)(bias - base.number) },
			(int32_t)-base.vectors,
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
	enum answer answer = WRONG;

	if (value_equal(cfa, value_plus(state->roles, value_entry(abi->sp),
					(uint64_t)abi->cfa_bias)))
		return RIGHT;
	if (cfi_rule_uses_cfa(sp) && cfa.base != VALUE_INEXACT)
		answer = try_rule(state, sp, cfa, abi->sp);
	if (cfa.base == abi->sp || answer == RIGHT)
		return answer;
	/* On s390x, a caller's frame pointer equals its sp. */
	if (abi->cfa_bias && cfa.base == abi->frame &&
	    cfa.number == (uint64_t)abi->cfa_bias)
		return UNDECIDED;
	return switches || value_may_be(state->roles, cfa) & CFI_BIT(abi->sp) ?
		       UNDECIDED :
		       WRONG;
}

/* Returns false if the row has nothing to judge, or its CFA cannot be worked out. */
static bool stated_cfa(const struct state *state, const struct cfi_row *row,
		       struct value *cfa)
{
	/* An undefined return address ends the chain, so nothing else is used. */
	if (!row || row->column[row->return_column].how == CFI_UNDEFINED)
		return false;
	if (row->cfa.expression)
		return expression_evaluate(state, row->cfa, NULL, cfa);
	if (row->cfa.how != CFI_IS_REGISTER || row->cfa.reg >= CFI_COLUMNS)
		return false;
	*cfa = state_sum(state, row->cfa.reg, NO_REG,
			 (uint64_t)row->cfa.offset);
	return true;
}

void compare_row(struct comparison *result, const struct state *state,
		 const struct cfi_row *row, uint64_t columns, bool switches)
{
	const struct cfi_abi *abi = state->abi;
	enum answer answer;
	struct value cfa;

	result->right = result->wrong = 0;
	if (!stated_cfa(state, row, &cfa))
		return;
	answer = try_cfa(state, row, cfa, switches);
	if (answer == WRONG && find_cfa(state, row, &result->instead[CFI_CFA]))
		result->wrong = CFI_BIT(CFI_CFA);
	if (answer != RIGHT)
		return;
	result->right = CFI_BIT(CFI_CFA);
	cfi_each(column, columns) {
		unsigned int reg = column == abi->link ? state->link : column;

		answer = try_rule(state, compare_stated(abi, row, column), cfa,
				  reg);
		if (answer == RIGHT)
			result->right |= CFI_BIT(column);
		if (answer == WRONG &&
		    find_place(state, reg, cfa, &result->instead[column]))
			result->wrong |= CFI_BIT(column);
	}
}
