/* The user-stack walker of a Linux source tree, which is only ever read. */
#pragma once

#include "program/isa.h"

/* Fails unless `tree` looks like Linux's source. */
void linux_tree_check(const char *tree);

/* The file that has the ISA's walker. */
const char *linux_tree_source(const char *tree, const struct isa *isa);

/*
 * Returns an object file that defines fwalk_user_walk, or fails. `compiler` is
 * the command that compiles a walker, without its files.
 */
const char *linux_tree_compile(const char *tree, const struct isa *isa,
			       const struct words *compiler);
