#include "machine/machine.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "machine/hercules.h"
#include "base/package.h"
#include "base/process.h"
#include "base/suggest.h"

#define POLL_MS 100

/* A live firmware writes several records a second. */
#define SILENCE_SECONDS 60

/* How long the firmware has to answer a stop request. */
#define GRACE_SECONDS 5
#define MAX_CHANCES 20

#define PIPE_BYTES (1 << 20)

/* The status of `env` if it finds no program. */
#define NOT_FOUND 127

/* A running emulator. */
struct guest {
	const struct qemu_job *job;
	bool on_hercules;
	struct hercules_console hercules;
	pid_t pid;
	int console[2]; /* its stdin */
	struct pollfd from[2]; /* its stdout and stderr; -1 once closed */
	struct buffer log; /* the start of a line */
	struct buffer errors;
	struct log_reader reader;
	double started;
	double last_heard;
	double last_asked;
	unsigned int chances; /* that the firmware has had to see the request */
	double first_chance;
	bool heard; /* from the firmware, at all */
	bool abandoned;
	struct qemu_outcome outcome;
};

double qemu_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool type(const struct guest *guest, const char *text)
{
	return write(guest->console[1], text, strlen(text)) > 0;
}

static void start(struct guest *guest)
{
	const struct qemu_job *job = guest->job;
	struct words command = guest->on_hercules ? hercules_command(job) :
						    qemu_command(job);
	int log[2], errors[2], streams[3];

	/* We hold both ends of its stdin, so a write never raises SIGPIPE. */
	process_pipe(guest->console);
	process_pipe(log);
	process_pipe(errors);
	fcntl(guest->console[1], F_SETFL, O_NONBLOCK);
	fcntl(log[0], F_SETPIPE_SZ, PIPE_BYTES);
	streams[0] = guest->console[0];
	streams[1] = log[1];
	streams[2] = errors[1];
	guest->pid = job->options->no_icount || guest->on_hercules ?
			     process_start(&command, streams) :
			     process_start_on_one_cpu(&command, streams);
	close(log[1]);
	close(errors[1]);
	guest->from[0] = (struct pollfd){ .fd = log[0], .events = POLLIN };
	guest->from[1] = (struct pollfd){ .fd = errors[0], .events = POLLIN };
	guest->started = guest->last_heard = qemu_clock();
	if (guest->on_hercules)
		type(guest, HERCULES_BOOT);
}

static bool is_over(const struct guest *guest)
{
	return guest->reader.ended || guest->abandoned ||
	       guest->outcome.failure;
}

static void hear(struct guest *guest)
{
	guest->heard = true;
	guest->last_heard = qemu_clock();
}

static void take_plain_line(struct guest *guest, char *line, size_t size)
{
	const struct qemu_job *job = guest->job;

	line[size - 1] = '\0';
	line[strcspn(line, "\r")] = '\0';
	hear(guest);
	guest->abandoned = !job->take_line(job->context, line);
}

/* A console may lose input, and then the task would run on for ever. */
static bool ignores_requests(struct guest *guest,
			     const struct log_record *record)
{
	if (!guest->outcome.timed_out || !log_is(record, "progress"))
		return false;
	if (guest->first_chance <= 0)
		guest->first_chance = qemu_clock();
	return ++guest->chances > MAX_CHANCES &&
	       qemu_clock() - guest->first_chance > GRACE_SECONDS;
}

static void take_log_line(struct guest *guest, char *line, size_t size)
{
	const struct qemu_job *job = guest->job;
	struct log_record record;
	enum log_status status =
		log_read_line(&guest->reader, line, size, &record);

	if (status == LOG_OTHER)
		return;
	if (status == LOG_RECORD && ignores_requests(guest, &record))
		guest->outcome.failure = text_format(
			"timed out after %g s, and the firmware did not stop",
			job->options->timeout);
	else if (status == LOG_RECORD)
		guest->abandoned = !job->take(job->context, &record);
	else
		guest->outcome.failure =
			text_format("the firmware's log is unusable: %s",
				    log_status_text(status));
}

