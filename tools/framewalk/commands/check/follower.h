/* What follow.c, transfer.c and verdicts.c share. */
#pragma once

#include "commands/check/callee.h"
#include "commands/check/verdicts.h"

/* The start of a stretch of code. */
struct node {
	uint64_t pc;
	struct state state;
	bool is_queued;
	bool is_released; /* see struct fault */
	bool is_probing; /* a loop that lowers sp, and ends with it at the limit */
};

/* A state that leaves an instruction for a place that is not sure. */
struct departure {
	uint64_t pc;
	const struct cfi_row *row;
	struct state state;
};
typedef ARRAY(struct departure) departure_list;

/* One instruction on its way. */
struct cursor {
	const struct stated_function *function;
	uint64_t pc;
	const struct cfi_row *row;
	struct state state;
	bool is_released;
	bool follows_call;
	bool has_wrong_link; /* it is from a word of the frame, and another has the right one */
};

struct follower {
	const struct code *code;
	const struct stated *stated;
	callee_list callees;
	ARRAY(struct callee *) wanted; /* to be followed, the last one first */
	fault_list faults;

	/* The rest is about one function. */
	struct callee self; /* what its returns have shown so far */
	uint32_t serial; /* see struct spot */
	struct intern places; /* numbers the nodes by their pcs */
	ARRAY(struct node) nodes;
	struct numbers queue;
	ARRAY(const struct stated_function *) parts;
	departure_list returns; /* from calls, to where a jump goes too */
	departure_list unknown; /* one for each row: see guess() */
	uint64_t steps_left;
	int64_t least_depth;
	bool is_contradicted, is_judging;
	bool switches; /* it takes sp from elsewhere */
	bool joins_frames; /* two paths meet with different sp, and the CFA follows sp */
	bool rewrites; /* it replaces its saved return address, as libgcc does to throw */
};

/* ---- follow.c ---- */

/*
 * Follows the code from an entry until the states stop changing. Returns false if the
 * code contradicts what was assumed of it. Else `self` says what it does.
 */
bool follow_function(struct follower *f, const struct callee *entry);

/* Goes over the same code again, and judges each instruction. */
void follow_judge(struct follower *f);

/* The function goes on in that FDE too. */
void follow_add_part(struct follower *f, const struct stated_function *part);
void follow_arrive(struct follower *f, uint64_t pc, const struct state *state,
		   bool is_released);

/* ---- transfer.c ---- */

/* Whether calls begin there, as far as is known. */
bool transfer_is_entry(struct follower *f, uint64_t pc);

void transfer_jump(struct follower *f, const struct cursor *at,
		   struct value target);

/* Whether the call is only a way to find an address, and never returns. */
bool transfer_reads_pc(const struct cursor *at, const struct insn *insn,
		       struct value target);

/* Returns whether to go on with the next instruction. */
bool transfer_call(struct follower *f, struct cursor *at,
		   const struct insn *insn, struct value target);

/* ---- verdicts.c ---- */

void verdicts_add(struct follower *f, const struct cursor *at,
		  const struct insn *insn, struct value target);
