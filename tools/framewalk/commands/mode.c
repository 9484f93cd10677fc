#include "commands/mode.h"

#include "base/cleanup.h"
#include "base/phrase.h"

static void print_crashes(const struct run *run)
{
	run_each_task(task, run) {
		const struct sample_walker *walker = &task->walker;

		if (!walker->crashed)
			continue;
		report_crashes(task, walker->name, &walker->crashes, "walk");
		printf("%s crashed in all",
		       phrase_counted(walker->crashed, "walk"));
		if (task != run)
			printf(" in %s", session_task_name(task));
		puts(". Each gave the pc alone as its chain.");
	}
}

/* For a task, or for a whole run, which has the sum of its tasks. */
static void emit_crashes(json_t *json, const struct run *run)
{
	const struct walker_crashes *crashes = &run->walker.crashes;
	uint64_t count = run->walker.crashed;

	run_each_task(task, run)
		count += task != run ? task->walker.crashed : 0;
	emit_number(json, "crashed", count);
	fields_emit(json, crashes, walker_crashes_fields);
	run_json_crashes(json, run, run->walker.name, crashes);
}

static void report(struct run *run, const struct mode *mode)
{
	if (run->reported && mode->finish)
		mode->finish(run);
	if (run->reported && mode->print && !run->options->common.json) {
		message_end_line();
		report_heading(run);
		mode->print(run);
		print_crashes(run);
	}
	if (run->lacks.calls.count && !run->options->common.json)
		message("%s: these system calls got ENOSYS: %s", run->isa->name,
			words_join(&run->lacks.calls, ", "));
	if (run->failure)
		message("%s: %s", run->isa->name, run->failure);
	run_each_task(task, run) {
		if (task->fault && task != run)
			fprintf(stderr, "  in %s:\n", session_task_name(task));
		if (task->fault)
			report_fault(task);
	}
	if (run->reported && mode->conclude)
		mode->conclude(run);
}

void mode_boot(struct run *run, const struct mode *mode)
{
	const struct session_options *options = run->options;

	session_boot_argument(run, "mode", mode->log.name);
	session_boot_argument(run, "max-steps", options->max_steps);
	session_boot_argument(run, "max-stack", options->max_stack);
	session_boot_argument(run, "source", options->source);
	session_boot_argument(run, "event", options->event);
	session_boot_argument(run, "stepper", options->stepper);
	if (mode->start)
		mode->start(run);
	session_boot(run, &mode->log);
	message_clear_progress();
	if (run->status == STATUS_BAD_INPUT)
		message_fail(run->status, "%s: %s", run->isa->name,
			     run->failure);
}

static void emit(const struct run *run, const struct mode *mode)
{
	json_t *json = emit_run(run->isa->name);

	emit_text(json, "program", run->program->name);
	for (size_t i = 0; run->task != run && i < run->task_count; i++) {
		json_t *task = emit_element(json, "tasks");

		emit_number(task, "task", i);
		emit_text(task, "program", run->task[i].program->name);
		mode->emit(task, &run->task[i]);
		if (mode->log.samples && run->reported)
			emit_crashes(task, &run->task[i]);
	}
	mode->emit(json, run);
	if (mode->log.samples && run->reported)
		emit_crashes(json, run);
	emit_text(json, "error", run->failure);
}

int mode_run(const struct session_options *options, const struct mode *mode)
{
	bool reports = session_machine(options)->gives_log;
	bool json = reports && options->common.json;
	struct run runs[ISA_COUNT];
	size_t count = session_prepare(options, mode->state_size, runs);
	enum status worst = STATUS_DONE;
	int task_status = 0;

	for (size_t i = 0; mode->prepare && i < count; i++)
		mode->prepare(&runs[i]);
	for (struct run *run = runs; run < runs + count; run++) {
		if (run > runs && cleanup_was_interrupted())
			break;
		if (run > runs && mode->print && reports && !json)
			putchar('\n');
		if (run->status == STATUS_DONE) {
			mode_boot(run, mode);
			report(run, mode);
		}
		if (json)
			emit(run, mode);
		if (run->status > worst)
			worst = run->status;
		run_each_task(task, run)
			if (mode->log.transparent && !task_status)
				task_status = (int)task->end.status;
	}
	if (mode->close)
		mode->close(runs, count);
	if (json)
		emit_print();
	return worst ? (int)worst : task_status;
}
