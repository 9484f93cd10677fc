/*
 * What explain knows of each step that the firmware logged: the registers, the
 * frames, what every word of the stack is for, and each walker's result. The
 * terminal drawing, the JSON, the SVG and the page all show this one model.
 *
 * Every string lasts as long as the command, and none is NULL. All are plain
 * text, which may hold any byte that a name or a source file can.
 */
#pragma once

#include "program/symbols.h"

#define MODEL_WORD 8
#define MODEL_CODE_ALIGNMENT 2
#define MODEL_NONE (-1) /* in place of an index */

struct model_register {
	const char *name; /* "s0" */
	const char *role; /* "frame pointer", or "" */
	const char *meaning; /* of the value: "main+0x1c", a variable, or "" */
	uint64_t value;
	bool changed; /* by the step before */
	bool relevant; /* pc, sp, link, frame pointer, or in use for a reason */
};

enum model_frame_kind {
	MODEL_FRAME_CALL,
	MODEL_FRAME_MILLICODE, /* it works on its caller's frame */
	MODEL_FRAME_SIGNAL, /* the supervisor made it, for a handler */
};

/* One for each entry of the truth, innermost first. */
struct model_frame {
	enum model_frame_kind kind;
	uint64_t pc; /* the truth's entry */
	const char *function; /* "main", or SYMBOLS_UNKNOWN */
	const char *place; /* "main+0x1c" */
	const char *module; /* "libc.so.6" */
	struct source_line source;
	uint64_t call; /* tells it from other calls of the function */
	/* The parameters that DWARF places now: "n = 3, side = 0". */
	const char *arguments;
	size_t argument_count;
	const char *return_register; /* has its return address; or "" */
	/* Its stack is [low, high). They are equal while it has none. */
	uint64_t low;
	uint64_t high;
	/* s390x: [low, low + save_area) is where its callee saves registers. Else 0. */
	uint64_t save_area;
};

enum model_slot_kind {
	MODEL_SLOT_UNWRITTEN,
	MODEL_SLOT_RETURN_ADDRESS,
	MODEL_SLOT_LINK, /* a saved frame pointer, or a backchain */
	MODEL_SLOT_SAVED_REGISTER,
	MODEL_SLOT_ARGUMENT,
	MODEL_SLOT_LOCAL,
	MODEL_SLOT_SIGNAL, /* part of a signal frame */
	MODEL_SLOT_OTHER, /* spills, temporaries, alloca */
	MODEL_SLOT_KINDS
};

/* One word of the stack. */
struct model_slot {
	uint64_t address;
	uint64_t value;
	/*
	 * For a stale word, the kind and the label say what it used to be. A
	 * local that is not live has not been set yet.
	 */
	enum model_slot_kind kind;
	const char *label; /* "return address", "saved s1", "total = 3" */
	const char *meaning; /* of the value: "main+0x1c", or "" */
	int frame; /* the one that it lies in, or MODEL_NONE */
	int owner; /* the one whose data it is, which may be the callee */
	bool live; /* a call that is still running put it there */
	bool changed; /* by the step before */
	bool is_link; /* live, and draw an arrow to the address `value` */
	/* It adds nothing to the slot before it, so one row may show both. */
	bool joins;
};

struct model_read {
	const char *name; /* of a register; "" for memory */
	uint64_t address;
	uint64_t value;
	bool is_word; /* else it has no value: it failed, or was of code */
	bool failed;
	const char *label; /* what is there: "stale: return address of leaf" */
	size_t listed; /* how many entries the chain had by then */
	size_t entry; /* the one that it gave, or 0 */
};

struct model_entry {
	uint64_t address;
	const char *place; /* "main+0x1c", or the bare address */
	const struct model_read *source; /* or NULL */
};

/* An entry of a chain, beside the true frame. Either may be MODEL_NONE. */
struct model_pair {
	int entry;
	int frame;
};

struct model_walk {
	const char *walker;
	const char *verdict; /* "exact", "missing" and so on */
	const char *stop; /* "" if it crashed */
	const char *why; /* one sentence; "" if it is exact */
	const struct model_entry *chain;
	size_t chain_count;
	const struct model_pair *pair; /* every entry and frame, in order */
	size_t pair_count;
	const struct model_read *read; /* in order */
	size_t read_count;
	size_t reads_omitted; /* later ones, beyond the firmware's limit */
};

struct model_step {
	uint64_t number;
	uint64_t pc;
	uint64_t thread; /* 0 for the first */
	const struct symbols *symbols;
	bool judged; /* if not, there are no frames, slots or walks */
	const char *position; /* "prologue", "body" and so on, or "" */
	const char *instruction; /* the one about to run */
	struct source_line source;
	const char *source_text; /* of that line, or "" */
	const char *inlined; /* the function inlined at the pc, or "" */

	/* The pc, then the same registers in the same order at every step. */
	const struct model_register *reg;
	size_t reg_count;
	uint64_t sp;
	const struct model_register *pointer[2]; /* sp, and the frame pointer */
	/* Cut at --max-stack, from `depth` entries. */
	const struct model_frame *frame;
	size_t frame_count;
	size_t depth;
	/*
	 * Highest address first within a stack, so outermost frame first, then a
	 * few words below sp. The middle of a very large frame is left out.
	 */
	const struct model_slot *slot;
	size_t slot_count;
	/* The same walkers in the same order at every judged step. */
	const struct model_walk *walk;
	size_t walk_count;
};

/* The run of one program on one ISA. */
struct model {
	const struct program *program;
	const char *flags; /* the compiler and its flags */
	struct words walkers;
	size_t step_count; /* how many steps were logged, in rising order */
	size_t first, end; /* the indexes of those that a page holds */
	bool goes_on; /* the run does, after those */
	const char *fault; /* what ends the run at the last of those, or "" */
	size_t focus; /* the index of the one that the user asked for, or 0 */
	struct model_state *state; /* private */
};

/*
 * The index-th logged step, good until the next call for this model. It is
 * quickest to ask in rising order.
 */
const struct model_step *model_step(struct model *model, size_t index);

/* The function around a pc; or, if its bounds are not known, that one instruction. */
struct model_extent {
	uint64_t start, end;
	uint64_t origin; /* of offsets: `start`, or without a name the module's */
	bool is_function;
};

struct model_extent model_extent(const struct symbols *symbols, uint64_t pc);

/* How many slots from the index-th on are joined into one row. */
size_t model_row(const struct model_step *step, size_t index);

/* One slot that stands for such a row: the first, with a label that fits all. */
struct model_slot model_row_summary(const struct model_slot *first,
				    size_t count);

/* "return-address", "link", "saved-register" and so on. */
const char *model_slot_kind_name(enum model_slot_kind kind);

/* Whether the slot held something once, and no running call needs it. */
static inline bool model_is_stale(const struct model_slot *slot)
{
	return !slot->live && slot->kind != MODEL_SLOT_UNWRITTEN &&
	       slot->kind != MODEL_SLOT_LOCAL;
}

static inline bool model_pair_agrees(const struct model_step *step,
				     const struct model_walk *walk,
				     const struct model_pair *pair)
{
	return pair->entry != MODEL_NONE && pair->frame != MODEL_NONE &&
	       walk->chain[pair->entry].address == step->frame[pair->frame].pc;
}

struct recording;

/* Fills in all but `flags`. */
void model_open(struct model *model, const struct program *program,
		struct recording *recording);
