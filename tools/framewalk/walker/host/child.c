#include "walker/host/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"

#define LONGEST_LINE (4u << 20)
#define SAID_KEPT (64u << 10)
#define EXIT_POLL_MS 2

void child_start(struct child *child)
{
	int output[2], errors[2];

	/* We hold both ends of its stdin, so a write never raises SIGPIPE. */
	process_pipe(child->input);
	process_pipe(output);
	process_pipe(errors);
	fcntl(child->input[1], F_SETFL, O_NONBLOCK);
	child->pid = process_start(
		&child->command,
		(int[]){ child->input[0], output[1], errors[1] }, false);
	close(output[1]);
	close(errors[1]);
	child->output = output[0];
	child->errors = errors[0];
	child->received.size = child->taken = child->said.size = 0;
}

static void drop_front(struct buffer *buffer, size_t size)
{
	buffer->size -= size;
	memmove(buffer->bytes, buffer->bytes + size, buffer->size + 1);
}

static void read_errors(struct child *child)
{
	if (buffer_read(&child->said, child->errors) <= 0) {
		close(child->errors);
		child->errors = -1;
	}
	if (child->said.size > SAID_KEPT)
		drop_front(&child->said, child->said.size - SAID_KEPT);
}

/* Waits until there is output, or with `to_write` until its input has room. */
static enum child_result await(struct child *child, bool to_write)
{
	struct pollfd fds[] = {
		{ .fd = child->output, .events = POLLIN },
		{ .fd = child->errors, .events = POLLIN },
		{ .fd = child->serve ? child->side : -1, .events = POLLIN },
		{ .fd = to_write ? child->input[1] : -1, .events = POLLOUT },
	};
	double left = child->deadline - process_clock();

	if (left <= 0)
		return CHILD_LATE;
	if (poll(fds, COUNT_OF(fds), left < 1 ? (int)(left * 1e3) + 1 : 1000) <=
	    0)
		return CHILD_OK;
	if (fds[1].revents)
		read_errors(child);
	if (fds[2].revents && child->serve)
		child->serve(child);
	if (fds[0].revents && buffer_read(&child->received, child->output) <= 0)
		return CHILD_CLOSED;
	return child->received.size > LONGEST_LINE ? CHILD_FLOODS : CHILD_OK;
}

enum child_result child_send(struct child *child, const struct buffer *text)
{
	enum child_result result = CHILD_OK;

	for (size_t done = 0; done < text->size && !result;) {
		ssize_t size = write(child->input[1], text->bytes + done,
				     text->size - done);

		if (size > 0)
			done += (size_t)size;
		else
			result = await(child, true);
	}
	return result;
}

enum child_result child_receive(struct child *child, struct buffer *line)
{
	struct buffer *received = &child->received;
	enum child_result result = CHILD_OK;
	char *end = NULL;

	if (child->taken)
		drop_front(received, child->taken);
	child->taken = 0;
	if (process_clock() > child->deadline)
		return CHILD_LATE;
	while (!received->size ||
	       !(end = memchr(received->bytes, '\n', received->size)))
		if ((result = await(child, false)))
			return result;
	*end = '\0';
	*line = (struct buffer){ received->bytes,
				 .size = (size_t)(end - received->bytes) };
	child->taken = line->size + 1;
	return CHILD_OK;
}

const char *child_surplus(const struct child *child)
{
	return child->received.size > child->taken ?
		       child->received.bytes + child->taken :
		       NULL;
}

static bool has_exited(pid_t pid)
{
	siginfo_t ending = { 0 };

	return waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOHANG | WNOWAIT) ||
	       ending.si_pid;
}

int child_stop(struct child *child, double seconds)
{
	double deadline = process_clock() + seconds;
	int status;

	close(child->input[1]);
	for (bool over = false; !over;) {
		struct pollfd errors = { child->errors, .events = POLLIN };

		/* In this order, so that its last words are read. */
		over = has_exited(child->pid) || process_clock() > deadline;
		if (poll(&errors, 1, over ? 0 : EXIT_POLL_MS) > 0)
			read_errors(child);
	}
	status = process_end(child->pid);
	child->pid = 0;
	close(child->input[0]);
	close(child->output);
	if (child->errors >= 0)
		close(child->errors);
	return status;
}
