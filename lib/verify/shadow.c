#include "lib/verify/shadow.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"

void shadow_init(struct shadow *shadow, const struct landmarks *landmarks,
		 size_t capacity)
{
	memset(shadow, 0, sizeof(*shadow));
	shadow->landmarks = landmarks;
	shadow->address = pool_take(capacity * sizeof(*shadow->address));
	shadow->call = pool_take(capacity * sizeof(*shadow->call));
	shadow->capacity = capacity;
	shadow->top = capacity;
}

static const struct shadow_call *newest(const struct shadow *shadow)
{
	return shadow->top < shadow->capacity ? &shadow->call[shadow->top] :
						NULL;
}

static bool in_doubt(const struct shadow *shadow)
{
	return shadow->top < shadow->capacity &&
	       shadow->call[shadow->top].doubtful;
}

static void pop(struct shadow *shadow)
{
	--*verdict_tally(&shadow->census, shadow->address[shadow->top++]);
}

static const char *follow_call(struct shadow *shadow, const struct insn *insn,
			       uint64_t next, uint64_t pc, uint64_t sp)
{
	struct shadow_call call = { .sp = sp, .millicode = insn->millicode };

	/*
	 * Code reads its own address by "calling" the next instruction, or the
	 * one after some data. Only the symbols can tell that from a real call
	 * that ends a function and goes to the function that follows.
	 */
	if (insn->direct && !landmarks_is_function(shadow->landmarks, pc)) {
		if (pc == next || insn->skips_data)
			return NULL;
		call.doubtful = shadow->landmarks->has_functions;
	}
	/* In a loop, such a read must not pile up. */
	if (in_doubt(shadow) && shadow->call[shadow->top].sp == sp &&
	    shadow->address[shadow->top] == next)
		return NULL;

	if (shadow->top == 1)
		return "the calls are nested deeper than it can hold";
	shadow->address[--shadow->top] = next;
	shadow->call[shadow->top] = call;
	++*verdict_tally(&shadow->census, next);
	return NULL;
}

/* A return is known by its effect. Doubtful calls may lie above its own. */
static bool follow_return(struct shadow *shadow, uint64_t pc, uint64_t sp)
{
	for (size_t i = shadow->top; i < shadow->capacity; i++) {
		const struct shadow_call *call = &shadow->call[i];

		if (shadow->address[i] == pc &&
		    (call->sp == sp || call->millicode)) {
			while (shadow->top <= i)
				pop(shadow);
			return true;
		}
		if (!call->doubtful)
			break;
	}
	return false;
}

/*
 * After longjmp, sp is that of a function that is still running. Every call
 * that it made, and all that followed, had an sp no higher.
 */
static const char *follow_switch(struct shadow *shadow, uint64_t sp)
{
	size_t before = shadow->top;

	while (newest(shadow) && newest(shadow)->sp <= sp)
		pop(shadow);
	if (shadow->top == before)
		return "a context switch went to no frame of this stack";
	return NULL;
}

static const char *follow_jump(struct shadow *shadow, const struct insn *insn,
			       uint64_t from, uint64_t pc, uint64_t sp)
{
	const struct landmarks *landmarks = shadow->landmarks;
	const struct shadow_call *top = newest(shadow);
	bool switching = shadow->switching;

	if (!landmarks_in_switch(landmarks, pc))
		shadow->switching = false;
	if (follow_return(shadow, pc, sp) || shadow->switching)
		return NULL;
	if (switching)
		return follow_switch(shadow, sp);

	/* What is left should be a jump table or a tail call. */
	if (top && !top->millicode && sp > top->sp)
		return "a jump abandoned frames outside any marked context switch";
	if (insn->kind == INSN_RETURN &&
	    !landmarks_is_function(landmarks, pc) &&
	    landmarks_apart(landmarks, from, pc))
		return "a return does not match the newest call";
	return NULL;
}

const char *shadow_follow(struct shadow *shadow, const struct insn *insn,
			  uint64_t from, uint64_t pc, uint64_t sp)
{
	uint64_t next = from + insn->length;

	if (landmarks_in_switch(shadow->landmarks, from))
		shadow->switching = true;
	/* A real callee would not take its caller's frame away. */
	while (in_doubt(shadow) && sp > newest(shadow)->sp &&
	       !shadow->switching)
		pop(shadow);

	if (insn->kind == INSN_CALL)
		return follow_call(shadow, insn, next, pc, sp);
	if (insn->kind == INSN_OTHER)
		return NULL;
	/* Not taken, unless it is a return to the very next instruction. */
	if (pc == next) {
		follow_return(shadow, pc, sp);
		return NULL;
	}
	return follow_jump(shadow, insn, from, pc, sp);
}
