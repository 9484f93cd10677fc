/*
 * The steps that the firmware logged. They are kept as they came, as changes,
 * and played back to give the machine's state at any one of them.
 */
#pragma once

#include "base/fields.h"
#include "base/intern.h"
#include "explain_format.h"
#include "fwalk.h"
#include "program/symbols.h"

struct recorded_word {
	uint64_t value;
	uint64_t owner;
	uint64_t writer;
	uint64_t flags;
	size_t changed_at; /* the index of the step that last changed it, + 1 */
	/* The model's own: its slot at the step with the index `shown_at` - 1. */
	size_t slot;
	size_t shown_at;
};

struct recorded_walk {
	const char *verdict;
	const char *stop;
	const char *cause; /* of a crash */
	struct numbers chain;
	struct numbers reads;
	struct numbers listed; /* the log of 0.2.0 has none */
	size_t omitted;
};

struct recorded_step {
	uint64_t number;
	uint64_t pc;
	uint64_t thread; /* 0 for the first */
	const struct symbols *symbols; /* the modules that it ran among */
	const char *position; /* "" if unjudged */
	size_t depth;
	size_t first_change;
};

/* Start with it zeroed. */
struct recording {
	struct recorded_step *step;
	size_t step_count;
	bool has_focus;
	size_t focus;
	struct words walkers;
	struct buffer changes;
	/* How often each address was entered before the first step. */
	struct intern entries;

	/* The state after playing `played` steps. */
	size_t played;
	bool follows; /* the step before it was logged too */
	uint64_t reg[FWALK_REGISTERS];
	uint32_t changed_registers;
	struct numbers frames;
	struct recorded_walk *walk;
	struct intern words;
};

/* Takes `state`, `words`, `trail` and `visits` records, and ignores the rest. */
void recording_take(struct recording *recording, const struct symbols *symbols,
		    const struct log_record *record);

/* How often the function at `start` was entered before the first step. */
uint64_t recording_entries(struct recording *recording, uint64_t start);

/* Counts a logged step among those before the first. */
void recording_count_entry(struct recording *recording, uint64_t pc);

/* Brings the state to the index-th step. Going back starts again from 0. */
void recording_play(struct recording *recording, size_t index);

/* The word that holds an address. All zero if the log has no record of it. */
struct recorded_word *recording_word(struct recording *recording,
				     uint64_t address);

static inline size_t recording_frame_count(const struct recording *recording)
{
	return recording->frames.count / EXPLAIN_FRAME_FIELDS;
}

/* To be indexed by enum explain_frame_field. */
static inline const uint64_t *recording_frame(const struct recording *recording,
					      size_t index)
{
	return &recording->frames.item[index * EXPLAIN_FRAME_FIELDS];
}
