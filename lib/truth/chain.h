/* The true chain at one step: the pc, then the return addresses. */
#ifndef TRUTH_CHAIN_H
#define TRUTH_CHAIN_H

#include <stddef.h>
#include <stdint.h>

#define CENSUS_SIZE 4096

/*
 * How many of the return addresses have each hash. A zero shows that an address
 * is absent, without a search through a very deep recursion.
 */
struct census {
	uint32_t tally[CENSUS_SIZE];
};

static inline size_t census_hash(uint64_t address)
{
	return (address >> 1 ^ address >> 13) % CENSUS_SIZE;
}

struct truth_chain {
	const uint64_t *entry;
	size_t count;
	const struct census *census; /* may be NULL */
};

#endif
