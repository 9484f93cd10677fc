/*
 * Usage: print-manual man|bash
 *
 * Prints the man page, or the shell function that complete.bash describes, from
 * the tables of commands and options. It runs at build time.
 */
#include "base/options.h"
#include "command_table.h"

static const char *kind_of_value(const struct option_spec *spec)
{
	if (strstr(spec->value_name, "FILE") ||
	    text_equal(spec->value_name, "PROGRAM"))
		return "file";
	return text_equal(spec->value_name, "DIR") ? "directory" : "text";
}

static void print_completions(const struct command *command)
{
	struct common_options *options = options_new(command_table, command);
	struct words names = { 0 };

	array_each(spec, &options->specs) {
		words_add(&names, spec->name);
		if (spec->value_name)
			printf("\t'%s %s') echo %s %s ;;\n", command->name,
			       spec->name, kind_of_value(spec),
			       spec->choices ?: "");
	}
	printf("\t%s) echo '%s' ;;\n", command->name, words_join(&names, " "));
}

static void print_bash_table(void)
{
	struct words names = { 0 };

	puts("_framewalk_table() {\n\tlocal IFS=' '\n\n\tcase $* in");
	for (size_t i = 0; command_table[i]; i++) {
		words_add(&names, command_table[i]->name);
		print_completions(command_table[i]);
	}
	printf("\t'') echo %s ;;\n\tesac\n}\n", words_join(&names, " "));
}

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
		struct common_options *options =
			options_new(command_table, command_table[i]);

		array_each(spec, &options->specs)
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
	struct common_options *options = options_new(command_table, command);

	puts(".SS");
	print_text(text_format("framewalk %s [OPTION...] %s", command->name,
			       command->operands));
	print_text(command->description);
	puts(".PP\n.RS\n.EX");
	print_text(command->example);
	puts(".EE\n.RE");
	array_each(spec, &options->specs)
		if (!is_common(spec))
			print_option(spec);
}

/* Prints those of the command's common options that are not yet `printed`. */
static void print_common_options(const struct command *command,
				 size_t command_count, struct words *printed)
{
	struct common_options *options = options_new(command_table, command);

	array_each(spec, &options->specs) {
		struct words names = commands_with(spec);

		if (!is_common(spec) || words_contain(printed, spec->help))
			continue;
		words_add(printed, spec->help);
		print_option(spec);
		if (names.count < command_count)
			printf(".br\n(%s)\n", words_join(&names, ", "));
	}
}

static void print_man_page(void)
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

int main(int argc, char **argv)
{
	if (argc == 2 && text_equal(argv[1], "man"))
		print_man_page();
	else if (argc == 2 && text_equal(argv[1], "bash"))
		print_bash_table();
	else
		fail_input("usage: print-manual man|bash");
	return fflush(stdout) || ferror(stdout);
}
