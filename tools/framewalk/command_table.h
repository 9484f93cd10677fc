/* Every command, in the order that --help lists them. */
#pragma once

#include "base/command.h"

/* It ends with NULL. */
extern const struct command *const command_table[];
