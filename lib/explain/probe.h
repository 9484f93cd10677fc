/*
 * Seeing what a walker reads.
 *
 * Walkers read the stack and the registers as plain arrays, which no callback
 * sees. So explain runs copies of them, compiled with GCC's kernel address
 * sanitizer, which announces every load by a call. probe.c takes those calls.
 */
#ifndef PROBE_H
#define PROBE_H

#include "lib/log/explain_format.h"
#include "lib/harness/walker.h"

struct probe_reads {
	uint64_t field[EXPLAIN_MAX_READS * EXPLAIN_READ_FIELDS];
	/* For each, how many entries were listed since the read before. */
	uint64_t listed[EXPLAIN_MAX_READS];
	size_t count; /* of reads, including those that found no room */
};

/* Puts the probe in the walker's place, and returns what it is to run there. */
fwalk_walker *probe_attach(struct walker *walker);

/* The next walk runs `probed`, and its reads replace those in `reads`. */
void probe_listen(fwalk_walker *probed, struct probe_reads *reads);

#endif
