/*
 * Boots a run, and handles the records that every mode writes.
 *
 * The first task's input travels in the initrd, so it must be known at boot.
 * But most tasks read none, and waiting for a terminal or an idle pipe to end
 * would hang them. So it starts with no input. If it does read, we read our own
 * stdin to its end and boot again. Runs repeat exactly, so the second differs
 * from the first only after that read, and what came before it is skipped.
 */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "session/crash.h"
#include "machine/firmware.h"
#include "base/process.h"
#include "report/report.h"
#include "session/session.h"

#define PROGRESS_DELAY 0.5 /* seconds */

/* Both ISAs get the same input. */
static struct buffer input;
static bool input_is_read;

static const struct stand_in *stand_in;

struct listener {
	struct run *run;
	const struct mode *mode;
	double started;
	bool wants_input;
	bool replaying;
};

const struct stand_in *session_stand_in(void)
{
	return stand_in;
}

void session_replace_machine(const struct stand_in *replacement)
{
	stand_in = replacement;
}

static void fail(struct run *run, enum status status, const char *failure)
{
	if (run->failure)
		return;
	run->status = status;
	run->failure = failure;
}

static void read_input(struct run *run)
{
	struct pollfd source = { .fd = STDIN_FILENO, .events = POLLIN };
	double limit = run->options->timeout;
	double started = qemu_clock();
	ssize_t size = 1;

	if (isatty(STDIN_FILENO))
		message("the task reads its input: type it, and end with Ctrl-D");
	while (size != 0) {
		if (limit > 0 && qemu_clock() - started > limit) {
			fail(run, STATUS_RUN_FAILED,
			     text_format(
				     "timed out after %g s, waiting for the end of the task's input",
				     limit));
			return;
		}
		if (poll(&source, 1, 100) <= 0)
			continue;
		size = buffer_read(&input, STDIN_FILENO);
		if (size < 0 && errno != EAGAIN)
			message_fail(STATUS_BAD_INPUT, "cannot read stdin: %m");
		if (input.size > FILE_LIMIT)
			message_fail(STATUS_BAD_INPUT,
				     "the task's input is larger than %d MB",
				     FILE_LIMIT_MB);
	}
	input_is_read = true;
}

