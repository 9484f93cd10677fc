/*
 * A command is a file in commands/ that defines one of these, and a line in
 * command_table.c.
 */
#pragma once

#include "base/text.h"

struct command {
	const char *name;
	/* "" if it takes none. They are optional if this starts with "[". */
	const char *operands;
	const char *summary;
	const char *description;
	const char *example;

	/* Its options fill a struct that starts with a `struct common_options`. */
	const struct option_spec *options;
	size_t options_size;
	/* Returns the exit status. */
	int (*run)(void *options);

	/* Its operands are another command, with options that it parses itself. */
	bool wraps_command;
	/* `image` can build it in. */
	bool fits_in_image;
	/* `decode` can replay its log. Its options start with session_options. */
	bool has_log;
};

/* `commands` ends with NULL. Fails, with a suggestion, if none has that name. */
const struct command *command_find(const struct command *const *commands,
				   const char *name);
