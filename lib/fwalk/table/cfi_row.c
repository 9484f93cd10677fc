/* Turns a row of the CFI into the simplest kind of rule that can hold it. */
#include "recipes.h"

static struct column in_register(int reg)
{
	return (struct column){ .how = reg < 0 ? UNSUPPORTED : IS_SUM,
				.reg = (int8_t)reg };
}

static bool is_sum(const struct column *column, int reg, int32_t offset)
{
	return column->how == IS_SUM && column->reg == reg &&
	       column->offset == offset;
}

/*
 * Spells out what the row leaves unsaid. libgcc takes every register that has no
 * rule to be unchanged. With the code at hand, we know better of scratch ones.
 */
static void complete(struct row *row, const struct row *stated,
		     const struct survey *survey, const struct cie *cie)
{
	int link = isa_dwarf_register(cie->return_column);
	/* Millicode, which has another link register, keeps ra. */
	uint32_t kept = survey->evidence == FWALK_CFI_ALONE ||
					cie->is_signal_frame ?
				UINT32_MAX :
				ISA_PRESERVED | REG_BIT(ISA_RA);
	struct column *sp = &row->column[SP_COLUMN];

	row->cfa = stated->cfa;
	for (unsigned int i = 0; i < survey->carried_count; i++) {
		int reg = survey->carried[i];

		row->column[i] = stated->column[i];
		if (reg == link && !cie->is_signal_frame)
			row->column[i].how = UNDEFINED;
		else if (row->column[i].how == UNSTATED && kept & REG_BIT(reg))
			row->column[i] = in_register(reg);
	}
	*sp = stated->column[SP_COLUMN];
	if (sp->how == UNDEFINED || is_sum(sp, ISA_SP, 0) ||
	    is_sum(sp, TERM_CFA, -ISA_CFA_BIAS))
		sp->how = UNSTATED;
	row->column[RETURN_COLUMN] = stated->column[RETURN_COLUMN];
	if (row->column[RETURN_COLUMN].how == UNSTATED)
		row->column[RETURN_COLUMN] = in_register(link);
}

static bool is_near(const struct column *column)
{
	return column->how < IS_EXPRESSION && column->offset > INT32_MIN / 2 &&
	       column->offset < INT32_MAX / 2;
}

/*
 * Go's CFA is the caller's sp, and s390x's ABI puts it higher. In the ABI's terms
 * such a row needs no recipe, and so can be compared with the code.
 */
static void add_bias(struct row *row, const struct survey *survey)
{
	struct column *link = &row->column[RETURN_COLUMN];

	if (!is_sum(&row->column[SP_COLUMN], TERM_CFA, 0) ||
	    !is_near(&row->cfa) || !is_near(link))
		return;
	for (unsigned int i = 0; i < survey->carried_count; i++) {
		if (row->column[i].how >= AT_SUM ||
		    (row->column[i].how == IS_SUM &&
		     row->column[i].reg == TERM_CFA))
			return;
	}
	row->cfa.offset += ISA_CFA_BIAS;
	if (link->reg == TERM_CFA)
		link->offset -= ISA_CFA_BIAS;
	row->column[SP_COLUMN].how = UNSTATED;
}

/* Sets the rule's kind, base, offset and link. False if they cannot hold it. */
static bool describe_cfa(struct rule *rule, const struct column *cfa)
{
	struct term term = { .reg = cfa->reg, .offset = (uint64_t)cfa->offset };

	if (cfa->how == IS_EXPRESSION &&
	    !fwalk_cfi_expression(column_expression(cfa), false, &term))
		return false;
	rule->kind = term.indirect ? RULE_INDIRECT : RULE_FRAME;
	rule->base = term.reg < 0 ? ISA_SP : (uint8_t)term.reg;
	rule->offset = (int32_t)term.offset;
	rule->link = (int16_t)term.link;
	return term.reg >= 0 && rule->offset == (int64_t)term.offset &&
	       rule->link == (int64_t)term.link;
}

/* Sets `place`. False if the column has a rule, but no place can hold it. */
static bool describe_column(const struct rule *rule,
			    const struct column *column, int16_t *place)
{
	*place = PLACE_LOST;
	if (column->how == IS_SUM && column->reg >= 0 && !column->offset)
		*place = place_in_register((unsigned int)column->reg);
	else if (column->how == AT_SUM && column->reg == (int)rule->base)
		*place = place_in_memory(PLACE_AT_BASE, column->offset);
	else if (column->how == AT_SUM && column->reg == TERM_CFA)
		*place = rule->kind == RULE_INDIRECT ?
				 place_in_memory(PLACE_AT_CFA, column->offset) :
				 place_in_frame(column->offset, rule->offset);
	return *place || column->how < IS_SUM;
}

