/*
 * --tap: a test for each walker in each position, and one for each check. Only
 * the checks decide the exit status, so a walker's failure that none of them
 * forbids is marked as expected.
 */
#include "commands/verify/verify.h"

static unsigned int tests;

static void begin_test(bool passed, const char *isa)
{
	if (!tests)
		puts("TAP version 13");
	printf("%sok %u - %s", passed ? "" : "not ", ++tests, isa);
}

static void print_tally(const struct run *task, const json_t *walker,
			const char *position)
{
	const json_t *tally = results_tally(walker, position);
	const char *name = result_string(walker, "name");
	uint64_t failed = results_failures(tally);
	uint64_t steps = failed + result_number(tally, "exact");

	begin_test(!failed, task->program->isa->name);
	if (task->options->tasks.count)
		printf(" task %zu", task->number);
	printf(" %s%s%s", name, position ? ":" : "", position ? position : "");
	if (!steps) {
		puts(" # SKIP no such step");
		return;
	}
	printf(" is exact at %s of %s steps%s\n",
	       report_count(steps - failed).text, report_count(steps).text,
	       failed && !require_covers(task->options, name, position) ?
		       " # TODO not required" :
		       "");
	if (json_object_get(tally, "step"))
		printf("# %s\n",
		       hint_command(task, name, result_number(tally, "step")));
}

static void print_walker(const struct run *task, const json_t *walker)
{
	if (!json_object_get(walker, "positions")) {
		print_tally(task, walker, NULL);
		return;
	}
	for (size_t i = 0; i < VERIFY_POSITIONS; i++)
		print_tally(task, walker, verify_positions[i]);
}

static void print_check(const struct run *run, const char *check,
			const char *failure)
{
	begin_test(!failure, run->program->isa->name);
	printf(" %s\n", check);
	if (failure)
		printf("# %s\n", failure);
}

void tap_print(const struct run *run)
{
	message_end_line();
	for (size_t t = 0; t < run->task_count; t++) {
		const struct run *task = &run->task[t];
		const json_t *walkers = json_object_get(task->json, "walkers");

		for (size_t i = 0; i < json_array_size(walkers); i++)
			print_walker(task, json_array_get(walkers, i));
	}
	for (const struct requirement *each = require_list(run->options);
	     each->text; each++)
		if (isa_has_walker(run->program->isa, each->walker))
			print_check(
				run,
				text_format("--require %s%s%s", each->walker,
					    each->position ? ":" : "",
					    each->position ? each->position :
							     ""),
				require_failure(run, each));
	if (run->options->baseline) {
		print_check(run, "--baseline", baseline_failure(run));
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
