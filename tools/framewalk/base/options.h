/* The command line. Every value is checked here, before any work starts. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "base/command.h"
#include "base/text.h"

/* An option that was not given is NULL, empty or false. */
struct options {
	const struct command *command;
	struct words inputs;
	struct words task_arguments;
	struct words tasks; /* each is one more PROGRAM */
	bool help;
	bool verbose;
	bool json;

	/* Compiling. */
	const char *arch;
	const char *cc;
	const char *optimization;
	struct words cflags;
	const char *output;

	/* The machine. */
	const char *machine;
	const char *cpu;
	const char *bios;
	const char *qemu;
	const char *smp;
	bool no_icount;
	double timeout;

	/* The firmware. Numbers stay text, since they become boot arguments. */
	const char *max_steps;
	const char *max_stack;
	const char *source;
	const char *event;
	const char *period;
	const char *skid;
	const char *skid_policy;
	const char *seed;
	const char *stepper;
	bool kernel;

	/* Walkers. */
	struct words walkers; /* built-in ones, by name */
	struct words walker_files; /* --walker FILE.c */
	struct words walker_sources;
	struct words walker_cflags;
	const char *linux_tree;

	/* Results. */
	struct words required;
	const char *sites;
	const char *steps_file;
	const char *samples_file;
	const char *folded_file;
	const char *svg_file;
	const char *baseline;
	struct words only;
	bool tap;
	bool offsets;

	/* explain */
	const char *at;
	const char *hit;
	const char *step;
	const char *from;
	const char *to;
	const char *html_file;
	const char *core_file;
	bool no_labels;

	/* bringup */
	struct words filters;
	struct words skips;
	bool list;
	bool quick;
	bool strict;

	/* image. Its `inputs` are the words of the command to be built in. */
	const char *base;
	const char *format;

	/* decode */
	struct words elves;
	const char *boot;
};

struct option_spec;

/* Checks `value`, and stores it in `member` of struct options. */
typedef void option_parser(const struct option_spec *spec, const char *value,
			   void *member);

struct option_spec {
	const char *name;
	const char *value_name; /* NULL if it takes no value */
	unsigned int commands;
	option_parser *parse;
	size_t member; /* an offset in struct options */
	const char *help;
	/* Between spaces: all that option_choice takes, or else the usual values. */
	const char *choices;
	uint64_t least, most; /* for option_number */
};

#define OPTIONS_BUILT_IN_WALKERS \
	"linux-2019 linux-2023 linux-2024 frame exact cfi code"

/* It ends with an entry that has no name. */
extern const struct option_spec option_table[];

option_parser option_flag; /* bool */
option_parser option_text; /* const char * */
option_parser option_texts; /* struct words: one for each use */
option_parser option_list; /* struct words: also between commas */
option_parser option_walkers; /* `walkers`, or `walker_files` */
option_parser option_choice; /* const char * */
option_parser option_number; /* const char *, in decimal */
option_parser option_seconds; /* double */
option_parser option_words; /* struct words */
option_parser option_skids; /* const char *: up to `most` of N or A-B */

void options_parse(struct options *options, const struct command *command,
		   char **arguments);

/* "--period N" */
char *options_synopsis(const struct option_spec *spec);
void options_print_help(const struct command *command);

#endif
