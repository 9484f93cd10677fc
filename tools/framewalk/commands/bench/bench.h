/* The measuring half of `framewalk bench`. tools/bench holds the task that it runs. */
#pragma once

#include "machine/machine.h"

#define BENCH_WALKERS 8
extern const char *const bench_walkers[BENCH_WALKERS];

/* Costs are in guest instructions. */
struct bench_figures {
	double per_frame[BENCH_WALKERS];
	uint64_t per_walk[BENCH_WALKERS];
	const char *source; /* of the samples */
	uint64_t per_sample;
	uint64_t functions, code_bytes, eh_frame_bytes, table_bytes;
	uint64_t table_instructions;
	uint64_t sframe_bytes; /* 0 on an ISA without SFrame */
};

/* Runs the task build/ISA/bench/SIZE.elf. Ends the command if a chain is wrong. */
struct bench_figures bench_measure(const struct machine_options *options,
				   const struct isa *isa, const char *size);
