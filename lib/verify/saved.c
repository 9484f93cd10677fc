#include "lib/verify/saved.h"

#include "lib/base/pool.h"
#include "lib/cfi/abi.h"
#include "lib/log/log_writer.h"
#include "lib/verify/leftovers.h"
#include "lib/verify/rows.h"

#define KEPT_CALLS 4096
#define MOST_SAVED 24
#define BUCKETS 1024
/* An address this close below sp is on the same stack. */
#define NEAR_SP 65536
#define FIRST_VALUE UINT64_C(0x5a5a5a5a5a5a5a00)

struct kept_call {
	uint64_t serial;
	uint64_t value[MOST_SAVED];
};

/* One rule that is wrong at one pc, and its first failure. */
struct wrong_rule {
	struct wrong_rule *next; /* in its bucket */
	uint64_t pc, column, count;
	uint64_t positions; /* a set */
	struct sites_step first;
	uint64_t truth, given;
	const char *fault; /* in place of `given`, or NULL */
};

struct saved {
	const struct truth *truth;
	struct cfi_abi abi;
	const struct task *task;
	struct cfi_thread thread;
	struct context_units units;
	struct rows rows;
	struct leftovers leftovers;
	uint64_t serial; /* the shadow stack's, at the step before */
	struct sites_step step;
	uint64_t pc; /* of that step */
	bool is_wrong, is_partial;
	/* If it is a call, and the rule has the return address in a register: */
	bool relies_on_link;
	uint64_t link, return_address;
	uint64_t right, wrong, no_rule, unjudged;
	struct kept_call calls[KEPT_CALLS];
	struct wrong_rule *bucket[BUCKETS];
};

static bool read_register(void *context, uint64_t number, uint64_t *value)
{
	const struct saved *saved = context;
	const struct cfi_abi *abi = &saved->abi;

	if (number == CFI_VLENB) {
		*value = saved->task->units.vectors_size / 32;
		return *value;
	}
	if (number >= 2 * (uint64_t)abi->first_float)
		return false;
	*value = number < abi->first_float ?
			 saved->truth->view->regs->reg[number] :
			 saved->units.fpr[cfi_float_number(
				 abi, (unsigned int)number)];
	return true;
}

static bool read_word(void *context, uint64_t address, uint64_t *value)
{
	const struct saved *saved = context;

	return fwalk_read(&saved->truth->view->memory, address, value);
}

/*
 * A task starts with zeros in its registers and on its stack, so a wrong rule would
 * often give the right value. The ABI lets these registers start with anything.
 */
static void make_distinct(struct task *task, const struct cfi_abi *abi)
{
	cfi_each(reg, abi->saved & ~CFI_BIT(abi->frame)) {
		if (reg < abi->first_float)
			task->context.regs.reg[reg] = FIRST_VALUE + reg;
		else
			task->units.fpr[cfi_float_number(abi, reg)] =
				FIRST_VALUE + reg;
	}
}

struct saved *saved_open(struct task *task, const struct truth *truth)
{
	struct saved *saved = pool_take_zeroed(sizeof(*saved));
	const struct elf *elf = &truth->view->modules->elf;

	saved->truth = truth;
	saved->abi = *cfi_abi(elf->header.e_machine);
	if (elf_section_named(elf, CFI_GO_SECTION).sh_size)
		cfi_abi_change_to_go(&saved->abi);
	saved->task = task;
	saved->thread = (struct cfi_thread){ saved, read_register, read_word,
					     saved->abi.is_big_endian };
	saved->units.has_fpu = task->units.has_fpu;
	if (!task->units.has_fpu)
		saved->abi.saved &= CFI_BIT(saved->abi.first_float) - 1;
	make_distinct(task, &saved->abi);
	return saved;
}

/*
 * The newest call's place. Each stack has a run of places, from a point that its
 * bottom chooses. A call whose place has been taken since is judged only in part.
 */
static struct kept_call *place_of_call(struct saved *saved)
{
	const struct shadow *shadow = &saved->truth->shadow;
	uint64_t first = mix_bits(shadow->call[shadow->capacity].serial);

	return &saved->calls[(first + shadow->top) % KEPT_CALLS];
}

