/*
 * libfwalk's tables for a task's modules, one for each module and walker. When a
 * table is first wanted, it is taken from the bundle, or else built with all free
 * memory as scratch space, and logged.
 */
#ifndef TABLES_H
#define TABLES_H

#include "lib/harness/walker.h"

/* A list of modules, as libfwalk describes them. */
enum fwalk_error tables_program(const struct fwalk_program **program,
				const struct module *module);

/* The tables that this kind of walker needs, for the modules that the task has now. */
enum fwalk_error tables_list(const struct fwalk_module **list,
			     const struct task *task,
			     const struct walker_kind *kind);

/* Gives each module a flow map, or ends the run. `*list` is tables_list()'s, or NULL. */
void tables_add_flow_maps(const struct fwalk_module **list,
			  const struct task *task);

/* Ends the run unless `error` is FWALK_OK. */
void tables_insist(enum fwalk_error error, const char *name);

#endif
