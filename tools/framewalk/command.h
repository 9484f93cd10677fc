/* The commands. main.c has their table, and option_table.c their options. */
#ifndef COMMAND_H
#define COMMAND_H

struct options;

/* One bit each, so that an option can name the commands that take it. */
enum command_bit {
	COMMAND_BUILD = 1 << 0,
	COMMAND_RUN = 1 << 1,
	COMMAND_VERIFY = 1 << 2,
	COMMAND_RECORD = 1 << 3,
	COMMAND_SKID = 1 << 4,
	COMMAND_BENCH = 1 << 5,
};

struct command {
	const char *name;
	enum command_bit bit;
	const char *operands; /* "" if it takes no program */
	const char *summary;
	const char *description;
	const char *example;
	/* Returns the exit status. */
	int (*run)(const struct options *options);
};

extern const struct command build_command;
extern const struct command run_command;
extern const struct command verify_command;
extern const struct command record_command;
extern const struct command skid_command;
extern const struct command bench_command;

#endif
