/*
 * One run through a block, and out of it by each of its ways. Once the states are
 * final, the same run records each instruction's rule and reports the ways instead.
 */
#ifndef FWALK_RUN_H
#define FWALK_RUN_H

#include "flow.h"

struct run {
	struct flow *flow;
	struct survey *survey;
	struct block *block;
	struct cursor cursor;
	uint64_t at; /* the instruction in hand */
	rule_id rule; /* of the state, unless its frame has changed since */
	rule_id recorded; /* for the instruction in hand */
	/* The address that the instruction before loaded a register from. */
	value loaded_from;
	uint8_t loaded; /* that register, or NO_REG */
	uint8_t thunk_via; /* in a thunk, the register that it jumps through */
	uint64_t thunk_from; /* and the jump that has led there */
};

static inline void run_contradict(const struct run *run)
{
	fwalk_flow_contradict(run->flow, run->block);
}

static inline void run_report(const struct run *run, enum way way, uint64_t at,
			      uint64_t other)
{
	if (run->flow->recording)
		survey_report(run->survey, way, at, run->at, other);
}

/* block.c */
void fwalk_run_add_entry(const struct run *run, uint64_t address,
			 unsigned int link, bool called);
/* Control may come back to the next instruction. */
void fwalk_run_resume(struct run *run, enum edge edge);

/* call.c. The first turns a jump into a call, if the link register is set. */
void fwalk_run_spot_call(struct run *run);
void fwalk_run_call(struct run *run);

/* jump.c */
void fwalk_run_jump(struct run *run);
/* Control goes on at `to`, by a jump or by falling through. */
void fwalk_run_go(struct run *run, uint64_t to, enum way way, enum edge edge);

/* indirect.c */
bool fwalk_run_table(struct run *run);
bool fwalk_run_thunk(struct run *run);
bool fwalk_run_thunk_jumps_by(const struct run *run, uint64_t pc,
			      unsigned int reg);
void fwalk_run_note_frame(struct run *run, bool wild);

/* record.c: writes the rule of the instruction in hand. */
void fwalk_record(struct run *run);
/* Gives the rule of the call in hand to the halfword before its return point. */
void fwalk_record_call_before(struct run *run, struct cell *return_point);

#endif
