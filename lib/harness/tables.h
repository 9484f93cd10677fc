/*
 * libfwalk's tables for a task's modules, one for each module and walker. When a
 * table is first wanted, it is taken from the host, or else built with all free
 * memory as scratch space, and logged.
 */
#ifndef TABLES_H
#define TABLES_H

#include "lib/harness/walker.h"

/* One module, as libfwalk describes it. */
enum fwalk_error tables_describe(const struct fwalk_program **program,
				 const struct module *module);

/* The same for the task's program, with the vDSO as its `next`. */
enum fwalk_error tables_program(const struct fwalk_program **program,
				const struct task *task);

/* The table that tables_update() has got for that module and walker, or NULL. */
const struct fwalk_table *tables_find(const struct module *module,
				      const struct walker_kind *kind);

/* Gives the walker the tables and flow maps that it needs, for the task's modules. */
enum fwalk_error tables_update(struct walker *walker, const struct task *task);

/* Ends the run unless `error` is FWALK_OK. */
void tables_insist(enum fwalk_error error, const char *name);

#endif
