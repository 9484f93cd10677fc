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
	COMMAND_TRACE = 1 << 6,
	COMMAND_EXPLAIN = 1 << 7,
	COMMAND_BRINGUP = 1 << 8,
	COMMAND_IMAGE = 1 << 9,
	COMMAND_DECODE = 1 << 10,
};

struct command {
	const char *name;
	enum command_bit bit;
	/* "" if it takes none. They are optional if this starts with "[". */
	const char *operands;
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
extern const struct command trace_command;
extern const struct command explain_command;
extern const struct command bringup_command;
extern const struct command image_command;
extern const struct command decode_command;

/* Every command, in the order that --help lists them. */
#define COMMAND_COUNT 11
extern const struct command *const command_table[COMMAND_COUNT];

/* Fails, with a suggestion, unless there is one of that name. */
const struct command *command_find(const char *name);

#endif
