/*
 * The shadow stack: the calls that really executed and have not returned. It
 * uses no unwind table, no frame pointer and no walker. docs/truth.md has its
 * rules.
 */
#ifndef SHADOW_H
#define SHADOW_H

#include "lib/truth/branch.h"
#include "lib/truth/chain.h"
#include "lib/truth/landmarks.h"

/* What an entry stands for, and so what its address is. */
enum shadow_kind {
	SHADOW_CALL, /* the return address */
	SHADOW_INTERRUPTED, /* the pc at which a signal arrived */
	SHADOW_HANDLER, /* the trampoline, to which its handler returns */
	SHADOW_SWITCH, /* the pc at which a marked range was entered, or a stack left */
	SHADOW_BOTTOM, /* none: a stack began here */
};

/* The registers in a signal frame that a chain depends on. */
struct shadow_context {
	uint64_t pc;
	uint64_t sp;
	uint64_t link;
	uint64_t frame;
};

/* What an activation has done with what its caller needs back. See frames.c. */
struct shadow_links {
	uint64_t entry_frame; /* the frame pointer on entry */
	uint64_t link; /* the link register, at its latest step */
	uint64_t home; /* the last sp in its own frame while sp is elsewhere, or 0 */
	/* Where it saved its return address and entry_frame, from its sp; or 0. */
	int32_t return_slot, frame_slot;
};

#define SHADOW_SERIAL_BITS 45
#define SHADOW_SERIAL_MASK ((UINT64_C(1) << SHADOW_SERIAL_BITS) - 1)

struct shadow_call {
	uint64_t sp;
	uint64_t serial : SHADOW_SERIAL_BITS;
	enum shadow_kind kind : 3;
	bool has_note : 1;
	bool millicode : 1;
	/* Its target was not a function, so it may have only read the pc. */
	bool doubtful : 1;
	/* sp has been loaded since from outside the frame, if only with its own value. */
	bool sp_replaced : 1;
	/* It was loaded so with the caller's, and had not left the frame before. */
	bool sp_cut : 1;
	/* Of an activation, once `links` is filled in: */
	bool begun : 1;
	bool linked_by_hand : 1; /* it has set `links.link`, and no call has used it */
	bool link_stored : 1; /* it has stored its return address, anywhere */
	bool anchored : 1; /* it has pointed the frame pointer into its frame */
	bool carried : 1; /* it has a frame on another stack, which leads back */
	bool away : 1; /* else: neither sp nor the frame pointer is in its frame */
	/* While any entry has one of these, there is no true chain: */
	bool switching : 1; /* it has let go of its caller, and is about to jump */
	bool overwritten : 1; /* a saved word, or a signal's context, was changed */
	/* Of a bottom: track was lost here, so its callers are unknown. */
	bool unknown : 1;
	/* Of a parked stack's newest entry: it is that of a thread that will go on. */
	bool held : 1;
	bool plain_frame : 1; /* of a handler: as in struct signal_event */
	union {
		struct shadow_links links;
		struct shadow_context delivered; /* of an interruption */
	};
};

/* Room in which a user of the truth keeps its own facts about an entry. */
struct shadow_note {
	uint64_t word[4];
};

/*
 * The running stack fills the arrays from their ends downward, so that the pc
 * can be put in front of the return addresses and the truth read off without
 * copying. Suspended stacks are parked at the start, in the same order.
 *
 *	| switch, calls, bottom | switch, calls, bottom | free | calls, bottom |
 *	0                                          parked      top     capacity
 */
struct shadow {
	const struct view *view;
	struct landmarks *landmarks;
	uint64_t *address;
	struct shadow_call *call;
	struct shadow_note *note;
	size_t parked;
	size_t top; /* the newest entry */
	size_t capacity; /* the running stack's bottom */
	size_t switches; /* how many of its entries leave it with no true chain */
	size_t handlers; /* and how many a SHADOW_HANDLER */
	size_t handler; /* the newest of those, or 0 until it is looked for */
	uint64_t sp, frame; /* at the current step */
	uint64_t linked_at; /* the last instruction that set the link by hand */
	uint64_t jumped_to; /* the last target of a jump through a register */
	uint64_t direct_from, direct_to; /* the last direct jump */
	uint64_t watched; /* the serial of the entry that was newest at the last step */
	uint64_t serial;
	struct census census;
};

