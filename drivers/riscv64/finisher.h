/*
 * A simulator's device for ending the run with a status. The SBI's shutdown has a
 * reason too, but OpenSBI does not pass it on.
 */
#ifndef FINISHER_H
#define FINISHER_H

#include "drivers/fdt.h"

/* Remembers this node's device, if it is one. */
void finisher_consider(const struct fdt *fdt, const struct fdt_node *node);

/* Ends the simulation with status 0 or 1. Returns if it cannot. Turns paging off. */
void finisher_exit(bool success);

/* For entry.S: it runs at any address, with .bss as it was. It may trap. */
void finisher_fail_early(const void *tree);

#endif
