/*
 * Linux's signal frame: what is put on a task's stack before a handler runs, and
 * taken back by rt_sigreturn. It holds every register of the interrupted code.
 *
 * s390x gives a handler without SA_SIGINFO an older, *plain* frame, which sigreturn
 * takes back. It has no siginfo_t, and no note of the alternate stack.
 */
#ifndef SIGNAL_FRAME_H
#define SIGNAL_FRAME_H

#include "arch/context.h"
#include "arch/units.h"

/* siginfo_t */
struct signal_info {
	int32_t number;
	int32_t error;
	int32_t code;
	int32_t padding;
	union {
		uint64_t address; /* of a fault */
		int32_t sender; /* its process ID */
		uint8_t room[112];
	};
};

/* stack_t */
struct signal_stack {
	uint64_t base;
	uint32_t flags;
	uint32_t padding;
	uint64_t size;
};

/* What a frame holds besides the registers. */
struct signal_notes {
	struct signal_info info;
	struct signal_stack stack;
	uint64_t blocked;
};

/* A frame in the supervisor's memory, on its way to or from `address`. */
struct signal_frame {
	void *bytes;
	size_t size;
	uint64_t address;
	bool is_plain;
};

/* A plain frame is the smaller. */
size_t signal_frame_size(const struct context_units *units, bool is_plain);

/* Puts the registers and the notes into a frame that has been zeroed. */
void signal_frame_fill(const struct signal_frame *frame,
		       const struct context *context,
		       const struct context_units *units,
		       const struct signal_notes *notes);

/* Sets the registers up as if `handler` had been called from `trampoline`. */
void signal_frame_enter(const struct signal_frame *frame,
			struct context *context, int number, uint64_t handler,
			uint64_t trampoline);

/*
 * The reverse of signal_frame_fill(). The task may have written anything there,
 * so nothing that could raise its privilege is taken.
 */
void signal_frame_restore(const struct signal_frame *frame,
			  struct context *context, struct context_units *units,
			  struct signal_notes *notes);

/* Whether rt_sigaction's structure has a restorer between flags and mask. */
extern const bool signal_action_has_restorer;

extern const bool signal_frame_can_be_plain;
extern const size_t signal_frame_alignment;

#endif
