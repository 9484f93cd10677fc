#include "session/failures.h"

#include "program/extensions.h"
#include "session/crash.h"

void failures_note(struct run *run, enum status status, const char *failure)
{
	if (run->failure)
		return;
	run->status = status;
	run->failure = failure;
}

void session_fail(struct run *run, const char *failure)
{
	if (!failure)
		return;
	if (run->failure)
		message("%s: %s", run->isa->name, failure);
	failures_note(run, STATUS_RUN_FAILED, failure);
	run->must_stop = true;
}

static char *describe(const struct run *run, const struct log_record *record,
		      const char *key)
{
	return symbols_describe(session_task(run, record)->symbols,
				log_number(record, key), false);
}

/* What the user may do about it, or NULL. */
static const char *fault_advice(const struct run *run, const struct run *task)
{
	const struct fault_record *fault = task->fault;

	if (text_equal(fault->cause, "stack overflow") && !HAS(fault, thread))
		return "a task has 8 MB of stack";
	if (text_starts(fault->cause, "illegal") &&
	    session_machine(run->options)->is_live)
		return extensions_advice(task->symbols, fault->pc,
					 run->options->machine.cpu);
	return NULL;
}

void failures_take_fault(struct run *run, const struct log_record *record)
{
	const char *address = log_text(record, "address");
	struct run *task = session_task(run, record);
	const char *name = task == run ? "the task" : session_task_name(task);
	struct fault_record **last = &task->fault;
	const char *advice;

	while (*last)
		last = &(*last)->next;
	*last = zeroed(1, sizeof(**last));
	fields_read(*last, fault_fields, record);
	run->fault = run->fault ?: task->fault;
	if (HAS(task->fault, call))
		failures_note(
			run, STATUS_RUN_FAILED,
			text_format(
				"deadlock: every thread of %s waits for ever",
				name));
	if (HAS(task->fault, thread))
		name = text_format("thread %" PRIu64 " of %s",
				   task->fault->thread, name);
	advice = fault_advice(run, task);
	failures_note(run, STATUS_RUN_FAILED,
		      text_format("%s faulted at %s: %s%s%s%s", name,
				  describe(run, record, "pc"),
				  log_text(record, "cause"),
				  *address ? ", address " : "", address,
				  advice ? text_format(" (%s)", advice) : ""));
}

/* Where a walker's hook crashed, if the record says so and the source is known. */
static const char *hook_place(const struct run *run,
			      const struct log_record *record)
{
	struct symbols *firmware =
		log_find(record, "pc") ? session_firmware_symbols(run) : NULL;
	struct source_line source = { 0 };

	if (firmware)
		source =
			symbols_line(firmware, log_number(record, "pc"), false);
	return source.file ?
		       text_format(", at %s:%d", source.file, source.line) :
		       "";
}

void failures_take_error(struct run *run, const struct log_record *record)
{
	const char *kind = log_text(record, "kind");
	const char *text = log_text(record, "text");

	if (text_equal(kind, "usage"))
		failures_note(run, STATUS_BAD_INPUT,
			      text_format("%s%s", text,
					  hook_place(run, record)));
	else if (text_equal(kind, "input"))
		failures_note(
			run, STATUS_BAD_INPUT,
			text_format("%s: %s",
				    session_task(run, record)->program->name,
				    text));
	else if (text_equal(kind, "lost") && !log_find(record, "from"))
		failures_note(run, STATUS_RUN_FAILED,
			      text_format("%s (at step %s, in %s)", text,
					  log_text(record, "step"),
					  describe(run, record, "pc")));
	else if (text_equal(kind, "lost"))
		failures_note(run, STATUS_RUN_FAILED,
			      text_format("%s (at step %s, from %s to %s)",
					  text, log_text(record, "step"),
					  describe(run, record, "from"),
					  describe(run, record, "pc")));
	else if (log_find(record, "registers"))
		failures_note(
			run, STATUS_RUN_FAILED,
			crash_describe(run->isa,
				       session_machine(run->options)->is_live ?
					       session_firmware(run) :
					       NULL,
				       record));
	else if (log_find(record, "pc"))
		failures_note(run, STATUS_RUN_FAILED,
			      text_format("%s (at %s in the firmware)", text,
					  log_text(record, "pc")));
	else
		failures_note(run, STATUS_RUN_FAILED, text_format("%s", text));
}

void failures_take_lost(struct run *run, const struct log_record *record)
{
	struct lost_record *lost = array_add(&session_task(run, record)->lost);

	fields_read(lost, lost_fields, record);
	message("%s: the truth lost track at step %s, from %s to %s: %s. "
		"Steps are unjudged until it finds a frame that it knows",
		run->isa->name, log_text(record, "step"),
		describe(run, record, "from"), describe(run, record, "pc"),
		lost->cause);
}
