/*
 * libfwalk's tables for the task's program. Each is built when it is first
 * wanted, with all free memory as scratch space, and logged under `name`.
 */
#ifndef TABLES_H
#define TABLES_H

#include "lib/fwalk/fwalk.h"
#include "lib/task/elf.h"

enum fwalk_error tables_get(const struct fwalk_table **table,
			    const struct elf *elf, enum fwalk_evidence evidence,
			    const char *name);

/* Ends the run if the map cannot be built. */
const struct fwalk_flow_map *tables_flow_map(const struct elf *elf);

/* Ends the run unless `error` is FWALK_OK. */
void tables_insist(enum fwalk_error error, const char *name);

#endif
