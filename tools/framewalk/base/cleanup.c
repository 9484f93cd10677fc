#include "base/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

#define MAX_PATHS 64

/* Shared with the janitor, which reads it only after the command has ended. */
static struct chores {
	volatile pid_t child;
	size_t path_count;
	char path[MAX_PATHS][PATH_MAX];
} * chores;

static pid_t janitor;
static int lifeline;

static int remove_entry(const char *path, const struct stat *status, int kind,
			struct FTW *position)
{
	(void)status;
	(void)kind;
	(void)position;
	remove(path);
	return 0;
}

static _Noreturn void be_janitor(int wake)
{
	char byte;

	/* Out of reach of signals for the command's group, and of its pipes. */
	setsid();
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		close(fd);
	while (read(wake, &byte, 1) < 0 && errno == EINTR)
		;
	if (chores->child)
		kill(-chores->child, SIGKILL);
	for (size_t i = 0; i < chores->path_count; i++)
		nftw(chores->path[i], remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	_exit(0);
}

/* When the command does get a say, all is gone before it ends. */
static void finish(void)
{
	pid_t child = chores->child;

	if (child) {
		kill(-child, SIGKILL);
		waitpid(child, NULL, 0);
		chores->child = 0;
	}
	close(lifeline);
	waitpid(janitor, NULL, 0);
}

static void on_signal(int number)
{
	finish();
	signal(number, SIG_DFL);
	raise(number);
}

static void catch_signals(void)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGQUIT, SIGPIPE };
	struct sigaction action = { .sa_handler = on_signal };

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

	chores = mmap(NULL, sizeof(*chores), PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	janitor = chores == MAP_FAILED || pipe2(ends, O_CLOEXEC) ? -1 : fork();
	if (janitor < 0)
		message_fail(STATUS_RUN_FAILED, "cannot start a process: %m");
	if (janitor == 0) {
		close(ends[1]);
		be_janitor(ends[0]);
	}
	close(ends[0]);
	lifeline = ends[1];
	atexit(finish);
	catch_signals();
}

void cleanup_set_child(pid_t child)
{
	chores->child = child;
}

void cleanup_add_path(const char *path)
{
	if (chores->path_count == MAX_PATHS)
		message_fail(STATUS_RUN_FAILED, "too many temporary files");
	snprintf(chores->path[chores->path_count], PATH_MAX, "%s", path);
	chores->path_count++;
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
			message_fail(STATUS_RUN_FAILED,
				     "cannot make a directory in %s: %m",
				     parent);
		cleanup_add_path(directory);
		/* A compiler that is killed leaves its own files here too. */
		setenv("TMPDIR", directory, 1);
	}
	return text_format("%s/%s", directory, name);
}
