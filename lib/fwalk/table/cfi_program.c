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

enum how {
	UNSTATED,
	UNDEFINED,
	UNSUPPORTED,
	IN_REGISTER,
	IN_MEMORY
};

/* A value is in register `reg`, or in memory at `reg` (or TERM_CFA) + offset. */
struct column {
	uint8_t how;
	int8_t reg;
	int32_t offset;
};

#define RETURN_COLUMN CARRIED
#define MAX_REMEMBERED 16

struct row {
	int8_t cfa_reg; /* negative if the CFA is beyond us */
	bool cfa_indirect;
	int16_t cfa_link;
	int32_t cfa_offset;
	struct column column[CARRIED + 1];
};

/* An offset that no rule can hold. */
#define TOO_FAR INT32_MIN

struct machine {
	struct survey *survey;
	const struct cie *cie;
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

static int16_t place_of(const struct row *row, unsigned int index, int home)
{
	const struct column *column = &row->column[index];

	if (column->how == UNSTATED && home >= 0)
		return place_in_register((unsigned int)home);
	if (column->how == IN_REGISTER)
		return place_in_register((unsigned int)column->reg);
	if (column->how == IN_MEMORY && column->reg == row->cfa_reg)
		return place_in_memory(PLACE_AT_BASE, column->offset);
	if (column->how != IN_MEMORY || column->reg != TERM_CFA)
		return PLACE_LOST;
	if (row->cfa_indirect)
		return place_in_memory(PLACE_AT_CFA, column->offset);
	return place_in_frame(column->offset, row->cfa_offset);
}

static struct rule rule_of(const struct machine *m)
{
	const struct row *row = &m->row;
	int link = isa_dwarf_register(m->cie->return_column);
	struct rule rule = {
		.kind = row->cfa_indirect ? RULE_INDIRECT : RULE_FRAME,
		.base = (uint8_t)row->cfa_reg,
		.offset = row->cfa_offset,
		.link = row->cfa_link,
		.ra = place_of(row, RETURN_COLUMN, link),
	};

	if (row->column[RETURN_COLUMN].how == UNDEFINED)
		return (struct rule){ .kind = RULE_END };
	if (row->cfa_reg < 0 || row->cfa_offset == TOO_FAR || !rule.ra)
		return (struct rule){ .kind = RULE_UNSUPPORTED };
	for (unsigned int i = 0; i < m->survey->carried_count; i++) {
		int reg = m->survey->carried[i];
		/* Millicode, which has another link register, keeps ra. */
		bool kept = ISA_PRESERVED & REG_BIT(reg) || reg == ISA_RA;

		if (reg != link)
			rule.carried[i] = place_of(row, i, kept ? reg : -1);
	}
	return rule;
}

static void fill(struct machine *m, uint64_t to, const struct rule *rule)
{
	rule_id id = fwalk_shapes_intern(m->survey, rule);

	for (m->pc += m->pc % 2; m->pc < to; m->pc += 2)
		survey_cell(m->survey, m->pc)->cfi = id;
	m->pc = to;
}

static void advance(struct machine *m, uint64_t distance)
{
	struct rule rule = rule_of(m);

	if (distance > m->end - m->pc)
		distance = m->end - m->pc;
	if (!distance)
		return;
	/* A register that survives calls may be in use during one. */
	fwalk_shapes_want(m->survey, &rule, ISA_PRESERVED & ISA_GENERAL);
	if (isa_dwarf_register(m->cie->return_column) != ISA_RA &&
	    rule.kind >= RULE_FRAME)
		m->survey->wanted |= REG_BIT(ISA_RA);
	fill(m, m->pc + distance, &rule);
}

/* Sets a register's rule: to `column`, or if that is NULL to the CIE's. */
static void put(struct machine *m, uint64_t number, const struct column *column)
{
	for (unsigned int i = 0; i <= RETURN_COLUMN; i++) {
		if (i == RETURN_COLUMN ?
			    number == m->cie->return_column :
			    isa_dwarf_register(number) == m->survey->carried[i])
			m->row.column[i] = column ? *column :
						    m->initial.column[i];
	}
}

static void set(struct machine *m, uint64_t number, enum how how, int reg,
		uint64_t offset)
{
	put(m, number,
	    &(struct column){ (uint8_t)how, (int8_t)reg, narrow(offset) });
}

static void set_saved(struct machine *m, uint64_t number, uint64_t factored)
{
	set(m, number, IN_MEMORY, TERM_CFA, factored * m->cie->data_alignment);
}

static void set_register(struct machine *m, uint64_t number, uint64_t holder)
{
	int reg = isa_dwarf_register(holder);

	set(m, number, reg < 0 ? UNSUPPORTED : IN_REGISTER, reg, 0);
}

static bool read_expression(struct reader *reader, bool starts_with_cfa,
			    struct term *term)
{
	return fwalk_cfi_expression(reader_take(reader,
						fwalk_read_uleb(reader)),
				    starts_with_cfa, term) &&
	       term->reg != TERM_CONSTANT;
}

/* The expression gives the register's address, or else its value. */
static void set_expression(struct machine *m, uint64_t number,
			   struct reader *reader, bool gives_value)
{
	struct term term;
	bool known = read_expression(reader, true, &term);

