/* framewalk: compiles a task, runs it under the firmware, and reports. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/options.h"
#include "base/process.h"
#include "command_table.h"

static void print_overview(FILE *stream)
{
	fputs("Usage: framewalk COMMAND [OPTION...] PROGRAM... [-- ARGUMENT...]\n"
	      "\n"
	      "Runs C programs on riscv64 and s390x under QEMU, interrupts them, and checks\n"
	      "stack walkers against the true call chain.\n"
	      "\n"
	      "Commands:\n",
	      stream);
	for (size_t i = 0; command_table[i]; i++)
		fprintf(stream, "  %-8s %s\n", command_table[i]->name,
			command_table[i]->summary);
	fputs("\n"
	      "PROGRAM is a static ELF file, or .c, .S, .o and .a files to build one from.\n"
	      "`framewalk COMMAND --help` lists a command's options; `framewalk --version`\n"
	      "prints the release.\n"
	      "\n"
	      "Exit status: 0 done; 1 a check failed; 2 bad usage or input; 3 the run failed.\n",
	      stream);
}

static struct common_options *options_for(const char *name)
{
	return options_new(command_table, command_find(command_table, name));
}

static int dispatch(int argc, char **argv)
{
	struct common_options *options;

	if (argc < 2) {
		print_overview(stderr);
		return STATUS_BAD_INPUT;
	}
	if (text_equal(argv[1], "--version")) {
		puts("framewalk " VERSION);
		return STATUS_DONE;
	}
	if (text_equal(argv[1], "help") || text_equal(argv[1], "--help") ||
	    text_equal(argv[1], "-h")) {
		if (argc > 2)
			options_print_help(options_for(argv[2]));
		else
			print_overview(stdout);
		return STATUS_DONE;
	}

	options = options_for(argv[1]);
	options_parse(options, (const char *const *)argv + 2);
	if (options->help) {
		options_print_help(options);
		return STATUS_DONE;
	}
	process_verbose = options->verbose;
	cleanup_start();
	return options->command->run(options);
}

int main(int argc, char **argv)
{
	int status;

	/* If a standard stream were closed, the next file would become it. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
			return STATUS_RUN_FAILED;

	status = dispatch(argc, argv);
	message_clear_progress();
	if (fflush(stdout) || ferror(stdout))
		fail_run("cannot write to stdout: %m");
	if (cleanup_was_interrupted())
		raise(SIGINT);
	return status;
}
