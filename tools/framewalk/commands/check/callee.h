/* The places where calls begin, and what each call does to its caller's state. */
#pragma once

#include "commands/check/state.h"

struct callee {
	uint64_t pc;
	unsigned int link;
	bool needs_proof; /* it is an entry only if its code plainly returns */
	bool is_begun, is_followed;

	/* All zeros say that it keeps to the ABI. */
	bool is_unusual; /* nothing is known of what it leaves */
	bool returns; /* a return has been seen, which gave `pops` */
	int64_t pops; /* what it adds to sp */
	uint64_t kept; /* the registers that it surely gives back */
	uint64_t changed; /* and the callee-saved ones that it surely does not */
};
typedef ARRAY(struct callee) callee_list;

/* By address: each FDE's start, and whatever else is called. None is followed yet. */
callee_list callee_find_all(const struct code *code,
			    const struct stated *stated);

/* NULL if there is none. */
struct callee *callee_at(const callee_list *all, uint64_t pc);

/* The callee has run, and has returned through `link`. */
void callee_return(const struct callee *callee, unsigned int link,
		   struct state *state);

/* Runs a callee that has another link register. False unless it plainly returns. */
bool callee_run_millicode(const struct code *code, struct state *state,
			  struct value target, uint64_t back);
