/*
 * --tap: a test for each walker in each position, and one for each check. Only
 * the checks decide the exit status, so a walker's failure that none of them
 * forbids is marked as expected.
 */
#include "base/phrase.h"
#include "commands/verify/verify.h"

static unsigned int tests;

static void begin_test(bool passed, const char *isa)
{
	if (!tests)
		puts("TAP version 13");
	printf("%sok %u - %s", passed ? "" : "not ", ++tests, isa);
}

/* "exact", or "exact:body" */
static const char *test_name(const char *walker, int position)
{
	return position == ANY_POSITION ?
		       walker :
		       phrase("%s:%s", walker, results_position_name(position));
}

static void print_tally(const struct run *task, const char *walker,
			int position, const struct tally *tally)
{
	uint64_t failed = verdicts_failed(&tally->verdicts);
	uint64_t steps = verdicts_judged(&tally->verdicts);

	begin_test(!failed, task->isa->name);
	if (task->options->tasks.count)
		printf(" task %zu", task->number);
	printf(" %s", test_name(walker, position));
	if (!steps) {
		puts(" # SKIP no such step");
		return;
	}
	printf(" is exact at %s of %s steps%s\n", phrase_count(steps - failed),
	       phrase_count(steps),
	       failed && !require_covers(task, walker, position) ?
		       " # TODO not required" :
		       "");
	if (HAS(tally, step))
		printf("# %s\n",
		       phrase_lines(hint_command(task, walker, tally->step),
				    "# "));
}

static void print_walker(const struct run *task,
			 const struct walker_results *walker)
{
	if (!results_have_positions(walker)) {
		print_tally(task, walker->name, ANY_POSITION, &walker->all);
		return;
	}
	for (int i = 0; i < POSITIONS; i++)
		print_tally(task, walker->name, i, &walker->in[i]);
}

static void print_check(const struct run *run, const char *check,
			const char *failure)
{
	begin_test(!failure, run->isa->name);
	printf(" %s\n", check);
	if (failure)
		printf("# %s\n", failure);
}

void tap_print(const struct run *run)
{
	const struct baseline *baseline =
		((struct results *)run->state)->baseline;

	message_end_line();
	run_each_task(task, run) {
		const struct results *results = task->state;

		array_each(walker, &results->walkers)
			print_walker(task, walker);
	}
	array_each(each, &verify_options(run)->requirements)
		if (isa_has_walker(run->isa, each->walker))
			print_check(
				run,
				phrase("--require %s",
				       test_name(each->walker, each->position)),
				require_failure(run, each));
	if (baseline) {
		print_check(run, "--baseline", baseline_failure(baseline, run));
		verify_print_changes(run, "# ");
	}
}

void tap_end(enum status status)
{
	if (status > STATUS_CHECK_FAILED) {
		begin_test(false, "a run failed");
		putchar('\n');
	}
	if (tests)
		printf("1..%u\n", tests);
}
