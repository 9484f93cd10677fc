/* Goes through the code in order, and turns the verdicts into counts and findings. */
#include "commands/check/findings.h"

#include "base/phrase.h"
#include "commands/check/verdicts.h"
#include "program/columns.h"
#include "program/sframe.h"

struct collector {
	struct checked_file *file;
	struct code code;
	struct stated stated;
	fault_list faults;
	size_t next_fault;
	size_t newest[CFI_COLUMNS]; /* each column's finding, plus one */
	uint64_t code_end; /* of the last instruction that is no padding */
	bool runs_on; /* from that one */
};

static const char *describe(const struct isa *isa, struct cfi_rule rule,
			    int32_t vectors, unsigned int column)
{
	if (rule.expression)
		return "by an expression";
	if (vectors)
		return phrase("%s%+d%+d*vlenb", columns_name(isa, rule.reg),
			      rule.offset, vectors);
	if (column == CFI_CFA)
		return phrase("%s%+d", columns_name(isa, rule.reg),
			      rule.offset);
	if (rule.how == CFI_IS_REGISTER)
		return phrase("in %s", columns_name(isa, rule.reg));
	return phrase("%s cfa%+d", rule.how == CFI_AT_CFA ? "at" : "as",
		      rule.offset);
}

static const char *function_name(const struct collector *c, uint64_t pc)
{
	const struct stated_function *function =
		stated_function_at(&c->stated, pc);

	if (function && !symbols_function(c->file->symbols, pc))
		return phrase("[%s]", phrase_address(function->start));
	return symbols_name(c->file->symbols, pc, false);
}

/* Lengthens the column's newest finding if `found` continues it. */
static struct finding *add(struct collector *c, size_t *newest,
			   struct finding found)
{
	struct finding *last = *newest ? &c->file->findings.item[*newest - 1] :
					 NULL;

	if (!last || last->end != found.pc || last->reg != found.reg ||
	    last->stated != found.stated || last->right != found.right ||
	    !text_equal(last->function, found.function)) {
		last = array_add(&c->file->findings);
		*last = found;
		*newest = c->file->findings.count;
	}
	last->end = found.end;
	last->instructions++;
	/* Exceptions never follow SFrame. */
	last->breaks_exceptions =
		!c->file->by_sframe &&
		(last->breaks_exceptions || found.breaks_exceptions);
	return last;
}

static const char *kind_of(const struct cfi_abi *abi, const struct fault *fault)
{
	if (fault->is_released)
		return "stale";
	if (fault->column == CFI_CFA)
		return "wrong-cfa";
	return fault->column == abi->link ? "wrong-return-address" :
					    "wrong-register";
}

static void add_fault(struct collector *c, const struct fault *fault,
		      const struct stated_function *function,
		      const struct insn *insn)
{
	const struct isa *isa = c->code.isa;
	const struct cfi_abi *abi = &c->code.abi;
	unsigned int column = fault->column;
	uint64_t end = fault->pc + insn->length;
	const struct cfi_row *next = stated_row_at(function, end);
	struct finding *finding = add(
		c, &c->newest[column],
		(struct finding){
			.pc = fault->pc,
			.end = end,
			.function = function_name(c, fault->pc),
			.kind = kind_of(abi, fault),
			.reg = columns_title(isa, column),
			.stated = describe(
				isa,
				compare_stated(
					abi, stated_row_at(function, fault->pc),
					column),
				0, column),
			.right = describe(isa, fault->instead.rule,
					  fault->instead.vectors, column),
			.breaks_exceptions = fault->is_at_call,
		});
	struct cfi_rule then = next ? compare_stated(abi, next, column) :
				      (struct cfi_rule){ 0 };

	/* The right rule does come, after straight code. */
	if (insn->flow == FLOW_NEXT &&
	    (column == CFI_CFA || !fault->is_released) &&
	    !fault->instead.vectors &&
	    !memcmp(&then, &fault->instead.rule, sizeof(then)))
		finding->kind = "late";
}

static void add_undecided(struct checked_file *file, uint64_t pc, uint64_t end)
{
	size_t count = file->undecided_code.count;

	if (count && file->undecided_code.item[count - 1].end == pc)
		file->undecided_code.item[count - 1].end = end;
	else
		*array_add(&file->undecided_code) =
			(struct code_range){ pc, end };
}