/* False if the row needs a recipe. */
static bool describe(struct rule *rule, const struct row *row,
		     const struct survey *survey)
{
	bool fits = describe_cfa(rule, &row->cfa);

	fits &= describe_column(rule, &row->column[RETURN_COLUMN], &rule->ra);
	for (unsigned int i = 0; i < survey->carried_count; i++)
		fits &= describe_column(rule, &row->column[i],
					&rule->carried[i]);
	if (row->column[SP_COLUMN].how == UNSTATED)
		return fits;
	fits &= rule->kind == RULE_FRAME &&
		describe_column(rule, &row->column[SP_COLUMN], &rule->link);
	rule->kind = RULE_SAVED_SP;
	return fits;
}

static uint32_t registers_of(const struct column *column)
{
	if (column->how >= IS_EXPRESSION)
		return fwalk_cfi_registers(column_expression(column));
	return column->how >= IS_SUM && column->reg >= 0 ?
		       REG_BIT(column->reg) :
		       0;
}

/*
 * Any row may be that of a call. With the code at hand, the builder will see which
 * are, so here it asks only for the registers that survive calls.
 */
static void want_registers(struct survey *survey, const struct cie *cie,
			   const struct row *row)
{
	int link = isa_dwarf_register(cie->return_column);
	uint32_t read = registers_of(&row->cfa) |
			registers_of(&row->column[SP_COLUMN]) |
			registers_of(&row->column[RETURN_COLUMN]);
	uint32_t among = ISA_PRESERVED & ISA_GENERAL;

	for (unsigned int i = 0; i < survey->carried_count; i++)
		read |= registers_of(&row->column[i]);
	if (survey->evidence == FWALK_CFI_ALONE && !cie->is_signal_frame) {
		/* A call through another link register may keep any register. */
		among = survey->wanted & REG_BIT(ISA_RA) ?
				UINT32_MAX :
				ISA_PRESERVED | ISA_GENERAL;
		among &= ~(link < 0 ? 0 : REG_BIT(link));
	}
	survey->wanted |= read & among;
	/* The caller of such a frame may have its return address in ra still. */
	if (link != ISA_RA &&
	    (!cie->is_signal_frame || row->column[RETURN_COLUMN].how != IS_SUM))
		survey->wanted |= REG_BIT(ISA_RA);
}

/*
 * Is a signal frame's caller just as the frame itself, but for its pc? GCC describes
 * a thunk so, in an FDE of one row. An injected call ends so.
 */
static bool only_jumps(const struct rule *rule, const struct survey *survey)
{
	for (unsigned int i = 0; i < survey->carried_count; i++) {
		if (rule->carried[i] != place_in_register(survey->carried[i]))
			return false;
	}
	return rule->kind == RULE_FRAME && rule->base == ISA_SP &&
	       rule->offset == ISA_CFA_BIAS && place_register_bit(rule->ra);
}

struct rule fwalk_cfi_rule(struct survey *survey, const struct cie *cie,
			   const struct row *stated, bool is_only_row)
{
	struct rule rule = { .base = ISA_SP };
	struct row row;
	bool fits;

	complete(&row, stated, survey, cie);
	add_bias(&row, survey);
	if (row.column[RETURN_COLUMN].how == UNDEFINED)
		return (struct rule){ .kind = RULE_END };
	if (row.cfa.how == UNSUPPORTED || row.cfa.offset == TOO_FAR ||
	    row.column[RETURN_COLUMN].how == UNSUPPORTED ||
	    row.column[SP_COLUMN].how == UNSUPPORTED)
		return (struct rule){ .kind = RULE_UNSUPPORTED };
	want_registers(survey, cie, &row);
	fits = describe(&rule, &row, survey);
	if (fits && cie->is_signal_frame && only_jumps(&rule, survey))
		return (struct rule){
			.kind = !is_only_row || rule.ra == place_in_register(
								   ISA_RA) ?
					RULE_RESUME :
					RULE_FORWARD,
			.link = THUNK_RETURNS,
			.ra = rule.ra
		};
	if (!fits || cie->is_signal_frame)
		fwalk_recipe_from_row(survey, &rule, &row,
				      cie->is_signal_frame);
	return rule;
}
