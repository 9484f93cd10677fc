/* Reads .sframe as the walker does: by asking for the rule at each address. */
#include "commands/check/code.h"
#include "commands/check/stated.h"
#include "program/sframe.h"
#include "tools/native/native.h"

/* A value that a CFI rule cannot state stands as undefined, and so is undecided. */
static struct cfi_rule place_of(struct fwalk_sframe_value value,
				unsigned int column)
{
	if (value.base == FWALK_SFRAME_CFA)
		return (struct cfi_rule){ .how = value.in_memory ? CFI_AT_CFA :
								   CFI_IS_CFA,
					  .offset = (int32_t)value.offset };
	if (value.in_memory || value.offset)
		return (struct cfi_rule){ .how = CFI_UNDEFINED };
	if (value.base == column)
		return (struct cfi_rule){ .how = CFI_SAME };
	return (struct cfi_rule){ .how = CFI_IS_REGISTER, .reg = value.base };
}

/* `rule` is NULL for the outermost frame. */
static void set_row(struct cfi_row *row, const struct cfi_abi *abi,
		    const struct fwalk_sframe_rule *rule)
{
	*row = (struct cfi_row){ .cfa.how = CFI_UNDEFINED,
				 .return_column = abi->link };
	row->column[abi->link].how = CFI_UNDEFINED;
	if (!rule)
		return;
	row->cfa = (struct cfi_rule){
		.how = rule->cfa.in_memory ? CFI_UNDEFINED : CFI_IS_REGISTER,
		.reg = rule->cfa.base,
		.offset = (int32_t)rule->cfa.offset,
	};
	row->column[abi->link] = place_of(rule->ra, abi->link);
	row->column[abi->sp] = (struct cfi_rule){ .how = CFI_IS_CFA,
						  .offset = -abi->cfa_bias };
	row->column[abi->frame] = place_of(rule->fp, abi->frame);
}

/* An FDE need not be one function, so the CFI's bounds serve where it has any. */
static void read_code(struct stated *stated, const struct code *code,
		      const struct fwalk_sframe *sframe,
		      const struct stated *cfi,
		      const struct fwalk_region *bytes)
{
	struct stated_function *function = NULL;
	struct cfi_row row, last;
	uint64_t owner = 0;

	for (uint64_t pc = bytes->address; pc < bytes->address + bytes->size;
	     pc += 2) {
		const struct stated_function *known =
			stated_function_at(cfi, pc);
		struct fwalk_sframe_rule rule;
		enum fwalk_stop stop;
		bool has_rule = code->isa->native->fwalk_sframe_find(
			sframe, pc, &rule, &stop);
		uint64_t start;

		if (!has_rule && stop != FWALK_STOP_END)
			continue;
		start = known ? known->start : rule.fde_start;
		if (!function || function->end != pc || start != owner) {
			owner = start;
			function = array_add(&stated->functions);
			*function = (struct stated_function){
				.start = pc,
				.is_signal_frame = rule.is_signal_frame,
				.has_handlers = known && known->has_handlers,
			};
		}
		function->end = pc + 2;
		set_row(&row, &code->abi, has_rule ? &rule : NULL);
		if (function->start == pc ||
		    memcmp(&row, &last, sizeof(row)) != 0)
			stated_add_row(stated, pc, &row);
		last = row;
	}
}

void stated_read_sframe(struct stated *stated, const struct code *code,
			const struct fwalk_sframe *sframe)
{
	const struct cfi_abi *abi = &code->abi;
	struct stated cfi = { 0 };

	stated_read_cfi(&cfi, code->isa, &code->program);
	stated->columns = CFI_BIT(abi->link) | CFI_BIT(abi->frame) |
			  CFI_BIT(abi->sp);
	array_each(section, &code->sections)
		read_code(stated, code, sframe, &cfi, &section->bytes);
	stated_finish(stated);
	intern_free(&cfi.rows);
}
