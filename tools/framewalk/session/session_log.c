/* Boots a run, and handles the records that every mode writes. */
#include <unistd.h>

#include "base/cleanup.h"
#include "base/phrase.h"
#include "base/process.h"
#include "program/disassembly.h"
#include "session/answers.h"
#include "session/failures.h"
#include "session/input.h"
#include "session/modules.h"
#include "session/pack.h"
#include "session/rehearsal.h"

#define PROGRESS_DELAY 0.5 /* seconds */

static const struct field source_fields[] = {
	FIELD(source_record, name),  FIELD(source_record, event),
	FIELD(source_record, unit),  FIELD(source_record, stepper),
	FIELD(source_record, exact), { 0 },
};

const struct field table_fields[] = {
	FIELD(table_record, name),
	FIELD(table_record, size),
	FIELD(table_record, peak),
	FIELD(table_record, eh_frame),
	FIELD(table_record, instructions),
	FIELD(table_record, from_host),
	{ 0 },
};

const struct field fault_fields[] = {
	FIELD(fault_record, cause),	 FIELD(fault_record, code),
	ADDRESS_FIELD(fault_record, pc), ADDRESS_FIELD(fault_record, address),
	FIELD(fault_record, walker),	 FIELD(fault_record, stop),
	FIELD(fault_record, chain),	 FIELD(fault_record, thread),
	FIELD(fault_record, call),	 { 0 },
};

const struct field walker_crash_fields[] = {
	FIELD(walker_crash, cause),
	FIELD(walker_crash, count),
	FIELD(walker_crash, step),
	ADDRESS_FIELD(walker_crash, pc),
	FIELD(walker_crash, wrote),
	FIELD(walker_crash, stderr),
	{ 0 },
};

const struct field walker_crashes_fields[] = {
	FIELD(walker_crashes, retired),
	FIELD(walker_crashes, restarts),
	{ 0 },
};

static const struct field sample_walker_fields[] = {
	FIELD(sample_walker, name),
	FIELD(sample_walker, crashed),
	STRUCT_FIELD(sample_walker, crashes, walker_crashes),
	{ 0 },
};

const struct field lost_fields[] = {
	FIELD(lost_record, cause),
	FIELD(lost_record, step),
	ADDRESS_FIELD(lost_record, from),
	ADDRESS_FIELD(lost_record, pc),
	{ 0 },
};

const struct field end_fields[] = {
	FIELD(end_record, result),
	FIELD(end_record, status),
	FIELD(end_record, signal),
	FIELD(end_record, steps),
	{ 0 },
};

struct listener {
	struct run *run;
	const struct log_mode *mode;
	double started;
	bool is_live; /* the machine */
	bool wants_input;
	bool repeating; /* what the first boot has already given */
};

static void take_output(const struct listener *listener,
			const struct log_record *record)
{
	const struct log_field *data = log_find(record, "data");

	if (!data || listener->mode->is_quiet)
		return;
	if (listener->mode->transparent &&
	    !listener->run->options->common.json &&
	    log_number(record, "fd") == STDOUT_FILENO) {
		fwrite(data->value, 1, data->size, stdout);
		fflush(stdout);
	} else {
		message_relay(data->value, data->size);
	}
}

static void take_progress(const struct listener *listener,
			  const struct log_record *record)
{
	uint64_t steps = log_number(record, "steps");
	double seconds = process_clock() - listener->started;
	const struct log_mode *mode = listener->mode;
	static bool has_advised;

	if (mode->long_steps && steps >= mode->long_steps && !has_advised &&
	    listener->is_live) {
		message("%s: this run is long: %s", listener->run->isa->name,
			mode->advice);
		has_advised = true;
	}
	/* Under `run`, the terminal belongs to the task. */
	if (seconds > PROGRESS_DELAY && !mode->transparent && listener->is_live)
		message_progress(
			"%s: %s steps in %.0f s, %s a second",
			listener->run->isa->name, phrase_count(steps), seconds,
			phrase_count((uint64_t)((double)steps / seconds)));
}

/* A walker has one more record whenever libraries come. They are added up. */
static void take_table(struct run *run, const struct log_record *record)
{
	struct run *task = session_task(run, record);
	struct table_record more = { 0 };

	fields_read(&more, table_fields, record);
	array_each(table, &task->tables) {
		if (!text_equal(table->name, more.name))
			continue;
		table->size += more.size;
		table->peak = more.peak > table->peak ? more.peak : table->peak;
		table->eh_frame += more.eh_frame;
		table->instructions += more.instructions;
		table->from_host += more.from_host;
		return;
	}
	task->tables_came_last = run->reported && !task->tables.count;
	*array_add(&task->tables) = more;
}

static void take_lack(struct run *run, const struct log_record *record)
{
	const char *failure = lacks_take(&run->lacks, run, record);

	if (!failure)
		return;
	failures_note(run, STATUS_BAD_INPUT, failure);
	run->must_stop = true;
}

static void take_notice(struct run *run, const struct log_record *record)
{
	const char *text = log_text(record, "text");

	words_add(&run->notices, phrase_utf8(text));
	message("%s: %s", run->isa->name, text);
}

/* Returns false if the machine must boot again, with the input. */
static bool take_read(struct listener *listener)
{
	listener->repeating = false;
	listener->wants_input = !task_input.is_read && listener->is_live;
	return !listener->wants_input;
}

