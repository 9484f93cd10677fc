/* What the files that build the model share. */
#pragma once

#include "commands/explain/model.h"
#include "commands/explain/variables.h"
#include "program/disassembly.h"

/* What never changes about one code address. */
struct code_info {
	const char *function;
	const char *place;
	const char *module;
	uint64_t offset;
	bool in_code;
	struct source_line source;
	const char *inlined;
	struct scope scope;
};

struct model_state {
	const struct convention *convention;
	struct recording *recording;
	const struct symbols *symbols; /* of the current step */
	struct intern code_infos;

	/* The current step, and the arrays that it points to. */
	struct model_step step;
	struct model_register reg[1 + FWALK_REGISTERS];
	struct model_frame *frame;
	struct buffer slots;
	struct model_walk *walk;
};

/* From model.c. With `is_return`, it describes the call before the address. */
const struct code_info *model_code(struct model_state *state, uint64_t address,
				   bool is_return);

/* Whether the frame's pc is a return address, and not a trampoline or where it was stopped. */
static inline bool state_is_return(const struct model_state *state,
				   size_t frame)
{
	return frame > 0 && state->frame[frame].kind != MODEL_FRAME_SIGNAL &&
	       state->frame[frame - 1].kind != MODEL_FRAME_SIGNAL;
}

/* The layout of a signal frame. Its trampoline says which it has. */
static inline const struct signal_layout *
state_signal_layout(const struct model_state *state, size_t frame)
{
	return symbols_is_plain_sigreturn(state->symbols,
					  state->frame[frame].pc) ?
		       &state->convention->plain_frame :
		       &state->convention->rt_frame;
}

static inline struct model_register *state_register(struct model_state *state,
						    unsigned int reg)
{
	return &state->reg[1 + reg - state->convention->first_register];
}

/* From slots.c: lists the stack's words, and says what each was written as. */
void slots_list(struct model_state *state);

/* The slot that holds an address, or NULL if it is not drawn. */
struct model_slot *slots_find(struct model_state *state, uint64_t address);

/* The same for any word. `spare` is used for one that is not drawn. */
const struct model_slot *slots_describe(struct model_state *state,
					uint64_t address,
					struct model_slot *spare);

/* Whether the frame has a saved fp that its own fp leads to, or a backchain. */
bool slots_is_linked(struct model_state *state, size_t frame);

/* riscv64: where the frame's own fp has led to its caller's, or 0. */
uint64_t slots_record(struct model_state *state, size_t frame);

/* "in the frame of main", or "". */
const char *slots_locate(const struct model_state *state, uint64_t address);

/* From rows.c, last: decides which slots may share a row. */
void rows_join(struct model_state *state);

/* From names.c: adds the variables' names to the slots and the registers. */
void names_apply(struct model_state *state);

/* From walks.c: fills in the index-th walk. */
void walks_make(struct model_state *state, size_t index);

/* From pairs.c: sets the walk's entries beside the true frames. */
void pairs_make(struct model_state *state, struct model_walk *walk);

/* From returns.c: the live slot in which a frame saved its return address, or NULL. */
const struct model_slot *returns_saved(const struct model_step *step,
				       size_t frame);

/* The slot that holds that address now, or NULL. */
const struct model_slot *returns_slot(struct model_state *state, size_t frame);

/* The register that holds it, if it is not saved yet or has been restored. */
struct model_register *returns_register(struct model_state *state,
					size_t frame);

/* The frame that the word or register returns to, or 0 if it is no live return address. */
size_t returns_leads_to(struct model_state *state,
			const struct model_read *read);

/* From anomaly.c: a frame's function, with its number if it has other frames. */
const char *anomaly_name(const struct model_step *step, size_t index);

/* How a frame differs from the textbook's, or NULL. */
const char *anomaly_describe(struct model_state *state, size_t index);

/* Why a word that links led to is not the frame's return address, or NULL. */
const char *anomaly_misread(struct model_state *state, size_t index,
			    uint64_t address);

/* From why.c. */
const char *why_wrong(struct model_state *state, const struct model_walk *walk);
const char *why_crashed(const struct model_walk *walk, const char *cause);
