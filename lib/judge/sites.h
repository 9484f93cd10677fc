/*
 * Where a walker failed: counts for every pc, and an example for the worst. A
 * run of any length so needs memory, and log, only for the code that it visits.
 */
#ifndef SITES_H
#define SITES_H

#include "lib/judge/position.h"
#include "lib/judge/walk.h"

/* A step at which a walker failed. */
struct sites_step {
	uint64_t number;
	enum position position;
	uint64_t layout, home; /* see module_steps.h */
	int thread;
	uint32_t right; /* a bit for each walker that is exact at it */
};

struct sites_example {
	struct sites_site *site;
	struct sites_step step;
	struct walk walk;
	uint64_t *truth; /* cut at the chain's capacity */
	size_t depth;
};

struct sites_site {
	struct sites_site *next; /* in its bucket */
	uint64_t pc;
	uint64_t count;
	uint64_t verdicts[VERDICT_COUNT];
	uint64_t silent;
	uint64_t positions[POSITION_COUNT];
	struct sites_step first;
	struct sites_example *example;
	uint64_t right[]; /* at how many of these steps each walker is exact */
};

#define SITES_BUCKETS 8192

/* Start with it zeroed, but for the first three. */
struct sites {
	size_t max_examples, walker_count;
	uint32_t against; /* the bits that an example must have in `right` */
	size_t count;
	struct sites_site *bucket[SITES_BUCKETS];

	struct sites_example *examples;
	size_t example_count;
	size_t cursor; /* where the search for an example to replace goes on */
	uint64_t floor; /* no site with an example has a lower count */
};

/* Notes a walk that was not exact. Its site is the truth's first entry. */
void sites_add(struct sites *sites, struct sites_step step,
	       const struct walk *walk, const struct truth_chain *truth);

/* Adds the walk's verdict, stop and chain to the open record. */
void sites_log_walk(const struct walk *walk);

/* Writes a record for each site. `task` is the number of its task. */
void sites_log(const struct sites *sites, const char *walker, uint64_t task);

#endif
