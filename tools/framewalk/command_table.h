/* Every command, in the order that --help lists them. */
#ifndef COMMAND_TABLE_H
#define COMMAND_TABLE_H

#include "base/command.h"

/* It ends with NULL. */
extern const struct command *const command_table[];

#endif
