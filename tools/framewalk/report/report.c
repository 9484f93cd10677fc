#include "report/report.h"

#include "base/phrase.h"

/* In a fault's chain, this many repeats of an entry become one line. */
#define LONG_RECURSION 3

static void print_endings(const struct run *run)
{
	run_each_task(task, run) {
		fputs(phrase_printable(session_task_name(task)), stdout);
		if (HAS(&task->end, status))
			printf(" exited with status %" PRIu64 "\n",
			       task->end.status);
		else if (task->fault)
			puts(" faulted");
		else if (session_reached_limit(task))
			puts(" reached --max-steps");
		else
			puts(" did not finish");
	}
}

void report_heading(const struct run *run)
{
	const char *result = run->end.result;

	if (run->task_count > 1) {
		printf("== %s: %zu tasks%s\n", run->isa->name, run->task_count,
		       session_exited(run) ? "" :
					     "; these results are partial");
		print_endings(run);
		return;
	}
	printf("== %s: %s ", run->isa->name,
	       phrase_printable(run->program->name));
	if (session_exited(run))
		printf("exited with status %" PRIu64 "\n", run->end.status);
	else
		printf("%s; these results are partial\n",
		       session_reached_limit(run)    ? "reached --max-steps" :
		       text_equal(result, "timeout") ? "timed out" :
		       text_equal(result, "stopped") ? "was stopped" :
		       text_equal(result, "fault")   ? "faulted" :
						       "did not finish");
}

static void print_frame(const struct run *task, const uint64_t *entry,
			size_t index)
{
	bool is_return = index &&
			 symbols_is_return(task->symbols, entry[-1], *entry);
	struct source_line source =
		symbols_line(task->symbols, *entry, is_return);
	const char *name = symbols_describe(task->symbols, *entry, is_return);

	fprintf(stderr, "  #%-3zu %-10s %s%s", index, phrase_address(*entry),
		text_equal(name, phrase_address(*entry)) ?
			SYMBOLS_UNKNOWN :
			phrase_printable(phrase_utf8(name)),
		symbols_in_library(task->symbols, *entry, is_return));
	if (source.file)
		fprintf(stderr, " at %s:%d", source.file, source.line);
	fputc('\n', stderr);
}

static void print_chain(const struct run *task,
			const struct fault_record *fault)
{
	const uint64_t *end = fault->chain.item + fault->chain.count;

	array_each(entry, &fault->chain) {
		size_t repeats = 0;

		print_frame(task, entry, (size_t)(entry - fault->chain.item));
		while (entry + repeats + 1 < end &&
		       entry[repeats + 1] == *entry)
			repeats++;
		if (repeats >= LONG_RECURSION) {
			fprintf(stderr, "  ... the same, %zu more times\n",
				repeats);
			entry += repeats;
		}
	}
	if (text_equal(fault->stop, "full"))
		fputs("  ... and more, beyond --max-stack\n", stderr);
	else if (!text_equal(fault->stop, "end"))
		fprintf(stderr, "  (the %s walker stopped here: %s)\n",
			fault->walker, fault->stop);
}

void report_fault(const struct run *task)
{
	for (const struct fault_record *one = task->fault; one;
	     one = one->next) {
		if (HAS(one, call))
			fprintf(stderr, "  thread %" PRIu64 " waits in %s:\n",
				one->thread ?: 1, one->call);
		else if (one == task->fault && *one->instruction)
			fprintf(stderr, "  instruction: %s\n",
				one->instruction);
		print_chain(task, one);
	}
}

static void print_crash_place(struct symbols *firmware, uint64_t pc)
{
	const char *function = symbols_place(firmware, pc, false).function;
	struct source_line source = symbols_line(firmware, pc, false);

	if (function)
		printf(", in %s", phrase_utf8(function));
	if (source.file)
		printf(" at %s:%d", phrase_utf8(source.file), source.line);
}

static void print_quoted(const char *stream, const char *text)
{
	for (char *rest = text_format("%s", text); rest && *rest;)
		printf("  %s: %s\n", stream,
		       phrase_printable(strsep(&rest, "\n")));
}

void report_crashes(const struct run *task, const char *walker,
		    const struct walker_crashes *crashes, const char *unit)
{
	struct symbols *firmware = NULL;

	if (crashes->kinds.count) {
		firmware = session_walker_symbols(task, walker);
		putchar('\n');
	}
	array_each(crash, &crashes->kinds) {
		printf("%s crashed at %s from step %s: %s", walker,
		       phrase_counted(crash->count, unit),
		       phrase_count(crash->step), crash->cause);
		if (HAS(crash, pc) && firmware)
			print_crash_place(firmware, crash->pc);
		putchar('\n');
		print_quoted("stdout", crash->wrote);
		print_quoted("stderr", crash->stderr);
	}
	if (HAS(crashes, retired))
		printf("%s was retired at step %s, after %s; every later %s counts as crashed\n",
		       walker, phrase_count(crashes->retired),
		       HAS(crashes, restarts) ?
			       phrase_counted(crashes->restarts, "restart") :
			       "100 hangs",
		       unit);
}
