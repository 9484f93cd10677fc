
#include "base/options.h"
#include "command_table.h"
#include "manual.h"

static const char *kind_of_value(const struct option_spec *spec)
{
	if (strstr(spec->value_name, "FILE") ||
	    text_equal(spec->value_name, "PROGRAM"))
		return "file";
	return text_equal(spec->value_name, "DIR") ? "directory" : "text";
}

static void print_command(const struct command *command)
{
	option_specs specs = options_of(command_table, command);
	struct words names = { 0 };

	array_each(spec, &specs) {
		words_add(&names, spec->name);
		if (spec->value_name)
			printf("\t'%s %s') echo %s %s ;;\n", command->name,
			       spec->name, kind_of_value(spec),
			       spec->choices ? spec->choices : "");
	}
	printf("\t%s) echo '%s' ;;\n", command->name, words_join(&names, " "));
}

void manual_print_bash_table(void)
{
	struct words names = { 0 };

	puts("_framewalk_table() {\n\tlocal IFS=' '\n\n\tcase $* in");
	for (size_t i = 0; command_table[i]; i++) {
		words_add(&names, command_table[i]->name);
		print_command(command_table[i]);
	}
	printf("\t'') echo %s ;;\n\tesac\n}\n", words_join(&names, " "));
}
