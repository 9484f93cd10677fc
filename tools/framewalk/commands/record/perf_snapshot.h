/* --call-graph dwarf: a sample's user registers and stack, in perf's layout. */
#pragma once

#include "commands/record/sample.h"

/* The log's latest `snapshot` record. Start with it zeroed. */
struct perf_snapshot {
	struct presence present;
	uint64_t task, n, pc, status;
	struct numbers regs, stack;
};

void perf_snapshot_take(struct perf_snapshot *snapshot,
			const struct log_record *record);

/* The registers that a sample has, for sample_regs_user. */
uint64_t perf_snapshot_mask(const struct isa *isa);

/* Writes both parts of a sample, in at most `room` words. Returns how many. */
size_t perf_snapshot_put(const struct perf_snapshot *snapshot,
			 const struct isa *isa, const struct sample *sample,
			 uint64_t *words, size_t room);
