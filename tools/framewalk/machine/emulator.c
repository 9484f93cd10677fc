#include "machine/emulator.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <unistd.h>

#include "base/cleanup.h"
#include "base/process.h"
#include "machine/shared_ram.h"

#define POLL_MS 100

/* A live firmware writes several records a second. */
#define SILENCE_SECONDS 60

/* How long the firmware has to answer a stop request. */
#define GRACE_SECONDS 5
#define MAX_MISSED 20

#define PIPE_BYTES (1 << 20)

/* A running emulator. */
struct guest {
	const struct machine_job *job;
	const struct emulator *emulator;
	struct emulator_console console;
	pid_t pid;
	int input[2]; /* its stdin */
	struct pollfd from[2]; /* its stdout and stderr; -1 once closed */
	struct buffer log; /* the start of a line */
	struct buffer errors;
	struct log_reader reader;
	double started;
	double last_heard;
	double last_asked;
	const char *
		stopping; /* why the firmware is being asked to stop, or NULL */
	bool is_busy; /* it has said that it will be silent for a while */
	unsigned int missed; /* `progress` records since the request to stop */
	double first_missed;
	bool heard; /* from the firmware, at all */
	bool abandoned;
	struct machine_outcome outcome;
};

unsigned long emulator_cpu_count(const struct machine_job *job)
{
	return job->options->smp ? strtoul(job->options->smp, NULL, 10) : 1;
}

static bool send_input(const struct guest *guest, const char *text)
{
	return write(guest->input[1], text, strlen(text)) > 0;
}

static void start(struct guest *guest)
{
	int log[2], errors[2], streams[3];

	/* We hold both ends of its stdin, so a write never raises SIGPIPE. */
	process_pipe(guest->input);
	process_pipe(log);
	process_pipe(errors);
	fcntl(guest->input[1], F_SETFL, O_NONBLOCK);
	fcntl(log[0], F_SETPIPE_SZ,
	      guest->job->answer ? SHARED_RAM_PIPE : PIPE_BYTES);
	streams[0] = guest->input[0];
	streams[1] = log[1];
	streams[2] = errors[1];
	guest->pid = guest->emulator->start(guest->job, streams);
	close(log[1]);
	close(errors[1]);
	guest->from[0] = (struct pollfd){ .fd = log[0], .events = POLLIN };
	guest->from[1] = (struct pollfd){ .fd = errors[0], .events = POLLIN };
	guest->started = guest->last_heard = process_clock();
	send_input(guest, guest->emulator->boot_input);
}

static bool is_over(const struct guest *guest)
{
	return guest->reader.ended || guest->abandoned ||
	       guest->outcome.failure;
}

static void hear(struct guest *guest)
{
	guest->heard = true;
	guest->last_heard = process_clock();
}

static void take_plain_line(struct guest *guest, char *line, size_t size)
{
	const struct machine_job *job = guest->job;

	line[size - 1] = '\0';
	line[strcspn(line, "\r")] = '\0';
	hear(guest);
	guest->abandoned = !job->take_line(job->context, line);
}

/* A console may lose input, and then the task would run on for ever. */
static bool ignores_requests(struct guest *guest,
			     const struct log_record *record)
{
	if (!guest->stopping || !log_is(record, "progress"))
		return false;
	if (guest->first_missed <= 0)
		guest->first_missed = process_clock();
	return ++guest->missed > MAX_MISSED &&
	       process_clock() - guest->first_missed > GRACE_SECONDS;
}

static void take_log_line(struct guest *guest, char *line, size_t size)
{
	const struct machine_job *job = guest->job;
	struct log_record record;
	enum log_status status =
		log_read_line(&guest->reader, line, size, &record);

	if (status == LOG_OTHER)
		return;
	guest->is_busy = status == LOG_RECORD && log_is(&record, "busy");
	if (status == LOG_RECORD && ignores_requests(guest, &record))
		guest->outcome.failure = text_format(
			"%s, and the firmware did not stop", guest->stopping);
	else if (status == LOG_RECORD && job->answer && log_is(&record, "ask"))
		shared_ram_answer(job, &record);
	else if (status == LOG_RECORD)
		guest->abandoned = !job->take(job->context, &record);
	else
		guest->outcome.failure =
			text_format("the firmware's log is unusable: %s",
				    log_status_text(status));
}

static void take_line(struct guest *guest, char *line, size_t size)
{
	struct emulator_console *console = &guest->console;

	if (guest->emulator->take_line) {
		bool whole = guest->emulator->take_line(console, line, size);

		guest->outcome.failure = console->failure;
		if (!whole)
			return;
		line = console->line.bytes;
		size = console->line.size;
	}
	if (guest->job->take_line)
		take_plain_line(guest, line, size);
	else
		take_log_line(guest, line, size);
}