/* The memory that one more entry takes. */
#define SHADOW_ENTRY_SIZE                                \
	(sizeof(uint64_t) + sizeof(struct shadow_call) + \
	 sizeof(struct shadow_note))

void shadow_init(struct shadow *shadow, const struct view *view,
		 struct landmarks *landmarks, size_t capacity);

/*
 * The next three return NULL, or how track was lost. The shadow stack then goes
 * on, with no true chain until it knows where it is. Only after these two it
 * cannot go on.
 */
extern const char shadow_full[], shadow_undecoded[];

/* `branch`, at `from`, has run and left the task with `regs`. */
const char *shadow_follow(struct shadow *shadow, const struct branch *branch,
			  uint64_t from, const struct fwalk_regs *regs);

/* A signal has interrupted the event's pc. Its handler starts with sp at the frame. */
const char *shadow_enter_handler(struct shadow *shadow,
				 const struct signal_event *event);

/* rt_sigreturn has left the task with these registers. */
const char *shadow_leave_handler(struct shadow *shadow, uint64_t pc,
				 uint64_t sp, uint64_t link);

/* Where the signal frame of the newest handler that has not returned has the pc, or 0. */
uint64_t shadow_saved_pc(struct shadow *shadow);

/* What that frame holds now. Call it at each step, from the handler's first. */
void shadow_watch_context(struct shadow *shadow,
			  const struct shadow_context *saved);

/* What is kept of a thread while another runs, besides its parked stack. */
struct shadow_thread {
	uint64_t serial; /* of that stack's newest entry */
	uint64_t sp, frame, linked_at, watched;
};

/*
 * Parks the running stack for `thread`, or with NULL drops it. Then one must be
 * entered or started. Both return false if there is no room.
 */
bool shadow_leave_thread(struct shadow *shadow, struct shadow_thread *thread);
bool shadow_enter_thread(struct shadow *shadow,
			 const struct shadow_thread *thread);

/* False while the program has taken its chain apart, or track is lost. */
static inline bool shadow_has_truth(const struct shadow *shadow, uint64_t pc)
{
	return !shadow->switches && !shadow->call[shadow->capacity].unknown &&
	       !shadow->call[shadow->capacity].switching &&
	       !landmarks_in_switch(shadow->landmarks, pc);
}

/* Good until the shadow stack next changes. */
static inline struct truth_chain shadow_truth(struct shadow *shadow,
					      uint64_t pc)
{
	shadow->address[shadow->top - 1] = pc;
	return (struct truth_chain){ &shadow->address[shadow->top - 1],
				     shadow->capacity - shadow->top + 1,
				     &shadow->census };
}

/* The note of the activation in which entry `i` of the truth lies. It starts zeroed. */
static inline void *shadow_note(struct shadow *shadow, size_t i)
{
	struct shadow_call *call = &shadow->call[shadow->top + i];
	struct shadow_note *note = &shadow->note[shadow->top + i];

	if (!call->has_note)
		*note = (struct shadow_note){ 0 };
	call->has_note = true;
	return note;
}

/* One activation of a function. */
struct shadow_frame {
	uint64_t sp; /* on entry; for a trampoline, the interrupted one */
	uint64_t serial; /* from 1, in the order in which they began */
	bool millicode;
	bool called; /* it began with a call */
	bool signal; /* it is the trampoline's */
};

/* The activation in which entry `i` of the truth lies. */
static inline struct shadow_frame shadow_frame(const struct shadow *shadow,
					       size_t i)
{
	const struct shadow_call *call = &shadow->call[shadow->top + i];

	return (struct shadow_frame){ call->sp, call->serial, call->millicode,
				      call->kind == SHADOW_CALL,
				      call->kind == SHADOW_INTERRUPTED };
}

#endif