static void take_line(struct guest *guest, char *line, size_t size)
{
	struct hercules_console *hercules = &guest->hercules;

	if (guest->on_hercules) {
		bool whole = hercules_take_line(hercules, line, size);

		if (hercules->complaint)
			guest->outcome.failure =
				text_format("Hercules stopped too soon: %s",
					    hercules->complaint);
		if (!whole)
			return;
		line = hercules->line.bytes;
		size = hercules->line.size;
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

/* After a time-out, asks the firmware to end the run and report. */
static void watch_clock(struct guest *guest)
{
	double limit = guest->job->options->timeout;
	double now = qemu_clock();
	const char request[] = { LOG_STOP_REQUEST, 0 };

	if (limit <= 0 && now - guest->last_heard > SILENCE_SECONDS)
		guest->outcome.failure = text_format(
			"the firmware has been silent for %d s; --timeout sets a limit of your own",
			SILENCE_SECONDS);
	if (limit <= 0 || now - guest->started < limit)
		return;

	if (guest->job->take_line)
		guest->outcome.failure =
			text_format("timed out after %g s", limit);
	else if (!guest->outcome.timed_out)
		guest->last_heard = now;
	guest->outcome.timed_out = true;
	/* A console drops input until it is set up, so keep asking. */
	if (now - guest->last_asked >= POLL_MS / 1e3 &&
	    type(guest, guest->on_hercules ? HERCULES_STOP : request))
		guest->last_asked = now;
	if (!guest->outcome.failure && now - guest->last_heard > GRACE_SECONDS)
		guest->outcome.failure = text_format(
			"timed out after %g s, and the firmware did not report",
			limit);
}

/* QEMU's first complaint, or "". Warnings come before a real error. */
static const char *complaint(struct buffer *errors)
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
	double started = qemu_clock();
	siginfo_t ending = { 0 };

	while (qemu_clock() - started < GRACE_SECONDS &&
	       !waitid(P_PID, (id_t)pid, &ending,
		       WEXITED | WNOHANG | WNOWAIT) &&
	       !ending.si_pid)
		poll(NULL, 0, 1);
}

static const char *suggest_machine(const char *machine)
{
	struct words known = { 0 };

	for (size_t i = 0; i < ISA_COUNT; i++)
		words_add_each(&known, isa_table[i].list[ISA_MACHINES]);
	return machine && !words_contain(&known, machine) ?
		       suggest(machine, &known) :
		       "";
}

static void explain_death(struct guest *guest, int status)
{
	const struct options *options = guest->job->options;
	const char *said = guest->hercules.active ? "" :
						    complaint(&guest->errors);

	guest->outcome.failure = text_format(
		"%s %s %d before the log's end%s%s",
		guest->on_hercules ? "Hercules" : "QEMU",
		WIFSIGNALED(status) ? "was killed by signal" :
				      "exited with status",
		WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
		*said ? ": " : "", said);
	if (!WIFEXITED(status) || guest->heard)
		return;
	if (guest->on_hercules && WEXITSTATUS(status) == NOT_FOUND) {
		const char *program = options->qemu ? options->qemu :
						      "hercules";

		message_fail(STATUS_BAD_INPUT, "cannot run %s: %s", program,
			     package_missing(program));
	}
	if (*said && !guest->on_hercules &&
	    (options->machine || options->cpu || options->bios)) {
		guest->outcome.failure = text_format(
			"QEMU rejects --machine, --cpu or --bios: %s%s", said,
			suggest_machine(options->machine));
		guest->outcome.status = STATUS_BAD_INPUT;
	}
}

struct qemu_outcome qemu_run(const struct qemu_job *job)
{
	struct guest guest = { .job = job,
			       .on_hercules = hercules_is_chosen(job->options),
			       .outcome.status = STATUS_RUN_FAILED };
	int status;

	start(&guest);
	while (!is_over(&guest) &&
	       (guest.from[0].fd >= 0 || guest.from[1].fd >= 0)) {
		if (poll(guest.from, COUNT_OF(guest.from), POLL_MS) > 0) {
			receive(&guest.from[0], &guest.log);
			receive(&guest.from[1], &guest.errors);
			/* Hercules repeats all of its output there. */
			if (guest.hercules.active)
				guest.errors.size = 0;
		}
		if (guest.log.size)
			take_lines(&guest);
		if (!is_over(&guest))
			watch_clock(&guest);
	}
	if (!is_over(&guest))
		await_exit(guest.pid);
	status = process_end(guest.pid);
	if (!is_over(&guest))
		explain_death(&guest, status);

	for (size_t i = 0; i < 2; i++) {
		close(guest.console[i]);
		if (guest.from[i].fd >= 0)
			close(guest.from[i].fd);
	}
	free(guest.hercules.line.bytes);
	free(guest.log.bytes);
	free(guest.errors.bytes);
	return guest.outcome;
}
