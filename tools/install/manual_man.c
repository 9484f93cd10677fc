
#include "base/options.h"
#include "command_table.h"
#include "manual.h"

static const char head[] =
	".TH FRAMEWALK 1 \"\" \"framewalk " VERSION "\"\n"
	".nh\n"
	".ad l\n"
	".SH NAME\n"
	"framewalk \\- test bench for stack unwinders on riscv64 and s390x\n"
	".SH SYNOPSIS\n"
	".B framewalk\n"
	"COMMAND [OPTION...] PROGRAM... [\\-\\- ARGUMENT...]\n"
	".SH DESCRIPTION\n"
	"framewalk runs C programs in user mode under a small supervisor, interrupts\n"
	"them, and checks stack walkers against the true call chain.\n"
	".PP\n"
	"PROGRAM is a static ELF file, or .c, .S, .o and .a files to build one from.\n"
	"Sources run on both ISAs, unless an option picks one. Results go to stdout;\n"
	"progress and warnings go to stderr.\n";

static const char tail[] =
	".SH EXIT STATUS\n"
	".TP\n0\nDone.\n"
	".TP\n1\nA check failed.\n"
	".TP\n2\nBad usage or bad input.\n"
	".TP\n3\nThe run failed: a fault, a time-out, or the emulator died.\n"
	".SH ENVIRONMENT\n"
	".TP\n.B NO_COLOR\nUnless empty, turns colour off.\n"
	".TP\n.B TMPDIR\nWhere temporary files go.\n"
	".SH SEE ALSO\n"
	"The manual, in share/doc/framewalk under the prefix of the installation.\n";

/*
 * As lines of text, none of which roff can take for a request. It leaves an
 * indented line as it is.
 */
static void print_text(const char *text)
{
	fputs("\\&", stdout);
	for (; *text; text++) {
		if (*text == '\\')
			fputs("\\e", stdout);
		else if (*text == '-')
			fputs("\\-", stdout);
		else if (*text == '\'')
			fputs("\\(aq", stdout);
		else if (*text == '\n')
			fputs(text[1] == ' ' ? "\n" : "\n\\&", stdout);
		else
			putchar(*text);
	}
	putchar('\n');
}

/* It is listed once, with its commands, if more than this many take it. */
#define FEW_COMMANDS 3

/* The commands that take this option, with this meaning. */
static struct words commands_with(const struct option_spec *option)
{
	struct words names = { 0 };

	for (size_t i = 0; command_table[i]; i++) {
		option_specs specs =
			options_of(command_table, command_table[i]);

		array_each(spec, &specs)
			if (text_equal(spec->help, option->help))
				words_add(&names, command_table[i]->name);
	}
	return names;
}

static bool is_common(const struct option_spec *spec)
{
	return commands_with(spec).count > FEW_COMMANDS;
}

static void print_option(const struct option_spec *spec)
{
	puts(".TP\n.B");
	print_text(options_synopsis(spec));
	print_text(spec->help);
}

static void print_command(const struct command *command)
{
	option_specs specs = options_of(command_table, command);

	puts(".SS");
	print_text(text_format("framewalk %s [OPTION...] %s", command->name,
			       command->operands));
	print_text(command->description);
	puts(".PP\n.RS\n.EX");
	print_text(command->example);
	puts(".EE\n.RE");
	array_each(spec, &specs)
		if (!is_common(spec))
			print_option(spec);
}

/* Prints those of the command's common options that are not yet `printed`. */
static void print_common_options(const struct command *command,
				 size_t command_count, struct words *printed)
{
	option_specs specs = options_of(command_table, command);

	array_each(spec, &specs) {
		struct words names = commands_with(spec);

		if (!is_common(spec) || words_contain(printed, spec->help))
			continue;
		words_add(printed, spec->help);
		print_option(spec);
		if (names.count < command_count)
			printf(".br\n(%s)\n", words_join(&names, ", "));
	}
}

void manual_print_man_page(void)
{
	struct words printed = { 0 };
	size_t count = 0;

	fputs(head, stdout);
	puts(".SH COMMANDS");
	while (command_table[count])
		print_command(command_table[count++]);
	puts(".SH COMMON OPTIONS");
	/* verify has the most of them, so it sets their order. */
	print_common_options(command_find(command_table, "verify"), count,
			     &printed);
	for (size_t i = 0; i < count; i++)
		print_common_options(command_table[i], count, &printed);
	fputs(tail, stdout);
}