static void add_wrong(struct saved *saved, unsigned int column, uint64_t truth,
		      uint64_t given, const char *fault)
{
	uint64_t pc = saved->pc;
	struct wrong_rule **first = &saved->bucket[pc / 2 % BUCKETS], *rule;

	for (rule = *first; rule; rule = rule->next)
		if (rule->pc == pc && rule->column == column &&
		    rule->first.home == saved->step.home)
			break;
	if (!rule) {
		rule = pool_take(sizeof(*rule));
		*rule = (struct wrong_rule){
			*first,		pc,
			column,		.first = saved->step,
			.truth = truth, .given = given,
			.fault = fault
		};
		*first = rule;
	}
	rule->count++;
	rule->positions |= 1u << saved->step.position;
	saved->is_wrong = true;
}

/* The row of a call must still hold in the callee, where an exception would use it. */
static void judge_link(struct saved *saved)
{
	uint64_t value = 0;

	read_register(saved, saved->link, &value);
	if (value == saved->return_address)
		return;
	if (!saved->is_wrong) {
		--*(saved->is_partial ? &saved->unjudged : &saved->right);
		saved->wrong++;
	}
	add_wrong(saved, saved->abi.link, saved->return_address, value, NULL);
}

void saved_follow(struct saved *saved)
{
	const struct shadow *shadow = &saved->truth->shadow;
	uint64_t serial = shadow->call[shadow->top].serial;

	if (serial > saved->serial) {
		struct kept_call *call = place_of_call(saved);
		size_t count = 0;

		context_units_save(&saved->units);
		call->serial = serial;
		cfi_each(reg, saved->abi.saved)
			read_register(saved, reg, &call->value[count++]);
		if (saved->relies_on_link && !saved->truth->resumed &&
		    shadow->call[shadow->top].kind == SHADOW_CALL)
			judge_link(saved);
	}
	saved->relies_on_link = false;
	saved->serial = shadow->serial;
	leftovers_follow(&saved->leftovers, saved->truth, saved->task->steps);
}

/* What a rule gives. */
struct outcome {
	bool is_known;
	uint64_t value;
	const char *fault;
};

/* Neither ABI has a red zone. A frame that was left for another stack is safe. */
static bool is_below_sp(const struct saved *saved, uint64_t address,
			uint64_t cfa)
{
	unsigned int sp_column = saved->abi.sp;
	uint64_t sp = saved->truth->view->regs->reg[sp_column];

	return sp - address - 1 < NEAR_SP &&
	       (cfa >= sp || saved->rows.current.row.cfa.reg == sp_column);
}

static struct outcome apply(struct saved *saved, struct cfi_rule rule,
			    uint64_t reg, const uint64_t *cfa)
{
	struct outcome out = { .is_known = rule.how != CFI_UNDEFINED };

	if (rule.how == CFI_SAME || rule.how == CFI_IS_REGISTER) {
		out.is_known = read_register(
			saved, rule.how == CFI_SAME ? reg : rule.reg,
			&out.value);
		out.value += (uint64_t)rule.offset;
	} else if (rule.expression) {
		out.is_known =
			cfi_evaluate(&rule, &saved->thread, cfa, &out.value);
	} else if (cfa) {
		out.value = *cfa + (uint64_t)rule.offset;
	}
	if (!out.is_known || !cfa ||
	    (rule.how != CFI_AT_CFA && rule.how != CFI_AT_EXPRESSION))
		return out;
	if (rule.how == CFI_AT_CFA && is_below_sp(saved, out.value, *cfa))
		out.fault = "below-sp";
	else if (rule.how == CFI_AT_CFA && rule.offset < 0 &&
		 reg < saved->abi.first_float &&
		 leftovers_has(&saved->leftovers, out.value,
			       shadow_frame(&saved->truth->shadow, 0).serial))
		out.fault = "leftover";
	else if (!read_word(saved, out.value, &out.value))
		out.fault = "unreadable";
	return out;
}

static bool is_right(struct outcome out, uint64_t truth)
{
	return out.is_known && !out.fault && out.value == truth;
}

static void compare(struct saved *saved, unsigned int column,
		    struct outcome out, uint64_t truth)
{
	if (!out.is_known)
		saved->is_partial = true;
	else if (!is_right(out, truth))
		add_wrong(saved, column, truth, out.value, out.fault);
}

