#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/cleanup.h"

bool process_verbose;

void process_pipe(int ends[2])
{
	if (pipe2(ends, O_CLOEXEC))
		fail_run("cannot make a pipe: %m");
}

const char *process_missing(const char *program)
{
	static const struct {
		const char *pattern;
		const char *package;
	} known[] = {
		{ "riscv64-linux-gnu-gcc", "gcc-riscv64-linux-gnu" },
		{ "riscv64-linux-gnu-*", "binutils-riscv64-linux-gnu" },
		{ "s390x-linux-gnu-gcc", "gcc-s390x-linux-gnu" },
		{ "s390x-linux-gnu-*", "binutils-s390x-linux-gnu" },
		{ "qemu-system-riscv64",
		  "qemu-system-misc, or from Debian 13 on qemu-system-riscv" },
		{ "qemu-system-s390x",
		  "qemu-system-misc, or from Debian 13 on qemu-system-s390x" },
		{ "hercules", "hercules" },
		{ "gdb-multiarch", "gdb-multiarch" },
		{ "clang*", "clang-19" },
		{ "flamegraph.pl", "libdevel-nytprof-perl" },
		{ "perl", "perl" },
	};

	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (fnmatch(known[i].pattern, program, 0) == 0)
			return text_format(
				"it is not installed (Debian's package is %s)",
				known[i].package);
	return "it is not installed";
}

/* Runs in the child. If it cannot start `command`, errno goes to `report`. */
static _Noreturn void exec_child(const struct words *command,
				 const int streams[3], int report)
{
	/*
	 * In a group of its own, it can be killed along with its children. It
	 * records its own pid, since the command may be killed at any moment: the
	 * cleaner cannot wake before exec has closed our copy of its pipe.
	 */
	setpgid(0, 0);
	cleanup_replace_child(0, getpid());
	for (int fd = 0; fd < 3; fd++)
		dup2(streams[fd], fd);
	execvp(command->word[0], (char *const *)command->word);
	_exit(write(report, &errno, sizeof(errno)) < 0 ? 126 : 127);
}

/* fork() has picked the least busy CPU. If a call fails, the run is only slower. */
static void keep_to_this_cpu(void)
{
	int cpu = sched_getcpu();
	cpu_set_t set;

	if (cpu < 0)
		return;
	CPU_ZERO(&set);
	CPU_SET((size_t)cpu, &set);
	sched_setaffinity(0, sizeof(set), &set);
	if (sched_getscheduler(0) == SCHED_OTHER)
		sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){ 0 });
}

pid_t process_start(const struct words *command, const int streams[3],
		    bool on_one_cpu)
{
	sigset_t all, before;
	int report[2];
	int error = 0;
	pid_t child;

	if (process_verbose) {
		message_end_line();
		fprintf(stderr, "%s\n", words_quote(command));
	}
	process_pipe(report);

	/* A handler that ran before the child recorded its pid would miss it. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	child = fork();
	if (child == 0) {
		sigprocmask(SIG_SETMASK, &before, NULL);
		if (on_one_cpu)
			keep_to_this_cpu();
		exec_child(command, streams, report[1]);
	}
	close(report[1]);
	if (child < 0 || read(report[0], &error, sizeof(error)) < 0)
		error = errno;
	close(report[0]);
	sigprocmask(SIG_SETMASK, &before, NULL);

	if (error)
		fail_input("cannot run %s: %s", command->word[0],
			   error == ENOENT ? process_missing(command->word[0]) :
					     strerror(error));
	return child;
}

int process_end(pid_t child)
{
	int status = 0;

	kill(-child, SIGKILL);
	waitpid(child, &status, 0);
	cleanup_replace_child(child, 0);
	return status;
}

bool process_run(const struct words *command, struct buffer *output,
		 bool with_stderr)
{
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
	siginfo_t ending;
	int ends[2];
	pid_t child;

	process_pipe(ends);
	child = process_start(command,
			      (int[]){ nothing, ends[1],
				       with_stderr ? ends[1] : STDERR_FILENO },
			      false);
	close(nothing);
	close(ends[1]);
	while (buffer_read(output, ends[0]) > 0)
		;
	close(ends[0]);
	waitid(P_PID, (id_t)child, &ending, WEXITED | WNOWAIT);
	return process_end(child) == 0;
}

bool process_relay(const struct words *command)
{
	struct buffer output = { 0 };
	bool succeeded = process_run(command, &output, true);

	message_relay(output.bytes, output.size);
	free(output.bytes);
	return succeeded;
}

double process_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

char *process_built_file(const char *relative)
{
	char *self = realpath("/proc/self/exe", NULL);
	char *path;

	if (!self)
		fail_run("/proc/self/exe: %m");
	path = text_format("%s/%s", dirname(dirname(self)), relative);
	free(self);
	if (access(path, R_OK))
		fail_run(
			"%s: %m (`make` builds it, and `make install` installs it)",
			path);
	return path;
}