static void take_described(struct collector *c, uint64_t pc,
			   const struct stated_function *function,
			   const struct insn *insn)
{
	const struct spot *spot = code_spot(&c->code, pc);
	uint64_t all = verdicts_columns(&c->code, &c->stated) |
		       CFI_BIT(CFI_CFA);
	/* What is right for one function and wrong for another is not reported. */
	uint64_t wrong = spot->wrong & ~spot->right, left = wrong;
	uint64_t padding = larger(c->code_end, function->start);
	uint64_t right = spot->is_doubted || spot->is_partial ?
				 0 :
				 spot->right & ~spot->wrong;
	bool is_decided = (right | wrong) == all || wrong & CFI_BIT(CFI_CFA);

	for (; c->next_fault < c->faults.count; c->next_fault++) {
		const struct fault *fault = &c->faults.item[c->next_fault];

		if (fault->pc > pc)
			break;
		if (fault->pc == pc && left & CFI_BIT(fault->column)) {
			add_fault(c, fault, function, insn);
			left &= ~CFI_BIT(fault->column);
		}
	}
	c->file->wrong += wrong != 0;
	c->file->checked += is_decided || wrong;
	c->file->undecided += !is_decided && !wrong;
	/* No-ops that were not reached are not counted, but these may run. */
	if (padding < pc && (c->runs_on || !is_decided))
		add_undecided(c->file, padding, pc);
	if (!is_decided)
		add_undecided(c->file, pc, pc + insn->length);
	c->runs_on = code_runs_on(insn);
}

/* Unreached bytes may be data, and must not hide an instruction that follows. */
static void cut_at_known_code(const struct collector *c, uint64_t pc,
			      struct insn *insn)
{
	for (uint8_t size = 2; size < insn->length; size += 2) {
		const struct spot *spot = code_spot(&c->code, pc + size);

		if (spot && spot->length) {
			insn->length = size;
			insn->flow = FLOW_INVALID;
		}
	}
}

static void take_section(struct collector *c, const struct fwalk_region *bytes)
{
	struct instruction instruction;
	struct insn *insn = &instruction.insn;
	size_t newest = 0;

	for (uint64_t at = 0; at < bytes->size; at += insn->length) {
		uint64_t pc = bytes->address + at;
		const struct stated_function *function =
			stated_function_at(&c->stated, pc);
		bool is_reached = code_spot(&c->code, pc)->length;

		code_decode(&c->code, pc, &instruction);
		if (!is_reached)
			cut_at_known_code(c, pc, insn);
		if (!is_reached &&
		    (insn->is_padding || insn->flow == FLOW_INVALID)) {
			if (newest &&
			    c->file->findings.item[newest - 1].end == pc)
				c->file->findings.item[newest - 1].end +=
					insn->length;
			if (!insn->is_padding)
				c->runs_on = false;
			continue;
		}
		if (function) {
			take_described(c, pc, function, insn);
		} else {
			c->file->missing++;
			add(c, &newest,
			    (struct finding){
				    .pc = pc,
				    .end = pc + insn->length,
				    .function = function_name(c, pc),
				    .kind = "missing",
				    .breaks_exceptions =
					    insn->flow == FLOW_CALL &&
					    insn->link == c->code.abi.link,
			    });
		}
		c->code_end = pc + insn->length;
	}
}

static int compare_faults(const void *left, const void *right)
{
	const struct fault *a = left, *b = right;

	return COMPARE(a->pc, b->pc) ?: COMPARE(a->column, b->column);
}

static int compare_sections(const void *left, const void *right)
{
	const struct code_section *a = left, *b = right;

	return COMPARE(a->bytes.address, b->bytes.address);
}

static void read_rules(struct collector *c)
{
	const struct checked_file *file = c->file;
	struct fwalk_sframe sframe;

	if (!file->by_sframe)
		stated_read_cfi(&c->stated, c->code.isa, &c->code.program);
	else if (!isa_has_walker(c->code.isa, "sframe"))
		fail_input("%s is for %s, for which SFrame defines no ABI",
			   file->path, c->code.isa->name);
	else if (sframe_of_program(&sframe, file->program))
		stated_read_sframe(&c->stated, &c->code, &sframe);
	else
		fail_input("%s has no .sframe section", file->path);
}

void findings_collect(struct checked_file *file)
{
	struct collector c = { .file = file };

	code_open(&c.code, file->program);
	if (!c.code.sections.count)
		fail_input("%s has no code", file->path);
	file->symbols = symbols_open(file->program);
	read_rules(&c);
	c.faults = verdicts_find(&c.code, &c.stated);
	array_sort(&c.faults, compare_faults);
	array_sort(&c.code.sections, compare_sections);
	array_each(section, &c.code.sections)
		take_section(&c, &section->bytes);
	code_close(&c.code);
	intern_free(&c.stated.rows);
	free(c.faults.item);
}
