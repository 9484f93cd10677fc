/* Runs the instructions of one FDE, keeping only the columns that a rule has. */
#include "cfi.h"

enum {
	DW_CFA_nop = 0x00,
	DW_CFA_set_loc = 0x01,
	DW_CFA_advance_loc1 = 0x02,
	DW_CFA_advance_loc4 = 0x04,
	DW_CFA_offset_extended = 0x05,
	DW_CFA_restore_extended = 0x06,
	DW_CFA_undefined = 0x07,
	DW_CFA_same_value = 0x08,
	DW_CFA_register = 0x09,
	DW_CFA_remember_state = 0x0a,
	DW_CFA_restore_state = 0x0b,
	DW_CFA_def_cfa = 0x0c,
	DW_CFA_def_cfa_register = 0x0d,
	DW_CFA_def_cfa_offset = 0x0e,
	DW_CFA_def_cfa_expression = 0x0f,
	DW_CFA_expression = 0x10,
	DW_CFA_offset_extended_sf = 0x11,
	DW_CFA_def_cfa_sf = 0x12,
	DW_CFA_def_cfa_offset_sf = 0x13,
	DW_CFA_val_offset = 0x14,
	DW_CFA_val_offset_sf = 0x15,
	DW_CFA_val_expression = 0x16,
	DW_CFA_GNU_args_size = 0x2e,
	DW_CFA_GNU_negative_offset_extended = 0x2f,
	/* These three carry an operand in their low six bits. */
	DW_CFA_advance_loc = 0x40,
	DW_CFA_offset = 0x80,
	DW_CFA_restore = 0xc0,
};

#define MAX_REMEMBERED 16

struct machine {
	struct survey *survey;
	const struct cie *cie;
	uint64_t start;
	uint64_t pc;
	uint64_t end;
	struct row row;
	struct row initial;
	struct row remembered[MAX_REMEMBERED];
	unsigned int depth;
};

static int32_t narrow(uint64_t offset)
{
	return (int64_t)offset == (int32_t)offset ? (int32_t)offset : TOO_FAR;
}

/* An assignment this large would call memcpy, which we may not have. */
static void copy_row(struct row *to, const struct row *from)
{
	to->cfa = from->cfa;
	for (unsigned int i = 0; i <= RETURN_COLUMN; i++)
		to->column[i] = from->column[i];
}

static void fill(struct machine *m, uint64_t to, const struct rule *rule)
{
	rule_id id = fwalk_shapes_intern(m->survey, rule);

	for (m->pc += m->pc % 2; m->pc < to; m->pc += 2)
		survey_cell(m->survey, m->pc)->cfi = id & ID_MASK;
	m->pc = to;
}

static void advance(struct machine *m, uint64_t distance)
{
	struct rule rule;

	if (distance > m->end - m->pc)
		distance = m->end - m->pc;
	if (!distance)
		return;
	rule = fwalk_cfi_rule(m->survey, m->cie, &m->row,
			      distance == m->end - m->start);
	fill(m, m->pc + distance, &rule);
}

static void put_column(struct machine *m, unsigned int i,
		       const struct column *column)
{
	m->row.column[i] = column ? *column : m->initial.column[i];
}

/* Sets a register's rule: to `column`, or if that is NULL to the CIE's. */
static void put(struct machine *m, uint64_t number, const struct column *column)
{
	int reg = isa_dwarf_register(number);

	for (unsigned int i = 0; i < m->survey->carried_count; i++) {
		if (reg == m->survey->carried[i])
			put_column(m, i, column);
	}
	if (reg == ISA_SP)
		put_column(m, SP_COLUMN, column);
	if (number == m->cie->return_column)
		put_column(m, RETURN_COLUMN, column);
}

static struct column sum(enum how how, int reg, uint64_t offset)
{
	if (reg == TERM_CONSTANT || narrow(offset) == TOO_FAR)
		how = UNSUPPORTED;
	return (struct column){ .how = (uint8_t)how,
				.reg = (int8_t)reg,
				.offset = narrow(offset) };
}

static void set(struct machine *m, uint64_t number, struct column column)
{
	put(m, number, &column);
}

static void set_saved(struct machine *m, uint64_t number, uint64_t factored)
{
	set(m, number,
	    sum(AT_SUM, TERM_CFA, factored * m->cie->data_alignment));
}

static void set_value(struct machine *m, uint64_t number, uint64_t factored)
{
	set(m, number,
	    sum(IS_SUM, TERM_CFA, factored * m->cie->data_alignment));
}

static void set_register(struct machine *m, uint64_t number, uint64_t holder)
{
	set(m, number, sum(IS_SUM, isa_dwarf_register(holder), 0));
}

/* `how` is IS_EXPRESSION or AT_EXPRESSION. A simple one becomes a sum. */
static struct column read_expression(struct reader *reader, enum how how,
				     bool starts_with_cfa)
{
	struct reader bytes = reader_take(reader, fwalk_read_uleb(reader));
	struct term term;

	if (fwalk_cfi_expression(bytes, starts_with_cfa, &term) &&
	    term.reg != TERM_CONSTANT) {
		if (!term.indirect)
			return sum(how == IS_EXPRESSION ? IS_SUM : AT_SUM,
				   term.reg, term.offset);
		if (how == IS_EXPRESSION && !term.offset && starts_with_cfa)
			return sum(AT_SUM, term.reg, term.link);
	}
	/* A step of a recipe must have room for one more operation. */
	if (bytes.failed || bytes.rest.size >= UINT8_MAX)
		how = UNSUPPORTED;
	return (struct column){ .how = (uint8_t)how,
				.expression = bytes.rest.bytes,
				.size = (uint8_t)bytes.rest.size };
}

