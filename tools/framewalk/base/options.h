/*
 * Parsing a command line by a command's table of options. Every value is
 * checked here, before any work starts. The same table gives --help, the man
 * page and the shell's completions.
 */
#pragma once

#include "base/array.h"
#include "base/command.h"

/* Checks `value`, and stores it in `member`. */
typedef void option_parser(const struct option_spec *spec, const char *value,
			   void *member);

/* A row of a table. A zeroed row ends it. */
struct option_spec {
	const char *name;
	const char *value_name; /* NULL if it takes no value */
	option_parser *parse;
	size_t member; /* an offset in the struct that the table fills */
	const char *help;
	/* Between spaces: all that option_choice takes, or else the usual values. */
	const char *choices;
	uint64_t least, most; /* for option_number */

	/* It shapes the report, so `decode` takes it too. */
	bool for_report;
	/* It also changes what is logged, so an image must be built with it. */
	bool changes_log;

	/* In place of all that, a row may stand for the rows of a shared table... */
	const struct option_spec *group;
	/* ...or for every command's `for_report` rows, which are not stored. */
	bool all_for_report;
};

/* clang-format off */
/* A row's `parse` and `member`. A member of the wrong type does not compile. */
#define OPTION(kind, tag, name)						\
	_Generic(((struct tag *)0)->name, option_##kind##_type: option_##kind), \
		offsetof(struct tag, name)
#define OPTION_GROUP(table, tag, name) \
	{ .group = (table), .member = offsetof(struct tag, name) }
/* clang-format on */
#define OPTION_KIND(kind, type)            \
	typedef type option_##kind##_type; \
	option_parser option_##kind

OPTION_KIND(flag, bool);
OPTION_KIND(text, const char *);
OPTION_KIND(texts, struct words); /* one for each use */
OPTION_KIND(input, const char *); /* a file that no output may replace */
OPTION_KIND(inputs, struct words);
OPTION_KIND(list, struct words); /* also between commas */
OPTION_KIND(choice, const char *);
OPTION_KIND(number, const char *); /* in decimal, as boot arguments need it */
OPTION_KIND(seconds, double);
OPTION_KIND(words, struct words); /* split as by a shell */
OPTION_KIND(skids, const char *); /* up to `most` of N or A-B */

/* The largest `most`, since JSON's integers are signed. */
#define OPTION_ANY_NUMBER INT64_MAX

struct given_option {
	const char *name, *value;
};

/* What every command has. An option that was not given is NULL, empty or false. */
struct common_options {
	const struct command *const *commands; /* all that there are */
	const struct command *command;
	ARRAY(struct option_spec) specs; /* its table, with groups expanded */
	struct words operands;
	struct words task_arguments; /* those after -- */
	const char *arch;
	bool json;
	bool verbose;
	bool help;

	/* The options as they were given, in order. A flag's value is "". */
	ARRAY(struct given_option) given;
};

/* The command's own struct, with no option given yet. */
struct common_options *options_new(const struct command *const *commands,
				   const struct command *command);
void options_parse(struct common_options *options,
		   const char *const *arguments);

/* NULL unless the command takes an option of exactly that name. */
const struct option_spec *options_find(const struct common_options *options,
				       const char *name);
void options_set(struct common_options *options, const struct option_spec *spec,
		 const char *value);

/* The last value that was given for that option, or NULL. */
const char *options_given(const struct common_options *options,
			  const char *name);

/* "--period N" */
char *options_synopsis(const struct option_spec *spec);

void options_print_help(const struct common_options *options);
