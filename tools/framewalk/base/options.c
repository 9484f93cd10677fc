/* Reads the command line against option_table, and prints that as help. */
#include "base/options.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/suggest.h"

#define HELP_INDENT 22
#define HELP_WIDTH 79

/* "--name=value" and "-Ovalue" hold their value; otherwise *value is NULL. */
static bool matches(const struct option_spec *spec, const char *argument,
		    const char **value)
{
	const char *rest;

	if (!text_starts(argument, spec->name))
		return false;
	rest = argument + strlen(spec->name);
	if (spec->name[1] != '-') {
		*value = *rest ? rest : NULL;
		return !*rest || spec->value_name;
	}
	*value = *rest ? rest + 1 : NULL;
	return !*rest || *rest == '=';
}

static const struct option_spec *find(const struct command *command,
				      const char *argument, const char **value)
{
	const char *name = command->name;
	struct words known = { 0 };
	bool elsewhere = false;

	for (const struct option_spec *spec = option_table; spec->name;
	     spec++) {
		if (spec->commands & command->bit)
			words_add(&known, spec->name);
		if (!matches(spec, argument, value))
			continue;
		if (spec->commands & command->bit)
			return spec;
		elsewhere = true;
	}
	if (elsewhere)
		message_fail(STATUS_BAD_INPUT,
			     "%s does not take %s; see `framewalk %s --help`",
			     name, argument, name);
	if (argument[1] && strchr("DILUWfglm", argument[1]))
		message_fail(STATUS_BAD_INPUT,
			     "unknown option %s; compiler flags go in --cflags",
			     argument);
	message_fail(STATUS_BAD_INPUT,
		     "unknown option %s; see `framewalk %s --help`%s", argument,
		     name,
		     suggest(text_format("%.*s", (int)strcspn(argument, "="),
					 argument),
			     &known));
}

/* Returns how many arguments the option took up. */
static int parse_option(struct options *options, char **arguments)
{
	const char *argument = text_equal(*arguments, "-h") ? "--help" :
							      *arguments;
	const char *value = NULL;
	const struct option_spec *spec =
		find(options->command, argument, &value);
	int used = 1;

	if (value && !spec->value_name)
		message_fail(STATUS_BAD_INPUT, "%s takes no value", spec->name);
	if (!value && spec->value_name) {
		value = arguments[used++];
		if (!value)
			message_fail(STATUS_BAD_INPUT, "%s needs a value: %s",
				     spec->name, spec->value_name);
	}
	spec->parse(spec, value, (char *)options + spec->member);
	return used;
}

/* "program", for a command whose operands are "PROGRAM...". */
static char *first_operand(const struct command *command)
{
	char *word = text_format("%.*s", (int)strcspn(command->operands, ". "),
				 command->operands);

	for (char *letter = word; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return word;
}

static void protect_inputs(const struct options *options)
{
	const struct words *const lists[] = {
		&options->inputs,	  &options->tasks,
		&options->elves,	  &options->walker_files,
		&options->walker_sources,
	};

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		for (size_t n = 0; n < lists[i]->count; n++)
			file_protect(lists[i]->word[n]);
	if (options->baseline)
		file_protect(options->baseline);
}

void options_parse(struct options *options, const struct command *command,
		   char **arguments)
{
	options->command = command;
	while (*arguments && !text_equal(*arguments, "--")) {
		if (**arguments == '-' && !text_equal(*arguments, "-"))
			arguments += parse_option(options, arguments);
		else if (command->bit == COMMAND_IMAGE)
			while (*arguments) /* the rest is another command */
				words_add(&options->inputs, *arguments++);
		else
			words_add(&options->inputs, *arguments++);
	}
	if (*arguments)
		words_add_each(&options->task_arguments,
			       (const char *const *)arguments + 1);
	if (options->help)
		return;

	if (*command->operands && *command->operands != '[' &&
	    !options->inputs.count)
		message_fail(STATUS_BAD_INPUT,
			     "%s needs a %s; see `framewalk %s --help`",
			     command->name, first_operand(command),
			     command->name);
	if (!*command->operands && options->inputs.count)
		message_fail(STATUS_BAD_INPUT, "%s takes no program, not '%s'",
			     command->name, options->inputs.word[0]);
	if (options->task_arguments.count && !strstr(command->operands, "--"))
		message_fail(STATUS_BAD_INPUT, "%s takes no arguments after --",
			     command->name);
	/* What `image` has for inputs is another command, to be parsed in turn. */
	if (command->bit != COMMAND_IMAGE)
		protect_inputs(options);
}

char *options_synopsis(const struct option_spec *spec)
{
	bool gap = spec->value_name && !text_equal(spec->name, "-O");

	return text_format("%s%s%s", spec->name, gap ? " " : "",
			   spec->value_name ? spec->value_name : "");
}

static void print_option(const struct option_spec *spec)
{
	int column = printf("  %s", options_synopsis(spec));

	for (const char *word = spec->help; *word;) {
		int length = (int)strcspn(word, " ");

		if (column + 1 + length > HELP_WIDTH) {
			putchar('\n');
			column = 0;
		}
		column +=
			printf("%*s%.*s",
			       column < HELP_INDENT ? HELP_INDENT - column : 1,
			       "", length, word);
		word += length + (word[length] == ' ');
	}
	putchar('\n');
}

void options_print_help(const struct command *command)
{
	printf("Usage: framewalk %s [OPTION...] %s\n\n%s\n\nOptions:\n",
	       command->name, command->operands, command->description);
	for (const struct option_spec *spec = option_table; spec->name; spec++)
		if (spec->commands & command->bit)
			print_option(spec);
	puts(strchr(command->example, '\n') ? "\nExamples:" : "\nExample:");
	for (char *rest = text_format("%s", command->example); rest;) {
		const char *line = strsep(&rest, "\n");

		printf("  %s\n", line + strspn(line, " "));
	}
}
