/* The user's own walkers: --walker FILE.c, and --linux DIR. */
#pragma once

#include "program/isa.h"

#define WALKER_BUILT_INS \
	"linux-2019 linux-2023 linux-2024 frame exact cfi code sframe"
#define WALKER_PEERS "libdw gdb" /* built in too, but on the host */
#define WALKER_LIBGCC "libgcc" /* and this one in the task */
#define OWN_WALKER_LINUX "linux-tree"
#define LINUX_ENTRIES "arch_stack_walk_user perf_callchain_user unwind_user"

#define WALKER_MAX 16 /* the firmware's */

struct walker_options {
	struct words names; /* of built-in ones */
	struct words files; /* --walker FILE.c */
	struct words sources;
	struct words cflags;
	bool direct; /* the files run in the task */
	struct words functions;
	const char *linux_tree, *linux_entry;
	struct words commands, command_names;
	double timeout; /* for a walk in another process; 0 for the default */
	struct words required; /* --require's NAME[:POSITION] */
	bool probed; /* link the libfwalk that tells explain of its reads */
};

/* Leaves one ISA, if the walkers that were named exist on no other. */
void own_walker_narrow(struct isa_choice *choice,
		       const struct walker_options *options);

/* The names that are not the user's: those that --walker knows. */
struct words own_walker_built_ins(void);
bool own_walker_is_built_in(const char *name);
bool own_walker_is_peer(const char *name);

/* Call it once, after the options are parsed. Each is named after its file. */
void own_walker_name_commands(struct walker_options *options);

/* The --walker-command of that name, or NULL. */
const char *own_walker_command(const struct walker_options *options,
			       const char *name);

/* Whether it runs on the host even when there is a firmware. */
bool own_walker_is_on_host(const struct walker_options *options,
			   const char *name);

/* Whether it runs in a fork of the task; and whether as a program of its own there. */
bool own_walker_is_in_task(const struct walker_options *options,
			   const char *name);
bool own_walker_is_direct(const struct walker_options *options,
			  const char *name);

/*
 * Their names: each file's, without directory and extension, then linux-tree,
 * the commands' and the functions'. Fails if a name, a file or the tree is of no use.
 */
struct words own_walker_names(const struct walker_options *options);

/* The file or the command that is judged under that name, or NULL. */
const char *own_walker_origin(const struct walker_options *options,
			      const struct isa *isa, const char *name);

/* The name of the walker from this file; anything else is returned as it is. */
const char *own_walker_name(const struct walker_options *options,
			    const char *word);

/*
 * The walkers to judge: those of --walker or else the usual ones, then `more`
 * (which may be NULL), as far as the ISA has them. The user's own come last.
 */
struct words own_walker_list(const struct walker_options *options,
			     const struct isa *isa, const struct words *more);

/* For commands that take one walker, of any kind. NULL if none was chosen. */
const char *own_walker_sole(const struct walker_options *options,
			    const char *command);
