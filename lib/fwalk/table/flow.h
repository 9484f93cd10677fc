/*
 * The control flow of one function, with a state at the start of each block.
 *
 * Machine code leaves some things open, and each is entered on an assumption:
 * that a call returns; that a path which runs off the function's end is ever
 * taken; and that code which nothing leads to has the frame of an indirect jump,
 * or of the CFI. A wrong assumption soon contradicts itself: two paths meet with
 * different frames, or a function returns with the wrong sp. We then refute the
 * assumption and start over.
 */
#ifndef FWALK_FLOW_H
#define FWALK_FLOW_H

#include "cursor.h"

enum assumption {
	ASSUME_NOTHING = 0,
	ASSUME_RETURN = 1,
	ASSUME_FOREIGN = 2, /* another function's code runs with this frame */
	ASSUME_GAP = 4,
};

enum edge {
	EDGE_JUMP, /* an unconditional, direct jump: it is surely meant */
	EDGE_BRANCH, /* any other jump, or falling through: it may be dead code */
	EDGE_RETURN, /* from a call */
};

/* What is assumed of sp after a call to a function that we know nothing of. */
enum calls {
	CALLS_KEEP_SP,
	CALLS_NEED_CFI, /* sp is known only if the CFI states it */
	CALLS_LOSE_SP,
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
	/* Where the way here last entered another function's code, or NULL. */
	struct block *foreign;
	bool is_guess; /* of such a block: the way into it may be dead code */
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
	rule_id cfi; /* at the first such jump */
	bool wild; /* the jump's targets are unknown */
};

#define MAX_JUMP_FRAMES 4
#define MAX_TABLES 16

/* What one pass over a function has seen. */
struct findings {
	bool contradicted;
	bool wrong_sp; /* an epilogue did not find sp where it should be */
	bool wild; /* some jump inside the function has unknown targets */
	bool adds_to_label; /* such a jump goes some way from an address in the code */
	bool grows; /* sp is lowered after the frame pointer is set */
	bool resets_sp; /* sp is set from another register */
	bool calls_unknown; /* a callee's effect on sp is only assumed */
	bool returns;
	bool exits_unknown; /* it calls, or jumps through a register, with no rule */
	bool may_resume; /* its caller may go on even if it does not */
	bool uses_link; /* it saves the return address, or passes it on */
	bool assumed_switch; /* see STATE_SWITCHED */
	bool confirmed_switch; /* and the other frame held a return address */
	bool leaves_stack; /* it jumps away with another sp, as longjmp does */
	bool leaves_by_jump; /* it may jump or fall into another function */
	uint8_t reset_base; /* a preserved register that sp is set from, or NO_REG */
	unsigned int pop;
	/* If not NO_REG, it returns through this to an interrupted instruction, */
	uint8_t resumes_by;
	int32_t saved_link; /* whose link register was at this offset from sp */
};

struct flow {
	struct survey *survey;
	uint64_t entry;
	uint64_t end; /* of the function; of all the code if it is not `named` */
	bool named;
	/*
	 * Only a pointer leads to the entry, and a computed goto may too. Then it
	 * is a function only if it uses its return address as one.
	 */
	bool may_be_label;
	struct state start;

	struct block *top; /* blocks lie downward from here */
	unsigned int block_count;
	struct block *work;
	struct block *tentative;

	struct jump_frame jump_frames[MAX_JUMP_FRAMES];
	unsigned int jump_frame_count;
	uint64_t tables[MAX_TABLES];
	unsigned int table_count;
	struct findings seen;

	enum calls calls;
	bool may_switch;
	bool refutes_nothing; /* frames that disagree are just lost */
	bool recording; /* states are final: this run writes the rules */
	bool abandoned; /* the entry itself is refuted */
	bool doubted;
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
void fwalk_flow_edge(struct flow *flow, const struct block *from,
		     struct state *state, uint64_t to, enum edge edge);
void fwalk_flow_contradict(struct flow *flow, const struct block *at);
void fwalk_flow_contradict_link(struct flow *flow, const struct block *at);
void fwalk_flow_solve(struct flow *flow);

/* block.c */
void fwalk_block_run(struct flow *flow, struct block *block);

/* gaps.c. The first makes a state that knows only what the CFI says. */
void fwalk_gaps_cfi_state(const struct survey *survey, uint64_t address,
			  unsigned int link, struct state *state);
void fwalk_gaps_fill(struct flow *flow);
void fwalk_gaps_note_labels(struct flow *flow);

/* record.c */
void fwalk_record_prepare(struct flow *flow);

#endif