	if (known && !gives_value && !term.indirect)
		set(m, number, IN_MEMORY, term.reg, term.offset);
	else if (known && gives_value && !term.offset && term.indirect)
		set(m, number, IN_MEMORY, term.reg, term.link);
	else if (known && gives_value && !term.offset && term.reg >= 0)
		set(m, number, IN_REGISTER, term.reg, 0);
	else
		set(m, number, UNSUPPORTED, 0, 0);
}

static void set_cfa_register(struct row *row, uint64_t number)
{
	row->cfa_reg = (int8_t)isa_dwarf_register(number);
	row->cfa_indirect = false;
	row->cfa_link = 0;
}

static void set_cfa_expression(struct row *row, struct reader *reader)
{
	struct term term;

	row->cfa_reg = -1;
	if (!read_expression(reader, false, &term) ||
	    (int64_t)term.link != (int16_t)term.link)
		return;
	row->cfa_reg = (int8_t)term.reg;
	row->cfa_indirect = term.indirect;
	row->cfa_link = (int16_t)term.link;
	row->cfa_offset = narrow(term.offset);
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
		set(m, number, UNDEFINED, 0, 0);
		return true;
	case DW_CFA_same_value:
		set_register(m, number, number);
		return true;
	case DW_CFA_register:
		set_register(m, number, fwalk_read_uleb(reader));
		return true;
	case DW_CFA_expression:
	case DW_CFA_val_expression:
		set_expression(m, number, reader, op == DW_CFA_val_expression);
		return true;
	case DW_CFA_val_offset:
	case DW_CFA_val_offset_sf:
		/* In practice this is sp's, which the CFA gives us anyway. */
		fwalk_read_uleb(reader);
		set(m, number, UNSUPPORTED, 0, 0);
		return true;
	case DW_CFA_def_cfa:
		m->row.cfa_offset = narrow(fwalk_read_uleb(reader));
		set_cfa_register(&m->row, number);
		return true;
	case DW_CFA_def_cfa_sf:
		m->row.cfa_offset = narrow(fwalk_read_sleb(reader) *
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
		m->remembered[m->depth++] = m->row;
		return true;
	case DW_CFA_restore_state:
		if (!m->depth)
			return false;
		m->row = m->remembered[--m->depth];
		return true;
	case DW_CFA_def_cfa_offset:
		m->row.cfa_offset = narrow(fwalk_read_uleb(reader));
		return true;
	case DW_CFA_def_cfa_offset_sf:
		m->row.cfa_offset = narrow(fwalk_read_sleb(reader) *
					   m->cie->data_alignment);
		return true;
	case DW_CFA_def_cfa_expression:
		set_cfa_expression(&m->row, reader);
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

void fwalk_cfi_run(struct survey *survey, const struct cie *cie,
		   struct reader instructions, uint64_t start, uint64_t end)
{
	struct machine m;
	bool understood;

	m.survey = survey;
	m.cie = cie;
	m.pc = start;
	m.end = end;
	m.depth = 0;
	m.initial = m.row = (struct row){ .cfa_reg = -1 };
	understood = run_all(&m, cie->instructions);
	m.initial = m.row;
	if (understood && run_all(&m, instructions))
		advance(&m, end - m.pc);
	else
		fill(&m, end, &(struct rule){ .kind = RULE_UNSUPPORTED });
}
