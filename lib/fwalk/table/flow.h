/*
 * The control flow of one function, with a state at the start of each block.
 *
 * Machine code leaves three things open, and each is entered on an assumption:
 * that a call returns; that a jump into another function with a frame in place
 * is meant; and that code which nothing leads to has the frame of an indirect
 * jump, or of the CFI. A wrong assumption soon contradicts itself: two paths
 * meet with different frames, or a function returns with sp astray. We then
 * refute the assumption and start over.
 */
#ifndef FWALK_FLOW_H
#define FWALK_FLOW_H

#include "cursor.h"

enum assumption {
	ASSUME_NOTHING = 0,
	ASSUME_RETURN = 1,
	ASSUME_FOREIGN = 2,
	ASSUME_GAP = 4,
};

enum status {
	UNREACHED,
	TENTATIVE, /* only a call's return leads here so far; not yet run */
	REACHED,
};

/*
 * A cell's `block` is the number of the block that last ran through it. It may
 * be left over from another function, so the block's range is checked too.
 */
struct block {
	struct state state;
	uint64_t address;
	uint64_t end;
	struct block *next_work;
	struct block *next_tentative;
	/* Where the latest assumption was made on the way here, or NULL. */
	struct block *blame;
	uint8_t status;
	bool queued;
	uint8_t assumption; /* the one made here */
	/* These two outlast a pass. */
	uint8_t refuted; /* a set of assumptions */
	uint8_t gap_tries;
};

/* A frame that the function has at one of its indirect jumps. */
struct jump_frame {
	struct state state;
	rule_id rule;
	bool wild; /* the jump's targets are unknown */
};

#define MAX_JUMP_FRAMES 4
#define MAX_TABLES 16

struct flow {
	struct survey *survey;
	uint64_t entry;
	uint64_t end; /* of the function; of all the code if it is not `named` */
	bool named;

	struct block *top; /* blocks lie downward from here */
	unsigned int block_count;
	struct block *work;
	struct block *tentative;

	struct jump_frame jump_frames[MAX_JUMP_FRAMES];
	unsigned int jump_frame_count;
	uint64_t tables[MAX_TABLES];
	unsigned int table_count;

	bool refutes_nothing; /* frames that disagree are just lost */
	bool recording; /* states are final: this run writes the rules */
	bool contradicted; /* in this pass */
	bool abandoned; /* the entry itself is refuted */
	bool wild; /* some jump inside the function has unknown targets */
	bool grows; /* sp is lowered after the frame pointer is set */
	bool doubted;
	bool leaves_by_jump; /* it may jump or fall into another function */
	uint8_t fixed_base; /* if not NO_REG, a base to be trusted more than sp */
};

static inline struct block *flow_block(const struct flow *flow,
				       unsigned int number)
{
	return flow->top - 1 - number;
}

static inline bool flow_is_outside(const struct flow *flow, uint64_t address)
{
	if (flow->named)
		return address < flow->entry || address >= flow->end;
	return address != flow->entry &&
	       survey_cell(flow->survey, address)->marks &
		       (MARK_BOUNDARY | MARK_CALLED);
}

/* flow.c */
struct block *fwalk_flow_find(const struct flow *flow, uint64_t address);
struct block *fwalk_flow_block(struct flow *flow, uint64_t address);
void fwalk_flow_reach(struct flow *flow, struct block *block,
		      const struct state *state, enum assumption assumption);
void fwalk_flow_edge(struct flow *flow, struct block *from, struct state *state,
		     uint64_t to, bool after_call);
void fwalk_flow_contradict(struct flow *flow, struct block *blame);
void fwalk_flow_solve(struct flow *flow);

/* block.c */
void fwalk_block_run(struct flow *flow, struct block *block);

/* record.c */
void fwalk_record_prepare(struct flow *flow);
void fwalk_record(struct flow *flow, struct cursor *cursor, rule_id *last);

#endif