static void set_cfa_register(struct row *row, uint64_t number)
{
	row->cfa = sum(IS_SUM, isa_dwarf_register(number),
		       (uint64_t)(int64_t)row->cfa.offset);
}

static void set_cfa_offset(struct row *row, uint64_t offset)
{
	row->cfa.offset = narrow(offset);
}

/* The instructions whose first operand is a register. */
static bool run_on_register(struct machine *m, unsigned int op,
			    struct reader *reader)
{
	uint64_t number = fwalk_read_uleb(reader);

	switch (op) {
	case DW_CFA_offset_extended:
		set_saved(m, number, fwalk_read_uleb(reader));
		return true;
	case DW_CFA_offset_extended_sf:
		set_saved(m, number, fwalk_read_sleb(reader));
		return true;
	case DW_CFA_GNU_negative_offset_extended:
		set_saved(m, number, -fwalk_read_uleb(reader));
		return true;
	case DW_CFA_restore_extended:
		put(m, number, NULL);
		return true;
	case DW_CFA_undefined:
		set(m, number, (struct column){ .how = UNDEFINED });
		return true;
	case DW_CFA_same_value:
		set_register(m, number, number);
		return true;
	case DW_CFA_register:
		set_register(m, number, fwalk_read_uleb(reader));
		return true;
	case DW_CFA_expression:
	case DW_CFA_val_expression:
		set(m, number,
		    read_expression(reader,
				    op == DW_CFA_expression ? AT_EXPRESSION :
							      IS_EXPRESSION,
				    true));
		return true;
	case DW_CFA_val_offset:
		set_value(m, number, fwalk_read_uleb(reader));
		return true;
	case DW_CFA_val_offset_sf:
		set_value(m, number, fwalk_read_sleb(reader));
		return true;
	case DW_CFA_def_cfa:
		set_cfa_offset(&m->row, fwalk_read_uleb(reader));
		set_cfa_register(&m->row, number);
		return true;
	case DW_CFA_def_cfa_sf:
		set_cfa_offset(&m->row, fwalk_read_sleb(reader) *
						m->cie->data_alignment);
		/* fall through */
	case DW_CFA_def_cfa_register:
		set_cfa_register(&m->row, number);
		return true;
	default:
		return false;
	}
}

static bool run_one(struct machine *m, struct reader *reader)
{
	unsigned int op = (unsigned int)fwalk_read_number(reader, 1);
	uint64_t operand = op & 0x3f;

	switch (op < DW_CFA_advance_loc ? op : op & 0xc0) {
	case DW_CFA_advance_loc1 ... DW_CFA_advance_loc4:
		operand = fwalk_read_number(reader,
					    1u << (op - DW_CFA_advance_loc1));
		/* fall through */
	case DW_CFA_advance_loc:
		advance(m, operand * m->cie->code_alignment);
		return true;
	case DW_CFA_set_loc:
		operand = fwalk_read_pointer(reader, m->cie->encoding);
		if (operand < m->pc || reader->failed)
			return false;
		advance(m, operand - m->pc);
		return true;
	case DW_CFA_offset:
		set_saved(m, operand, fwalk_read_uleb(reader));
		return true;
	case DW_CFA_restore:
		put(m, operand, NULL);
		return true;
	case DW_CFA_remember_state:
		if (m->depth == MAX_REMEMBERED)
			return false;
		copy_row(&m->remembered[m->depth++], &m->row);
		return true;
	case DW_CFA_restore_state:
		if (!m->depth)
			return false;
		copy_row(&m->row, &m->remembered[--m->depth]);
		return true;
	case DW_CFA_def_cfa_offset:
		set_cfa_offset(&m->row, fwalk_read_uleb(reader));
		return true;
	case DW_CFA_def_cfa_offset_sf:
		set_cfa_offset(&m->row, fwalk_read_sleb(reader) *
						m->cie->data_alignment);
		return true;
	case DW_CFA_def_cfa_expression:
		m->row.cfa = read_expression(reader, IS_EXPRESSION, false);
		return true;
	case DW_CFA_GNU_args_size:
		fwalk_read_uleb(reader);
		return true;
	case DW_CFA_nop:
		return true;
	default:
		return run_on_register(m, op, reader);
	}
}

static bool run_all(struct machine *m, struct reader reader)
{
	while (reader.rest.size) {
		if (!run_one(m, &reader))
			return false;
	}
	return !reader.failed;
}

static void run_fde(struct machine *m, struct reader instructions)
{
	bool understood;

	m->row.cfa = (struct column){ .how = UNSUPPORTED };
	for (unsigned int i = 0; i <= RETURN_COLUMN; i++)
		m->row.column[i] = (struct column){ .how = UNSTATED };
	copy_row(&m->initial, &m->row);
	understood = run_all(m, m->cie->instructions);
	copy_row(&m->initial, &m->row);
	if (understood && run_all(m, instructions))
		advance(m, m->end - m->pc);
	else
		fill(m, m->end, &(struct rule){ .kind = RULE_UNSUPPORTED });
}

void fwalk_cfi_run(struct survey *survey, const struct cie *cie,
		   struct reader instructions, uint64_t start, uint64_t end)
{
	size_t scratch = survey->space.high;
	/* It is too large for the stack that firmware has. */
	struct machine *m = space_scratch(&survey->space, sizeof(*m));

	if (!m) {
		survey->error = FWALK_ERROR_NO_ROOM;
		return;
	}
	m->survey = survey;
	m->cie = cie;
	m->start = m->pc = start;
	m->end = end;
	m->depth = 0;
	run_fde(m, instructions);
	survey->space.high = scratch;
}