static void take_output(const struct listener *listener,
			const struct log_record *record)
{
	const struct log_field *data = log_find(record, "data");

	if (!data)
		return;
	if (listener->mode->transparent && !listener->run->options->json &&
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
	double seconds = qemu_clock() - listener->started;

	/* Under `run`, the terminal belongs to the task. */
	if (seconds > PROGRESS_DELAY && !listener->mode->transparent &&
	    !stand_in)
		message_progress(
			"%s: %s steps in %.0f s, %s a second",
			listener->run->program->isa->name,
			report_count(steps).text, seconds,
			report_count((uint64_t)((double)steps / seconds)).text);
}

static char *describe(const struct run *run, const struct log_record *record,
		      const char *key)
{
	return symbols_describe(session_task(run, record)->symbols,
				log_number(record, key), false);
}

static void take_fault(struct run *run, const struct log_record *record)
{
	const char *address = log_text(record, "address");
	bool overflowed =
		text_equal(log_text(record, "cause"), "stack overflow");
	struct run *task = session_task(run, record);
	json_t *fault = result_object(task->json, "fault");

	result_copy(fault, record,
		    "cause$ code pc@ address@ walker$ stop$ chain[");
	if (!json_object_get(run->json, "fault"))
		json_object_set(run->json, "fault", fault);
	fail(run, STATUS_RUN_FAILED,
	     text_format("%s faulted at %s: %s%s%s%s",
			 task == run ? "the task" : report_task_name(task),
			 describe(run, record, "pc"), log_text(record, "cause"),
			 *address ? ", address " : "", address,
			 overflowed ? " (a task has 8 MB of stack)" : ""));
}

static void take_error(struct run *run, const struct log_record *record)
{
	const char *kind = log_text(record, "kind");
	const char *text = log_text(record, "text");

	if (text_equal(kind, "usage"))
		fail(run, STATUS_BAD_INPUT, text_format("%s", text));
	else if (text_equal(kind, "input"))
		fail(run, STATUS_BAD_INPUT,
		     text_format("%s: %s",
				 session_task(run, record)->program->name,
				 text));
	else if (text_equal(kind, "lost"))
		fail(run, STATUS_RUN_FAILED,
		     text_format("%s (at step %s, from %s to %s)", text,
				 log_text(record, "step"),
				 describe(run, record, "from"),
				 describe(run, record, "pc")));
	else if (log_find(record, "registers"))
		fail(run, STATUS_RUN_FAILED,
		     crash_describe(run->program->isa,
				    stand_in ? NULL :
					       firmware_build(run->options,
							      run->program->isa,
							      NULL, 0),
				    record));
	else if (log_find(record, "pc"))
		fail(run, STATUS_RUN_FAILED,
		     text_format("%s (at %s in the firmware)", text,
				 log_text(record, "pc")));
	else
		fail(run, STATUS_RUN_FAILED, text_format("%s", text));
}

static void take_source(struct run *run, const struct log_record *record)
{
	json_object_set_new(run->json, "source",
			    result_text(log_text(record, "name")));
	json_object_set_new(run->json, "source_exact",
			    json_boolean(log_number(record, "exact")));
	result_copy(run->json, record, "event$ unit$ stepper$");
}

static void take_vdso(struct run *run, const struct log_record *record)
{
	struct symbols *vdso = symbols_open(program_of_vdso(run->program->isa));

	for (size_t i = 0; i < run->task_count; i++) {
		symbols_attach(run->task[i].symbols, vdso);
		symbols_set_trampoline(run->task[i].symbols,
				       log_number(record, "sigreturn"));
	}
}

static void take_notice(struct run *run, const struct log_record *record)
{
	const char *text = log_text(record, "text");

	json_array_append_new(result_array(run->json, "notices"),
			      result_text(text));
	message("%s: %s", run->program->isa->name, text);
}

/* Returns false if QEMU must start again, with the input. */
static bool take_read(struct listener *listener)
{
	listener->replaying = false;
	listener->wants_input = !input_is_read && !stand_in;
	return !listener->wants_input;
}

static bool take(void *context, const struct log_record *record)
{
	struct listener *listener = context;
	const struct mode *mode = listener->mode;
	struct run *run = listener->run;

	if (log_is(record, "read"))
		return log_number(record, "task") || take_read(listener);
	if (log_is(record, "progress"))
		take_progress(listener, record);
	else if (log_is(record, "error"))
		take_error(run, record);
	else if (log_is(record, "end"))
		result_copy(run->json, record, "result$ status signal steps");
	else if (listener->replaying)
		return true;
	else if (log_is(record, "output"))
		take_output(listener, record);
	else if (log_is(record, "notice"))
		take_notice(run, record);
	else if (log_is(record, "source"))
		take_source(run, record);
	else if (log_is(record, "table"))
		result_copy(result_append(session_task(run, record)->json,
					  "tables"),
			    record, "name$ size peak eh_frame instructions");
	else if (log_is(record, "ended"))
		result_copy(session_task(run, record)->json, record,
			    "result$ status signal steps");
	else if (log_is(record, "vdso"))
		take_vdso(run, record);
	else if (log_is(record, "fault"))
		take_fault(run, record);
	else if (mode->take)
		mode->take(run, record);

	if (!listener->replaying && log_is(record, mode->summary))
		run->reported = true;
	return true;
}

/* Only the first task gets the command's arguments. */
static struct bundle_part pack_arguments(const struct run *task)
{
	const struct words *arguments = &task->options->task_arguments;
	const char *name = task->program->name;
	struct buffer packed = { 0 };

	buffer_add(&packed, name, strlen(name) + 1);
	for (size_t i = 0; !task->number && i < arguments->count; i++)
		buffer_add(&packed, arguments->word[i],
			   strlen(arguments->word[i]) + 1);
	return (struct bundle_part){ packed.bytes, packed.size };
}

static struct bundle *pack_tasks(const struct run *run)
{
	struct bundle *tasks = resize(NULL, run->task_count, sizeof(*tasks));

	for (size_t i = 0; i < run->task_count; i++) {
		const struct buffer *image = &run->task[i].program->image;

		tasks[i] = (struct bundle){
			.elf = { image->bytes, image->size },
			.arguments = pack_arguments(&run->task[i]),
			.next = i + 1 < run->task_count ? &tasks[i + 1] : NULL,
		};
	}
	return tasks;
}

/* Sets "result" and "partial", and explains a run that ended badly. */
static void settle(struct run *run, const struct qemu_outcome *outcome)
{
	const char *result = result_string(run->json, "result");

	if (outcome->failure)
		fail(run, outcome->status, outcome->failure);
	/* A saved log may have lost its last line, and nothing else. */
	if (!*result && !stand_in)
		run->reported = false;
	if (outcome->timed_out && (!*result || text_equal(result, "stopped")))
		result = "timeout";
	else if (!*result)
		result = "error";

	if (text_equal(result, "timeout"))
		fail(run, STATUS_RUN_FAILED,
		     text_format("timed out after %g s",
				 run->options->timeout));
	else if (!run->reported || (!text_equal(result, "exited") &&
				    !text_equal(result, "max-steps")))
		fail(run, STATUS_RUN_FAILED,
		     "the firmware ended the run without its results");
	json_object_set_new(run->json, "partial",
			    json_boolean(!text_equal(result, "exited")));
	json_object_set_new(run->json, "result", json_string(result));
}

void session_boot(struct run *run, const struct mode *mode)
{
	struct bundle *tasks = pack_tasks(run);
	struct listener listener = { .run = run, .mode = mode };
	struct qemu_job job = {
		.options = run->options,
		.isa = run->program->isa,
		.bundle = tasks[0],
		.boot_arguments = run->boot_arguments,
		.take = take,
		.context = &listener,
	};
	struct qemu_outcome outcome;

	do {
		job.bundle.input =
			(struct bundle_part){ input.bytes, input.size };
		listener.replaying = listener.wants_input;
		listener.wants_input = false;
		listener.started = qemu_clock();
		outcome = stand_in ? stand_in->run(run, &job) : qemu_run(&job);
		if (listener.wants_input) {
			read_input(run);
			outcome.timed_out = !input_is_read;
		}
	} while (listener.wants_input && input_is_read);
	if (!stand_in || !stand_in->silent || outcome.failure)
		settle(run, &outcome);
	for (size_t i = 0; i < run->task_count; i++)
		free((void *)tasks[i].arguments.bytes);
	free(tasks);
}
