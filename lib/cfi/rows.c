/* Runs the instructions of an FDE. */
#include "lib/cfi/cfi.h"

enum {
	DW_CFA_nop,
	DW_CFA_set_loc,
	DW_CFA_advance_loc1,
	DW_CFA_advance_loc2,
	DW_CFA_advance_loc4,
	DW_CFA_offset_extended,
	DW_CFA_restore_extended,
	DW_CFA_undefined,
	DW_CFA_same_value,
	DW_CFA_register,
	DW_CFA_remember_state,
	DW_CFA_restore_state,
	DW_CFA_def_cfa,
	DW_CFA_def_cfa_register,
	DW_CFA_def_cfa_offset,
	DW_CFA_def_cfa_expression,
	DW_CFA_expression,
	DW_CFA_offset_extended_sf,
	DW_CFA_def_cfa_sf,
	DW_CFA_def_cfa_offset_sf,
	DW_CFA_val_offset,
	DW_CFA_val_offset_sf,
	DW_CFA_val_expression,
	DW_CFA_GNU_args_size = 0x2e,
	DW_CFA_GNU_negative_offset_extended,
	/* These three carry an operand in their low six bits. */
	DW_CFA_advance_loc = 0x40,
	DW_CFA_offset = 0x80,
	DW_CFA_restore = 0xc0,
};

static int32_t offset_of(struct cfi_bytes *code, bool is_signed,
			 uint64_t factor)
{
	int64_t offset = (int64_t)(cfi_leb(code, is_signed) * factor);

	code->failed |= offset != (int32_t)offset;
	return (int32_t)offset;
}

static uint16_t register_of(struct cfi_bytes *code)
{
	return (uint16_t)smaller(cfi_leb(code, false), UINT16_MAX);
}

static struct cfi_rule expression_of(struct cfi_bytes *code, enum cfi_how how)
{
	struct cfi_bytes text =
		cfi_take(code, (uint64_t)offset_of(code, false, 1));

	return (struct cfi_rule){ text.at, (int32_t)text.left, 0, how };
}

/* The rule that `op` gives to a register, whose number has been read. */
static struct cfi_rule rule_of(const struct cfi_rows *rows, unsigned int op,
			       uint64_t reg, struct cfi_bytes *code)
{
	uint64_t factor = rows->entry.data_alignment;
	struct cfi_rule rule = { .how = CFI_AT_CFA };

	switch (op) {
	case DW_CFA_val_offset:
	case DW_CFA_val_offset_sf:
		rule.how = CFI_IS_CFA;
		rule.offset =
			offset_of(code, op == DW_CFA_val_offset_sf, factor);
		return rule;
	case DW_CFA_offset_extended:
	case DW_CFA_offset_extended_sf:
		rule.offset = offset_of(code, op == DW_CFA_offset_extended_sf,
					factor);
		return rule;
	case DW_CFA_GNU_negative_offset_extended:
		rule.offset = offset_of(code, false, -factor);
		return rule;
	case DW_CFA_restore_extended:
		return rows->initial.column[reg % CFI_COLUMNS];
	case DW_CFA_undefined:
		return (struct cfi_rule){ .how = CFI_UNDEFINED };
	case DW_CFA_register:
		return (struct cfi_rule){ .how = CFI_IS_REGISTER,
					  .reg = register_of(code) };
	case DW_CFA_expression:
		return expression_of(code, CFI_AT_EXPRESSION);
	case DW_CFA_val_expression:
		return expression_of(code, CFI_IS_EXPRESSION);
	default:
		code->failed |= op != DW_CFA_same_value;
		return (struct cfi_rule){ .how = CFI_SAME };
	}
}

static void set_rule(struct cfi_rows *rows, unsigned int op, uint64_t reg,
		     struct cfi_bytes *code)
{
	struct cfi_rule rule = rule_of(rows, op, reg, code);