static void judge_return_address(struct saved *saved, const struct cfi_row *row,
				 uint64_t cfa)
{
	struct cfi_rule rule = row->column[row->return_column];
	struct outcome out = apply(saved, rule, row->return_column, &cfa);

	saved->return_address = saved->truth->chain.entry[1];
	compare(saved, saved->abi.link, out, saved->return_address);
	saved->link = rule.how == CFI_SAME ? row->return_column : rule.reg;
	saved->relies_on_link =
		saved->truth->next.branch.kind == BRANCH_CALL &&
		(rule.how == CFI_SAME || rule.how == CFI_IS_REGISTER) &&
		is_right(out, saved->return_address);
}

static void judge_row(struct saved *saved, const struct cfi_row *row,
		      const struct shadow_call *call)
{
	const struct cfi_abi *abi = &saved->abi;
	const struct kept_call *kept = place_of_call(saved);
	uint64_t true_cfa = call->sp + (uint64_t)abi->cfa_bias;
	struct outcome cfa = apply(saved, row->cfa, 0, NULL), sp;
	struct cfi_rule sp_rule = row->column[abi->sp];
	size_t count = 0;

	sp = apply(saved, sp_rule, abi->sp, &cfa.value);
	if (!cfa.is_known ||
	    (cfa.value != true_cfa &&
	     !(cfi_rule_uses_cfa(sp_rule) && is_right(sp, call->sp)))) {
		cfa.is_known &= sp.is_known;
		compare(saved, CFI_CFA, cfa, true_cfa);
		return;
	}
	if (sp_rule.how != CFI_SAME || !abi->sp_is_cfa)
		compare(saved, abi->sp, sp, call->sp);
	judge_return_address(saved, row, cfa.value);
	saved->is_partial |= kept->serial != call->serial;
	/* Millicode and outlined code may change any register for their callers. */
	if (kept->serial != call->serial || call->millicode)
		return;
	cfi_each(reg, abi->saved)
		compare(saved, reg,
			apply(saved, row->column[reg], reg, &cfa.value),
			kept->value[count++]);
}

void saved_judge(struct saved *saved, struct sites_step step)
{
	const struct truth *truth = saved->truth;
	const struct shadow_call *call = &truth->shadow.call[truth->shadow.top];
	const struct cfi_rows *rows;

	if (!truth->judged)
		return;
	rows = rows_find(&saved->rows, truth->view, truth->chain.entry[0]);
	if (!rows) {
		saved->no_rule++;
		return;
	}
	saved->step = step;
	saved->pc = truth->chain.entry[0];
	saved->is_wrong = false;
	saved->is_partial =
		(call->kind != SHADOW_CALL && call->kind != SHADOW_HANDLER) ||
		rows->entry.is_signal_frame ||
		rows->row.column[rows->row.return_column].how == CFI_UNDEFINED;
	if (!saved->is_partial) {
		context_units_save(&saved->units);
		judge_row(saved, &rows->row, call);
	}
	if (saved->is_wrong)
		saved->wrong++;
	else if (saved->is_partial)
		saved->unjudged++;
	else
		saved->right++;
}

static void log_rule(const struct saved *saved, const struct wrong_rule *rule)
{
	log_begin("rule");
	log_put_task(saved->task->number);
	log_put_layout(rule->first.layout);
	log_put_address("pc", rule->pc);
	log_put_number("column", rule->column);
	log_put_number("count", rule->count);
	log_put_number("positions", rule->positions);
	log_put_number("step", rule->first.number);
	log_put_address("truth", rule->truth);
	if (rule->fault)
		log_put_word("fault", rule->fault);
	else
		log_put_address("given", rule->given);
	log_end();
}

void saved_log(const struct saved *saved)
{
	log_begin("rules");
	log_put_task(saved->task->number);
	log_put_number("right", saved->right);
	log_put_number("wrong", saved->wrong);
	log_put_number("no_rule", saved->no_rule);
	log_put_number("unjudged", saved->unjudged);
	log_end();
	for (size_t i = 0; i < BUCKETS; i++)
		for (const struct wrong_rule *rule = saved->bucket[i]; rule;
		     rule = rule->next)
			log_rule(saved, rule);
}
