/* The measuring half of `framewalk bench`. bench/ holds the task that it runs. */
#ifndef BENCH_H
#define BENCH_H

#include "program/isa.h"
#include "base/options.h"
#include "base/emit.h"

/* The names under "per_frame". It ends with NULL. */
extern const char *const bench_walkers[];

/*
 * Runs the task build/ISA/bench/SIZE.elf, and returns its figures. Ends the
 * command if a chain is wrong.
 */
json_t *bench_measure(const struct options *options, const struct isa *isa,
		      const char *size);

#endif