	if (reg < CFI_COLUMNS)
		rows->row.column[reg] = rule;
}

static void define_cfa(struct cfi_rows *rows, unsigned int op,
		       struct cfi_bytes *code)
{
	bool is_factored = op == DW_CFA_def_cfa_sf ||
			   op == DW_CFA_def_cfa_offset_sf;
	struct cfi_rule *cfa = &rows->row.cfa;

	/* DWARF gives no meaning to a change of one half of an expression. */
	code->failed |= cfa->how == CFI_IS_EXPRESSION && op != DW_CFA_def_cfa &&
			op != DW_CFA_def_cfa_sf;
	cfa->expression = NULL;
	cfa->how = CFI_IS_REGISTER;
	if (op != DW_CFA_def_cfa_offset && op != DW_CFA_def_cfa_offset_sf)
		cfa->reg = register_of(code);
	if (op != DW_CFA_def_cfa_register)
		cfa->offset =
			offset_of(code, is_factored,
				  is_factored ? rows->entry.data_alignment : 1);
}

/* Runs one instruction, which may move `end`. */
static void run(struct cfi_rows *rows, struct cfi_bytes *code)
{
	unsigned int op = (unsigned int)cfi_number(code, 1);
	uint64_t unit = rows->entry.code_alignment;

	switch (op & 0xc0 ?: op) {
	case DW_CFA_nop:
		break;
	case DW_CFA_set_loc:
		rows->end = cfi_pointer(code, rows->entry.encoding);
		break;
	case DW_CFA_advance_loc:
		rows->end += unit * (op & 0x3f);
		break;
	case DW_CFA_advance_loc1 ... DW_CFA_advance_loc4:
		rows->end += unit *
			     cfi_number(code, 1u << (op - DW_CFA_advance_loc1));
		break;
	case DW_CFA_offset:
		set_rule(rows, DW_CFA_offset_extended, op & 0x3f, code);
		break;
	case DW_CFA_restore:
		set_rule(rows, DW_CFA_restore_extended, op & 0x3f, code);
		break;
	case DW_CFA_remember_state:
		code->failed |= rows->depth == CFI_REMEMBERED;
		if (!code->failed)
			rows->remembered[rows->depth++] = rows->row;
		break;
	case DW_CFA_restore_state:
		code->failed |= !rows->depth;
		if (!code->failed)
			rows->row = rows->remembered[--rows->depth];
		break;
	case DW_CFA_def_cfa ... DW_CFA_def_cfa_offset:
	case DW_CFA_def_cfa_sf ... DW_CFA_def_cfa_offset_sf:
		define_cfa(rows, op, code);
		break;
	case DW_CFA_def_cfa_expression:
		rows->row.cfa = expression_of(code, CFI_IS_EXPRESSION);
		break;
	case DW_CFA_GNU_args_size:
		cfi_leb(code, false);
		break;
	default:
		set_rule(rows, op, cfi_leb(code, false), code);
	}
}

void cfi_rows_open(struct cfi_rows *rows, const struct cfi_entry *entry)
{
	struct cfi_bytes code = entry->initial;

	rows->entry = *entry;
	rows->depth = 0;
	rows->row = (struct cfi_row){ .cfa.how = CFI_UNDEFINED,
				      .return_column = entry->return_column };
	rows->initial = rows->row;
	while (code.left && !code.failed)
		run(rows, &code);
	rows->initial = rows->row;
	rows->entry.instructions.failed |= code.failed;
	rows->start = rows->end = entry->start;
}

bool cfi_rows_next(struct cfi_rows *rows)
{
	struct cfi_bytes *code = &rows->entry.instructions;

	rows->start = rows->end;
	while (code->left && !code->failed && rows->end == rows->start)
		run(rows, code);
	if (rows->end == rows->start || rows->end > rows->entry.end)
		rows->end = rows->entry.end;
	code->failed |= rows->end < rows->start;
	return !code->failed && rows->start < rows->end;
}
