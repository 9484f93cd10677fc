/* The user-stack walker of a Linux source tree, which is only ever read. */
#pragma once

#include "walker/own_walker.h"

/* Fails unless `tree` looks like Linux's source. */
void linux_tree_check(const char *tree);

/* Whether this --walker-source is a C file of the tree, and so needs the shim. */
bool linux_tree_owns(const struct walker_options *options, const char *path);

/* The file that has the ISA's entry point. */
const char *linux_tree_source(const struct walker_options *options,
			      const struct isa *isa);

/*
 * Returns an object file that defines fwalk_user_walk, or fails. `compiler` is
 * the command that compiles a walker, without its files.
 */
const char *linux_tree_compile(const struct walker_options *options,
			       const struct isa *isa,
			       const struct words *compiler);