static void take_lines(struct guest *guest)
{
	struct buffer *log = &guest->log;
	uint64_t records = guest->reader.next;
	size_t used = 0;
	char *end;

	while (!is_over(guest) &&
	       (end = memchr(log->bytes + used, '\n', log->size - used))) {
		size_t size = (size_t)(end + 1 - log->bytes) - used;

		take_line(guest, log->bytes + used, size);
		used += size;
	}
	log->size -= used;
	memmove(log->bytes, log->bytes + used, log->size);
	if (guest->reader.next != records)
		hear(guest);
}

static void receive(struct pollfd *from, struct buffer *buffer)
{
	if (from->revents && buffer_read(buffer, from->fd) <= 0) {
		close(from->fd);
		from->fd = -1;
	}
}

/* Why the run should end now, or NULL. */
static const char *reason_to_stop(struct guest *guest, double now)
{
	const struct machine_job *job = guest->job;
	double limit = job->options->timeout;

	if (cleanup_was_interrupted())
		return "interrupted";
	if (job->must_stop && *job->must_stop)
		return "the run has failed";
	guest->outcome.timed_out = limit > 0 && now - guest->started >= limit;
	return guest->outcome.timed_out ?
		       text_format("timed out after %g s", limit) :
		       NULL;
}

/* If there is such a reason, asks the firmware to end the run and report. */
static void watch_clock(struct guest *guest)
{
	double now = process_clock();

	if (guest->job->options->timeout <= 0 && !guest->is_busy &&
	    now - guest->last_heard > SILENCE_SECONDS)
		guest->outcome.failure = text_format(
			"the firmware has been silent for %d s; --timeout sets a limit of your own",
			SILENCE_SECONDS);
	if (!guest->stopping) {
		guest->stopping = reason_to_stop(guest, now);
		if (!guest->stopping)
			return;
		guest->last_heard = now;
	}
	if (guest->job->take_line)
		guest->outcome.failure = guest->stopping;
	/* A console drops input until it is set up, so keep asking. */
	if (now - guest->last_asked >= POLL_MS / 1e3 &&
	    send_input(guest, guest->emulator->stop_input))
		guest->last_asked = now;
	if (!guest->outcome.failure && now - guest->last_heard > GRACE_SECONDS)
		guest->outcome.failure = text_format(
			"%s, and the firmware did not report", guest->stopping);
}

/* The first error message, or "". Warnings come before a real error. */
static const char *first_error(struct buffer *errors)
{
	for (char *rest = errors->bytes; rest;) {
		char *line = strsep(&rest, "\n");

		if (*line && !strstr(line, "warning:"))
			return line;
	}
	return "";
}

/* It has closed its output. Killing it now could hide the status that it gives. */
static void await_exit(pid_t pid)
{
	double started = process_clock();
	siginfo_t ending = { 0 };

	while (process_clock() - started < GRACE_SECONDS &&
	       !waitid(P_PID, (id_t)pid, &ending,
		       WEXITED | WNOHANG | WNOWAIT) &&
	       !ending.si_pid)
		poll(NULL, 0, 1);
}

static void explain_exit(struct guest *guest, int status)
{
	const char *error = guest->console.active ? "" :
						    first_error(&guest->errors);

	guest->outcome.failure = text_format(
		"%s %s %d before the log's end%s%s", guest->emulator->name,
		WIFSIGNALED(status) ? "was killed by signal" :
				      "exited with status",
		WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
		*error ? ": " : "", error);
	if (WIFEXITED(status) && !guest->heard)
		guest->emulator->diagnose(guest->job->options,
					  WEXITSTATUS(status), error,
					  &guest->outcome);
}

struct machine_outcome emulator_run(struct machine *machine,
				    const struct machine_job *job)
{
	struct guest guest = { .job = job,
			       .emulator = (struct emulator *)machine,
			       .outcome.status = STATUS_RUN_FAILED };
	int status;

	start(&guest);
	cleanup_defer_interrupt(job->stops_early);
	while (!is_over(&guest) &&
	       (guest.from[0].fd >= 0 || guest.from[1].fd >= 0)) {
		if (poll(guest.from, COUNT_OF(guest.from), POLL_MS) > 0) {
			receive(&guest.from[0], &guest.log);
			receive(&guest.from[1], &guest.errors);
			if (guest.console.active)
				guest.errors.size = 0;
		}
		if (guest.log.size)
			take_lines(&guest);
		if (!is_over(&guest))
			watch_clock(&guest);
	}
	cleanup_defer_interrupt(false);
	if (!is_over(&guest))
		await_exit(guest.pid);
	status = process_end(guest.pid);
	if (!is_over(&guest))
		explain_exit(&guest, status);

	for (size_t i = 0; i < 2; i++) {
		close(guest.input[i]);
		if (guest.from[i].fd >= 0)
			close(guest.from[i].fd);
	}
	free(guest.console.line.bytes);
	free(guest.log.bytes);
	free(guest.errors.bytes);
	return guest.outcome;
}