static bool take(void *context, const struct log_record *record)
{
	struct listener *listener = context;
	const struct log_mode *mode = listener->mode;
	struct run *run = listener->run;

	take_lack(run, record);
	if (log_is(record, "read"))
		return log_number(record, "task") || take_read(listener);
	if (log_is(record, "progress"))
		take_progress(listener, record);
	else if (log_is(record, "error"))
		failures_take_error(run, record);
	else if (log_is(record, "end"))
		fields_read(&run->end, end_fields, record);
	else if (listener->repeating)
		return true;
	else if (log_is(record, "output"))
		take_output(listener, record);
	else if (log_is(record, "notice"))
		take_notice(run, record);
	else if (log_is(record, "lost"))
		failures_take_lost(run, record);
	else if (log_is(record, "source"))
		fields_read(&run->source, source_fields, record);
	else if (log_is(record, "table"))
		take_table(run, record);
	else if (log_is(record, "ended"))
		fields_read(&session_task(run, record)->end, end_fields,
			    record);
	else if (log_is(record, "threads"))
		session_task(run, record)->threads =
			log_number(record, "count") - 1;
	else if (modules_is_record(record))
		modules_take(run, record);
	else if (log_is(record, "fault"))
		failures_take_fault(run, record);
	else if (mode->samples && log_is(record, "walker"))
		fields_read(&session_task(run, record)->walker,
			    sample_walker_fields, record);
	else if (mode->samples && log_is(record, "walker-crash"))
		fields_read(array_add(&session_task(run, record)
					       ->walker.crashes.kinds),
			    walker_crash_fields, record);
	else if (mode->take)
		mode->take(run, record);

	if (!listener->repeating && log_is(record, mode->summary))
		run->reported = true;
	return true;
}

static struct buffer answer(void *context, const char *what, const char *path,
			    size_t room)
{
	return answers_give(((struct listener *)context)->run, what, path,
			    room);
}

/* Lets the firmware ask for files, or else gives it the answers beforehand. */
static void offer_files(const struct run *run, struct machine_job *job)
{
	const struct machine *machine = session_machine(run->options);
	bool wanted = false;

	run_each_task(task, run)
		wanted |= files_are_wanted(run->files, task->program);
	if (wanted && machine->can_ask) {
		job->answer = answer;
	} else if (wanted && !machine_is_replay(machine)) {
		struct buffer answers = rehearsal_answers(run, &job->bundle);

		job->bundle.answers =
			(struct bundle_part){ answers.bytes, answers.size };
	}
}

/* Completes the run's ending, and explains one that was bad. */
static void take_outcome(struct run *run, const struct machine_outcome *outcome)
{
	const char *result = run->end.result;
	bool timed_out = outcome->timed_out &&
			 (!*result || text_equal(result, "stopped"));

	run->losses = outcome->losses;
	if (outcome->failure)
		failures_note(run, outcome->status, outcome->failure);
	/* A saved log may have lost its last line, and nothing else. */
	if (!*result && session_machine(run->options)->is_live)
		run->reported = false;
	run->end.result = timed_out ? "timeout" : *result ? result : "error";

	if (timed_out)
		failures_note(run, STATUS_RUN_FAILED,
			      text_format("timed out after %g s",
					  run->options->machine.timeout));
	else if (cleanup_was_interrupted() && text_equal(result, "stopped"))
		failures_note(run, STATUS_RUN_FAILED, "interrupted");
	else if (!run->reported ||
		 !(session_exited(run) || session_reached_limit(run) ||
		   run->must_stop))
		failures_note(run, STATUS_RUN_FAILED,
			      "the firmware ended the run without its results");
}

static void disassemble_fault(const struct run *task)
{
	disassembly_want(task->symbols, task->fault->pc);
	task->fault->instruction =
		disassembly_at(task->symbols, task->fault->pc);
}

void session_boot(struct run *run, const struct log_mode *mode)
{
	struct bundle *tasks = pack_tasks(run);
	const struct machine *machine = session_machine(run->options);
	struct listener listener = { run, mode, .is_live = machine->is_live };
	struct machine_job job = {
		.options = &run->options->machine,
		.walkers = &run->options->walkers,
		.isa = run->isa,
		.one_of_two = run->program->one_of_two,
		.program = run->program,
		.bundle = tasks[0],
		.boot_arguments = run->boot_arguments,
		.take = take,
		.context = &listener,
		.stops_early = mode->stops_early,
		.must_stop = &run->must_stop,
	};
	double timeout = run->options->machine.timeout;
	struct machine_outcome outcome;

	offer_files(run, &job);
	do {
		job.bundle.input = (struct bundle_part){ task_input.data.bytes,
							 task_input.data.size };
		listener.repeating = listener.wants_input;
		listener.wants_input = false;
		listener.started = process_clock();
		outcome = machine_run(&job);
		if (listener.wants_input && !task_input_read(timeout)) {
			outcome.timed_out = true;
			failures_note(
				run, STATUS_RUN_FAILED,
				text_format(
					"timed out after %g s, waiting for the end of the task's input",
					timeout));
		}
	} while (listener.wants_input && task_input.is_read);
	if (machine->gives_log)
		take_outcome(run, &outcome);
	run_each_task(task, run) {
		task->reported = run->reported;
		if (task->fault)
			disassemble_fault(task);
	}
	free((void *)job.bundle.answers.bytes);
	pack_free(tasks);
}
