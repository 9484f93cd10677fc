#include "base/command.h"

#include "base/suggest.h"

const struct command *const command_table[COMMAND_COUNT] = {
	&build_command, &run_command,	 &verify_command,  &record_command,
	&trace_command, &skid_command,	 &explain_command, &bringup_command,
	&image_command, &decode_command, &bench_command,
};

const struct command *command_find(const char *name)
{
	struct words names = { 0 };

	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		if (text_equal(command_table[i]->name, name))
			return command_table[i];
		words_add(&names, command_table[i]->name);
	}
	message_fail(STATUS_BAD_INPUT,
		     "'%s' is not a command; begin with one of: %s%s", name,
		     words_join(&names, ", "), suggest(name, &names));
}
