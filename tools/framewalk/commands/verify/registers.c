/* --registers: the steps at which the CFI's rules gave a wrong value. */
#include "base/phrase.h"
#include "commands/verify/verify.h"
#include "program/columns.h"

static const struct field count_fields[] = {
	FIELD(rule_results, right),
	FIELD(rule_results, wrong),
	FIELD(rule_results, no_rule),
	FIELD(rule_results, unjudged),
	{ 0 },
};

static const struct field rule_fields[] = {
	ADDRESS_FIELD(wrong_rule, pc),
	FIELD(wrong_rule, count),
	FIELD(wrong_rule, step),
	ADDRESS_FIELD(wrong_rule, truth),
	ADDRESS_FIELD(wrong_rule, given),
	FIELD(wrong_rule, fault),
	{ 0 },
};

static struct rule_results *rules_of(const struct run *task)
{
	return &((struct results *)task->state)->rules;
}

void registers_take(struct run *run, const struct log_record *record)
{
	struct rule_results *rules = rules_of(session_task(run, record));
	struct wrong_rule *rule;

	if (log_is(record, "rules")) {
		fields_read(rules, count_fields, record);
		return;
	}
	rule = array_add(&rules->sites);
	fields_read(rule, rule_fields, record);
	rule->reg = columns_title(run->isa,
				  (unsigned int)log_number(record, "column"));
	rule->positions = log_number(record, "positions");
	rule->layout = log_number(record, "layout");
}

static int compare_rules(const void *left, const void *right)
{
	const struct wrong_rule *a = left, *b = right;

	return COMPARE(b->count, a->count)	 ?:
		       COMPARE(a->step, b->step) ?:
						   strcmp(a->reg, b->reg);
}

void registers_finish(const struct run *task)
{
	array_sort(&rules_of(task)->sites, compare_rules);
}

const char *registers_failure(const struct run *run, int position)
{
	uint64_t count = 0;

	run_each_task(task, run) {
		if (verify_options(run)->registers &&
		    !HAS(rules_of(task), right))
			return "the log has no results of --registers";
		array_each(rule, &rules_of(task)->sites)
			count += position == ANY_POSITION ||
				 rule->positions >> position & 1;
	}
	return count ? phrase("--registers found %s",
			      phrase_counted(count, "wrong rule")) :
		       NULL;
}

static void print_rule(const struct run *task, const struct wrong_rule *rule)
{
	const struct symbols *symbols = session_symbols(task, rule->layout);
	struct source_line source = symbols_line(symbols, rule->pc, false);

	printf("  %s%s", symbols_describe(symbols, rule->pc, false),
	       symbols_in_library(symbols, rule->pc, false));
	if (source.file)
		printf(" at %s:%d", phrase_printable(source.file), source.line);
	printf(", %s\n    at step %" PRIu64 ", the rule for %s ",
	       phrase_counted(rule->count, "step"), rule->step, rule->reg);
	if (!HAS(rule, fault))
		printf("gives %s", phrase_address(rule->given));
	else if (text_equal(rule->fault, "below-sp"))
		printf("names a word below sp");
	else if (text_equal(rule->fault, "leftover"))
		printf("names a word that this call has not stored");
	else
		printf("names a word that cannot be read");
	printf(", and the truth is %s\n", phrase_address(rule->truth));
}

void registers_print(const struct run *task)
{
	const struct rule_results *rules = rules_of(task);
	size_t shown = verify_sites_shown(task);

	if (!HAS(rules, right))
		return;
	printf("\nThe CFI's rules are right at %s and wrong at %s; %s have no rule, and %s are unjudged\n",
	       phrase_counted(rules->right, "step"), phrase_count(rules->wrong),
	       phrase_count(rules->no_rule), phrase_count(rules->unjudged));
	for (size_t i = 0; i < shown && i < rules->sites.count; i++)
		print_rule(task, &rules->sites.item[i]);
	if (rules->sites.count > shown)
		printf("  and %s more\n",
		       phrase_count(rules->sites.count - shown));
}

static void emit_rule(json_t *json, const struct run *task,
		      const struct wrong_rule *rule)
{
	const struct symbols *symbols = session_symbols(task, rule->layout);
	const struct loaded_module *module = symbols_module(symbols, rule->pc);

	fields_emit(json, rule, rule_fields);
	emit_text(json, "register", rule->reg);
	emit_text(json, "function", symbols_name(symbols, rule->pc, false));
	emit_text(json, "module", symbols_module_name(symbols, rule->pc));
	if (module)
		emit_address(json, "file_pc", rule->pc - module->bias);
}

void registers_emit(json_t *json, const struct run *task)
{
	const struct rule_results *rules = rules_of(task);

	if (!HAS(rules, right))
		return;
	json = emit_object(json, "registers");
	fields_emit(json, rules, count_fields);
	emit_array(json, "sites");
	array_each(rule, &rules->sites)
		emit_rule(emit_element(json, "sites"), task, rule);
}
