/* The log's samples, as each of record's outputs takes them. */
#pragma once

#include "session/session.h"

/* In the log, a chain may hold two context markers beside its entries. */
#define SAMPLE_LONGEST_CHAIN (LOG_MAX_STACK + 2)

struct sample {
	uint64_t number; /* among its task's, from 1 */
	uint64_t period;
	size_t task;
	uint64_t thread; /* 0 for the first */
	const struct symbols *symbols; /* the task's modules at the time */
	uint64_t address;
	bool exact_address;
	bool claimed;
	const char *stop;
	/* It landed in the supervisor, so `address` is one of the firmware's. */
	bool in_kernel;
	const char *kernel_stop;
	/*
	 * The supervisor's chain, then the task's, each innermost first and with
	 * no marker. The supervisor's addresses are those of its ELF file.
	 */
	const uint64_t *chain;
	size_t kernel_count;
	size_t count; /* of both */
};

struct sample_reader {
	struct run *run;
	uint64_t period;
	/* How far the firmware was from the addresses that it was linked for. */
	uint64_t kernel_bias;
	void (*take)(struct run *run, const struct sample *sample);
};

/* Delivers the sample of a `sample` record, or those of a `samples` record. */
void sample_read(const struct sample_reader *reader,
		 const struct log_record *record);

/* Whether an entry lies after its instruction. */
bool sample_is_return(const struct sample *sample, size_t index);
