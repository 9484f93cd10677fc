#include "walker/host/pipe_walker.h"

#include <sys/wait.h>

#include "base/phrase.h"
#include "base/process.h"
#include "walker/host/pipe_messages.h"

#define STACK_SIZE 8192 /* as much as perf copies */
#define EXIT_SECONDS 2

/* What a report shows of a bad line, and of the end of stderr. */
#define LINE_SHOWN 200
#define SAID_SHOWN 2000

/* A shell's statuses for a program that it cannot run, or cannot find. */
#define SHELL_CANNOT_RUN 126
#define SHELL_CANNOT_FIND 127

/* What went wrong in a walk. */
struct mishap {
	enum child_result result;
	const char *problem; /* with a line that it wrote, or NULL */
	const char *line;
};

/* What a user's walker says while it works is meant for the user. */
static void pass_on_stderr(struct pipe_walker *pipe)
{
	struct buffer *said = &pipe->child.said;

	if (said->size && (pipe->typed || process_verbose))
		message_relay(said->bytes, said->size);
	said->size = 0;
}

static struct mishap converse(struct pipe_walker *pipe, struct walk *walk)
{
	const struct snapshot *snapshot = pipe->snapshot;
	struct mishap mishap = { .line = child_surplus(&pipe->child) };
	struct pipe_reply reply = { .is_read = true };
	struct buffer *text = &pipe->text, line;

	if (mishap.line) {
		mishap.problem = "it wrote more after its chain";
		return mishap;
	}
	text->size = 0;
	if (pipe->module_version != snapshot->module_version)
		pipe_add_modules(text, snapshot, walk->chain.capacity);
	pipe->module_version = snapshot->module_version;
	pipe_add_walk(text, snapshot, pipe->stack_size);
	while (reply.is_read) {
		mishap.result = child_send(&pipe->child, text) ?:
					child_receive(&pipe->child, &line);
		if (mishap.result)
			break;
		mishap.line = line.bytes;
		mishap.problem =
			pipe_parse_reply(&reply, walk, &line, snapshot->isa);
		if (mishap.problem)
			break;
		pipe->has_answered = true;
		pipe->walker.version = reply.version ?: pipe->walker.version;
		text->size = 0;
		if (reply.is_read)
			pipe_add_memory(text, snapshot, reply.address,
					reply.size);
	}
	return mishap;
}

static const char *describe_exit(const struct pipe_walker *pipe, int status)
{
	int code = WEXITSTATUS(status);

	if (WIFSIGNALED(status))
		return phrase("it was killed by signal %d (%s)",
			      WTERMSIG(status), strsignal(WTERMSIG(status)));
	if (pipe->typed && !pipe->has_answered &&
	    (code == SHELL_CANNOT_RUN || code == SHELL_CANNOT_FIND))
		fail_input("--walker-command cannot run '%s': %s", pipe->typed,
			   text_before(pipe->child.said.bytes ?: "", "\n"));
	return phrase("it exited with status %d", code);
}

/* Ends the process, and says why. */
static const char *end_after(struct pipe_walker *pipe, struct mishap mishap)
{
	double grace = mishap.result == CHILD_CLOSED ? EXIT_SECONDS : 0;
	double started = process_clock();
	int status = child_stop(&pipe->child, grace);

	if (mishap.result == CHILD_LATE)
		return phrase(
			"it gave no chain in %g s (is its output flushed?)",
			pipe->timeout);
	if (mishap.result == CHILD_FLOODS)
		return "it wrote a line without end";
	if (mishap.result != CHILD_CLOSED)
		return mishap.problem;
	return process_clock() - started > grace ? "it closed its stdout" :
						   describe_exit(pipe, status);
}

static void crash(struct pipe_walker *pipe, struct mishap mishap,
		  struct walk *walk)
{
	const char *cause = end_after(pipe, mishap);
	const struct buffer *said = &pipe->child.said;
	struct host_crash *first = host_walker_fail(
		&pipe->walker, walk, cause, mishap.result == CHILD_LATE);

	if (!first)
		return;
	if (mishap.problem)
		first->line = text_format("%.*s", LINE_SHOWN, mishap.line);
	if (said->size)
		first->errors = text_format(
			"%s", said->bytes + (said->size > SAID_SHOWN ?
						     said->size - SAID_SHOWN :
						     0));
}

static void walk_over_pipe(struct host_walker *walker,
			   const struct snapshot *snapshot, struct walk *walk)
{
	struct pipe_walker *pipe = (struct pipe_walker *)walker;
	struct mishap mishap;

	if (host_walker_is_retired(walker, walk))
		return;
	if (!pipe->child.pid) {
		child_start(&pipe->child);
		pipe->module_version = 0;
		walker->restarts = walker->crash_count;
	}
	pipe->snapshot = snapshot;
	pipe->child.deadline = process_clock() + pipe->timeout;
	mishap = converse(pipe, walk);
	if (mishap.result || mishap.problem)
		crash(pipe, mishap, walk);
	else
		pass_on_stderr(pipe);
}

static void close_pipe(struct host_walker *walker)
{
	struct pipe_walker *pipe = (struct pipe_walker *)walker;

	if (!pipe->child.pid)
		return;
	child_stop(&pipe->child, EXIT_SECONDS);
	pass_on_stderr(pipe);
}

void pipe_walker_init(struct pipe_walker *pipe, double timeout)
{
	*pipe = (struct pipe_walker){
		.walker = { .walk = walk_over_pipe, .close = close_pipe },
		.timeout = timeout,
	};
}

struct host_walker *command_walker_open(const char *command, double timeout)
{
	struct pipe_walker *pipe = resize(NULL, 1, sizeof(*pipe));

	pipe_walker_init(pipe, timeout);
	/* A shell that stayed would hide the signal that ends a lone program. */
	WORDS_ADD(&pipe->child.command, "/bin/sh", "-c",
		  strpbrk(command, "|&;(){}=\n") ?
			  command :
			  text_format("exec %s", command));
	pipe->stack_size = STACK_SIZE;
	pipe->typed = command;
	return &pipe->walker;
}
