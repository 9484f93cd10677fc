#include "base/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

#define MAX_PATHS 64
#define MAX_CHILDREN 512

/* Shared with the cleaner, which reads it only after the command has ended. */
static struct pending {
	volatile pid_t child[MAX_CHILDREN]; /* 0 for none */
	size_t path_count;
	char path[MAX_PATHS][PATH_MAX];
} * pending;

static pid_t cleaner;
static int cleaner_pipe;
static volatile sig_atomic_t defers_interrupt, was_interrupted;

static int remove_entry(const char *path, const struct stat *status, int kind,
			struct FTW *position)
{
	(void)status;
	(void)kind;
	(void)position;
	remove(path);
	return 0;
}

static _Noreturn void run_cleaner(int pipe_end)
{
	char byte;

	/* Leave the command's process group, and keep none of its pipes open. */
	setsid();
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		close(fd);
	while (read(pipe_end, &byte, 1) < 0 && errno == EINTR)
		;
	for (size_t i = 0; i < MAX_CHILDREN; i++)
		if (pending->child[i])
			kill(-pending->child[i], SIGKILL);
	for (size_t i = 0; i < pending->path_count; i++)
		nftw(pending->path[i], remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	_exit(0);
}

/* On exit, or on a signal that can be caught: cleans up before the command ends. */
static void finish(void)
{
	for (size_t i = 0; i < MAX_CHILDREN; i++) {
		pid_t child = pending->child[i];

		if (!child)
			continue;
		kill(-child, SIGKILL);
		waitpid(child, NULL, 0);
		pending->child[i] = 0;
	}
	close(cleaner_pipe);
	waitpid(cleaner, NULL, 0);
}

static void on_signal(int number)
{
	if (number == SIGINT && defers_interrupt && !was_interrupted) {
		was_interrupted = true;
		return;
	}
	finish();
	signal(number, SIG_DFL);
	raise(number);
}

static void catch_signals(void)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGQUIT, SIGPIPE };
	struct sigaction action = { .sa_handler = on_signal,
				    .sa_flags = SA_RESTART };

	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		sigaction(numbers[i], &action, NULL);
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* as it is under nohup */
		sigaction(SIGHUP, &action, NULL);
	signal(SIGCHLD, SIG_DFL); /* if ignored, children have no status */
}

void cleanup_start(void)
{
	int ends[2];

	pending = mmap(NULL, sizeof(*pending), PROT_READ | PROT_WRITE,
		       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	cleaner = pending == MAP_FAILED || pipe2(ends, O_CLOEXEC) ? -1 : fork();
	if (cleaner < 0)
		fail_run("cannot start a process: %m");
	if (cleaner == 0) {
		close(ends[1]);
		run_cleaner(ends[0]);
	}
	close(ends[0]);
	cleaner_pipe = ends[1];
	atexit(finish);
	catch_signals();
}

void cleanup_replace_child(pid_t old, pid_t new)
{
	for (size_t i = 0; i < MAX_CHILDREN; i++) {
		if (pending->child[i] == old) {
			pending->child[i] = new;
			return;
		}
	}
}

void cleanup_defer_interrupt(bool defers)
{
	defers_interrupt = defers;
}

bool cleanup_was_interrupted(void)
{
	return was_interrupted;
}

void cleanup_add_path(const char *path)
{
	if (pending->path_count == MAX_PATHS)
		fail_run("too many temporary files");
	snprintf(pending->path[pending->path_count], PATH_MAX, "%s", path);
	pending->path_count++;
}

char *cleanup_scratch_path(const char *name)
{
	static char *directory;

	if (!directory) {
		const char *parent = getenv("TMPDIR");

		if (!parent || !*parent)
			parent = "/tmp";
		directory = text_format("%s/framewalk-XXXXXX", parent);
		if (!mkdtemp(directory))
			fail_run("cannot make a directory in %s: %m", parent);
		cleanup_add_path(directory);
		/* A compiler that is killed leaves its own files here too. */
		setenv("TMPDIR", directory, 1);
	}
	return text_format("%s/%s", directory, name);
}
