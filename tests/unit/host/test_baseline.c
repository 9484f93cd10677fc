/* Comparing a run with a baseline. The task is this program, for its symbols. */
#include "support.h"

#include "commands/verify/baseline.h"

static struct run run;
static struct baseline baseline;

static const char *pc_in(const char *function, uint64_t offset)
{
	array_each(symbol, &run.symbols->program->object->entries)
		if (text_equal(symbol->name, function))
			return text_format("0x%" PRIx64,
					   symbol->entry.st_value + offset);
	abort();
}

static void load(struct results *results, const char *text)
{
	char *quoted = text_format("{%s}", text);
	json_t *json;

	for (char *quote = quoted; (quote = strchr(quote, '\''));)
		*quote = '"';
	json = json_loads(quoted, 0, NULL);
	assert_non_null(json);
	*results = (struct results){ 0 };
	results_load(results, json);
}

static const char *site(const char *function, uint64_t offset, int count,
			int crashed)
{
	return text_format("{'pc': '%s', 'function': '%s', 'offset': %" PRIu64
			   ", 'count': %d, 'crashed': %d}",
			   pc_in(text_before(function, "."), offset), function,
			   offset, count, crashed);
}

/* A run of one walker, with `more` keys. */
static const char *side(const char *more, const char *sites)
{
	return text_format("%s, 'walkers': [{'name': 'w', 'sites': [%s]}]",
			   more, sites);
}

/* Returns the changes, such as "+main 1>2" for one that is worse. */
static const char *compare(const char *old, const char *new)
{
	struct words changes = { 0 };

	baseline = (struct baseline){ 0 };
	load(&baseline.saved, old);
	baseline.saved_task[0] = baseline.saved;
	load(run.state, new);
	baseline_compare(&baseline, &run);
	array_each(change, &baseline.worse)
		words_add(&changes,
			  text_format("+%s %" PRIu64 ">%" PRIu64, change->place,
				      change->was, change->now));
	array_each(change, &baseline.better)
		words_add(&changes,
			  text_format("-%s %" PRIu64 ">%" PRIu64, change->place,
				      change->was, change->now));
	return words_join(&changes, ", ");
}

#define SAME "'steps': 100, 'identity': 'a'"
#define OTHER(steps) \
	"'steps': 200, 'identity': 'b', 'function_steps': {'main': " #steps "}"
#define OLD SAME ", 'function_steps': {'main': 10}"

static void test_the_same_run_is_compared_by_site(void **state)
{
	assert_string_equal(compare(side(SAME, site("main", 0, 3, 0)),
				    side(SAME, site("main", 0, 3, 0))),
			    "");
	assert_null(baseline_failure(&baseline, &run));
	assert_string_equal(compare(side(SAME, site("main", 0, 3, 0)),
				    side(SAME, site("main", 1, 3, 0))),
			    "+main+0x1 0>3, -main+0x0 3>0");
	assert_string_equal(baseline_failure(&baseline, &run),
			    "1 site is worse");
}

static void test_a_failure_that_becomes_a_crash_is_worse(void **state)
{
	assert_string_equal(compare(side(SAME, site("main", 0, 3, 0)),
				    side(SAME, site("main", 0, 3, 1))),
			    "+main+0x0 3>3");
	assert_string_equal(
		compare(side(SAME, ""), SAME
			", 'walkers': [{'name': 'w', 'crashed_unjudged': 2}]"),
		"+[unjudged steps] 0>2");
}

static void test_a_function_must_fail_more_in_number_and_in_share(void **state)
{
	const char *old = side(OLD, site("main", 0, 2, 0));

	assert_string_equal(
		compare(old, side(OTHER(20), site("main", 1, 4, 0))), "");
	assert_string_equal(compare(old, side(OTHER(5), site("main", 1, 2, 0))),
			    "");
	assert_string_equal(compare(old,
				    side(OTHER(20), site("main", 1, 5, 0))),
			    "+main 2>5");
	assert_string_equal(baseline_failure(&baseline, &run),
			    "1 function is worse");
}

static void test_gccs_copies_count_as_their_function(void **state)
{
	assert_string_equal(compare(side(OLD, site("main.part.0", 0, 2, 0)),
				    side(OTHER(10), site("main", 0, 2, 0))),
			    "");
}

static void test_what_one_run_did_not_judge_is_not_compared(void **state)
{
	assert_string_equal(
		compare(side(SAME ", 'only': ['slice']", ""),
			side(SAME, text_format("%s, %s", site("main", 0, 1, 0),
					       site("slice", 0, 1, 0)))),
		"+slice+0x0 0>1");
}

static void
test_with_no_identity_the_sites_show_whether_code_has_moved(void **state)
{
	compare(side("'steps': 100", site("main", 1, 1, 0)), side(SAME, ""));
	assert_true(baseline.by_site);
	compare(side("'steps': 100",
		     text_format("{'pc': '%s', 'function': 'main'}",
				 pc_in("main", 1))),
		side(SAME, ""));
	assert_false(baseline.by_site);
}

static void test_a_comparison_of_too_little_fails(void **state)
{
	compare(side(SAME, ""), SAME ", 'walkers': [{'name': 'v'}]");
	assert_string_equal(words_join(&baseline.unmatched, " "), "v w");
	assert_string_equal(baseline_failure(&baseline, &run),
			    "the two runs have no walker in common");
	run.end.result = "max-steps";
	compare(side(OTHER(1), ""), side(SAME, ""));
	assert_string_equal(baseline_failure(&baseline, &run),
			    "the run was cut short before the saved one's end");
}

static int open_run(void **state)
{
	run.program = program_of_file(isa_table, "self", "/proc/self/exe");
	layouts_open(&run.layouts, run.program, NULL);
	run.symbols = run.layouts.list.item->symbols;
	run.state = zeroed(1, sizeof(struct results));
	run.task = &run;
	run.task_count = 1;
	run.end.result = "exited";
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_the_same_run_is_compared_by_site),
		cmocka_unit_test(test_a_failure_that_becomes_a_crash_is_worse),
		cmocka_unit_test(
			test_a_function_must_fail_more_in_number_and_in_share),
		cmocka_unit_test(test_gccs_copies_count_as_their_function),
		cmocka_unit_test(
			test_what_one_run_did_not_judge_is_not_compared),
		cmocka_unit_test(
			test_with_no_identity_the_sites_show_whether_code_has_moved),
		cmocka_unit_test(test_a_comparison_of_too_little_fails),
	};

	return cmocka_run_group_tests(tests, open_run, NULL);
}
