
#include "base/options.h"

#include <ctype.h>

#include "base/file.h"
#include "base/suggest.h"

#define HELP_INDENT 22
#define HELP_WIDTH 79

/* The `member` of an option that is checked, but kept only in `given`. */
#define NOT_STORED SIZE_MAX

const struct command *command_find(const struct command *const *commands,
				   const char *name)
{
	struct words names = { 0 };

	for (; *commands; commands++) {
		if (text_equal((*commands)->name, name))
			return *commands;
		words_add(&names, (*commands)->name);
	}
	fail_input("'%s' is not a command; begin with one of: %s%s", name,
		   words_join(&names, ", "), suggest(name, &names));
}

static void add_for_report(struct common_options *options,
			   const struct command *command)
{
	struct common_options *theirs = options_new(options->commands, command);

	array_each(spec, &theirs->specs) {
		spec->member = NOT_STORED;
		if (spec->for_report)
			*array_add(&options->specs) = *spec;
	}
}

static void expand(struct common_options *options,
		   const struct option_spec *row, size_t offset)
{
	for (; row->name || row->group || row->all_for_report; row++) {
		struct option_spec spec = *row;

		spec.member += offset;
		if (row->name)
			*array_add(&options->specs) = spec;
		if (row->group)
			expand(options, row->group, spec.member);
		for (size_t i = 0; row->all_for_report && options->commands[i];
		     i++)
			if (options->commands[i]->has_log)
				add_for_report(options, options->commands[i]);
	}
}

struct common_options *options_new(const struct command *const *commands,
				   const struct command *command)
{
	struct common_options *options = zeroed(1, command->options_size);

	options->commands = commands;
	options->command = command;
	expand(options, command->options, 0);
	return options;
}

const struct option_spec *options_find(const struct common_options *options,
				       const char *name)
{
	array_each(spec, &options->specs)
		if (text_equal(spec->name, name))
			return spec;
	return NULL;
}

void options_set(struct common_options *options, const struct option_spec *spec,
		 const char *value)
{
	spec->parse(spec, value,
		    spec->member == NOT_STORED ?
			    zeroed(1, sizeof(struct words)) :
			    (char *)options + spec->member);
	*array_add(&options->given) =
		(struct given_option){ spec->name, value ?: "" };
}

const char *options_given(const struct common_options *options,
			  const char *name)
{
	const char *value = NULL;

	array_each(given, &options->given)
		if (text_equal(given->name, name))
			value = given->value;
	return value;
}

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

static const struct option_spec *match(const struct common_options *options,
				       const char *argument, const char **value)
{
	array_each(spec, &options->specs)
		if (matches(spec, argument, value))
			return spec;
	return NULL;
}

static _Noreturn void reject(const struct common_options *options,
			     const char *argument)
{
	const char *name = options->command->name, *value;
	struct words known = { 0 };

	for (size_t i = 0; options->commands[i]; i++)
		if (match(options_new(options->commands, options->commands[i]),
			  argument, &value))
			fail_input(
				"%s does not take %s; see `framewalk %s --help`",
				name, argument, name);
	if (argument[1] && strchr("DILUWfglm", argument[1]))
		fail_input("unknown option %s; compiler flags go in --cflags",
			   argument);
	array_each(spec, &options->specs)
		words_add(&known, spec->name);
	fail_input("unknown option %s; see `framewalk %s --help`%s", argument,
		   name, suggest(text_before(argument, "="), &known));
}

/* Returns how many arguments the option took up. */
static int parse_option(struct common_options *options,
			const char *const *arguments)
{
	const char *argument = text_equal(*arguments, "-h") ? "--help" :
							      *arguments;
	const char *value = NULL;
	const struct option_spec *spec = match(options, argument, &value);
	int used = 1;

	if (!spec)
		reject(options, argument);
	if (value && !spec->value_name)
		fail_input("%s takes no value", spec->name);
	if (!value && spec->value_name) {
		value = arguments[used++];
		if (!value)
			fail_input("%s needs a value: %s", spec->name,
				   spec->value_name);
	}
	options_set(options, spec, value);
	return used;
}

/* "program", for a command whose operands are "PROGRAM...". */
static char *first_operand(const struct command *command)
{
	char *word = text_before(command->operands, ". ");

	for (char *letter = word; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return word;
}

void options_parse(struct common_options *options, const char *const *arguments)
{
	const struct command *command = options->command;

	while (*arguments && !text_equal(*arguments, "--")) {
		if (**arguments == '-' && !text_equal(*arguments, "-")) {
			arguments += parse_option(options, arguments);
		} else if (command->wraps_command) {
			while (*arguments)
				words_add(&options->operands, *arguments++);
		} else {
			file_protect(*arguments);
			words_add(&options->operands, *arguments++);
		}
	}
	if (*arguments)
		words_add_each(&options->task_arguments, arguments + 1);
	if (options->help)
		return;

	if (*command->operands && *command->operands != '[' &&
	    !options->operands.count)
		fail_input("%s needs %s %s; see `framewalk %s --help`",
			   command->name,
			   strchr("AEIOU", *command->operands) ? "an" : "a",
			   first_operand(command), command->name);
	if (!*command->operands && options->operands.count)
		fail_input("%s takes no program, not '%s'", command->name,
			   options->operands.word[0]);
	if (options->task_arguments.count && !strstr(command->operands, "--"))
		fail_input("%s takes no arguments after --", command->name);
}

char *options_synopsis(const struct option_spec *spec)
{
	bool gap = spec->value_name && !text_equal(spec->name, "-O");

	return text_format("%s%s%s", spec->name, gap ? " " : "",
			   spec->value_name ?: "");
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

void options_print_help(const struct common_options *options)
{
	const struct command *command = options->command;

	printf("Usage: framewalk %s [OPTION...] %s\n\n%s\n\nOptions:\n",
	       command->name, command->operands, command->description);
	array_each(spec, &options->specs)
		print_option(spec);
	puts(strchr(command->example, '\n') ? "\nExamples:" : "\nExample:");
	for (char *rest = text_format("%s", command->example); rest;) {
		const char *line = strsep(&rest, "\n");

		printf("  %s\n", line + strspn(line, " "));
	}
}
