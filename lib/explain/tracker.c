#include "lib/explain/tracker.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/explain/abi.h"
#include "lib/explain/tracker_call.h"

/* How far below sp a write is looked at: GCC may store before it lowers sp. */
#define BELOW_SP (UINT64_C(1) << 20)

/* How many frames are searched for a write's place, or for a word's owner. */
#define SEARCHED_FRAMES 16

#define LONGEST_INSTRUCTION 6

static size_t depth_of(const struct tracker *tracker)
{
	return tracker->stepper->truth->chain.count;
}

void tracker_init(struct tracker *tracker, const struct stepper *stepper)
{
	memset(tracker, 0, sizeof(*tracker));
	tracker->stepper = stepper;
	tracker->ledger.task = stepper->task;
}

/* Whether it is in the running call's frame, or in what its caller lends it. */
static bool is_private(const struct tracker *tracker, uint64_t address)
{
	return address < tracker->call->entry_sp + abi.save_area;
}

/* Whether a running call has saved something there, and will want it back. */
static bool is_needed(struct tracker *tracker, const struct ledger_note *note)
{
	if (!(note->flags & EXPLAIN_WRITTEN) ||
	    note->flags & EXPLAIN_RESTORED ||
	    !(note->flags & (EXPLAIN_SAVED | EXPLAIN_BACKCHAIN)))
		return false;
	for (size_t i = 0; i < smaller(depth_of(tracker), SEARCHED_FRAMES);
	     i++) {
		const struct tracker_call *call = tracker_call_of(tracker, i);

		if (call && call->owner == note->owner)
			return true;
	}
	return false;
}

/* `flags` has the bytes that were written, and what they were written as. */
static void note_write(struct tracker *tracker, uint64_t address,
		       uint32_t flags, bool changed)
{
	struct ledger_note *note = ledger_note(&tracker->ledger, address);

	if (flags & ~EXPLAIN_WRITTEN || !is_needed(tracker, note)) {
		note->flags = (note->flags & EXPLAIN_WRITTEN) | flags;
		if (is_private(tracker, address))
			note->flags |= EXPLAIN_PRIVATE;
		note->owner = tracker->call->owner;
	} else if (changed) {
		note->flags |= EXPLAIN_OVERWRITTEN;
	} else {
		return;
	}
	note->writer = tracker->writer;
	note->step = tracker->step;
	note->unlogged = true;
}

static void survey_span(struct tracker *tracker, uint64_t low, uint64_t high,
			tracker_visitor *visit, void *context)
{
	struct ledger *ledger = &tracker->ledger;

	for (uint64_t at = round_down(low, LEDGER_WORD); at < high;
	     at += LEDGER_WORD) {
		if (ledger_refresh(ledger, at))
			note_write(tracker, at, EXPLAIN_WRITTEN, true);
		if (visit)
			visit(context, at, ledger_note(ledger, at));
	}
}

void tracker_survey(struct tracker *tracker, size_t frames,
		    tracker_visitor *visit, void *context)
{
	uint64_t low = tracker_registers(tracker)->reg[CPU_SP];

	survey_span(tracker, low - EXPLAIN_BELOW_SP, low, visit, context);
	for (size_t i = 0; i < smaller(frames, depth_of(tracker)); i++) {
		struct shadow_frame frame = tracker_frame(tracker, i);
		uint64_t high = frame.sp, head = low + EXPLAIN_FRAME_END;

		if (frame.millicode)
			continue;
		if (!explain_is_extent(low, high))
			high = head;
		survey_span(tracker, low, smaller(head, high), visit, context);
		if (high > head)
			survey_span(tracker, high - EXPLAIN_FRAME_END, high,
				    visit, context);
		low = frame.sp;
	}
	survey_span(tracker, low, low + abi.save_area, visit, context);
}

static bool is_backchain(const struct tracker_call *call, uint64_t address,
			 uint64_t value, uint64_t sp)
{
	return abi.save_area && value == call->entry_sp &&
	       (address < sp ||
		(sp < value && (address == sp + abi.backchain[0] ||
				address == sp + abi.backchain[1])));
}

/* After alloca there is a new backchain, and the old one is just space. */
static void move_backchain(struct tracker *tracker, uint64_t address)
{
	struct tracker_call *call = tracker->call;
	struct ledger_note *old =
		ledger_find(&tracker->ledger, call->backchain);

	if (old && old->flags & EXPLAIN_BACKCHAIN)
		ledger_set_flags(old, old->flags & ~EXPLAIN_WRITTEN);
	call->backchain = address;
}

/* What it means that the running call has stored `reg` in its own frame. */
static uint32_t classify(struct tracker *tracker, uint64_t address,
			 unsigned int reg)
{
	struct tracker_call *call = tracker->call;
	uint64_t value = reg < FWALK_REGISTERS ? tracker->regs.reg[reg] : 0;
	uint64_t bit = ABI_BIT(reg);

	if (is_backchain(call, address, value, tracker->regs.reg[CPU_SP])) {
		move_backchain(tracker, address);
		return EXPLAIN_BACKCHAIN;
	}
	/* The return address may have come by way of another register. */
	if (value && value == call->return_address && !call->link_saved &&
	    (reg == CPU_LINK || !(call->untouched & bit))) {
		call->link_saved = true;
		return EXPLAIN_SAVED | EXPLAIN_OF_REGISTER(CPU_LINK);
	}
	if (!(call->untouched & bit) || (reg == CPU_LINK && call->link_saved))
		return 0;

	/* s390x's r6 is both. It is saved in the save area, if at all. */
	if (abi.arguments & bit &&
	    !(abi.preserved & bit && address >= call->entry_sp))
		return EXPLAIN_HOMED | EXPLAIN_OF_REGISTER(reg);
	if (!(abi.arguments & bit))
		call->untouched &= ~bit;
	return EXPLAIN_SAVED | EXPLAIN_OF_REGISTER(reg);
}

/* From sp itself, or from a copy that is not the frame pointer. */
static bool counts_from_sp(const struct tracker *tracker)
{
	unsigned int base = tracker->effect.base;

	return base < FWALK_REGISTERS && base != abi.fp &&
	       tracker->regs.reg[base] == tracker->regs.reg[CPU_SP];
}

static void follow_store(struct tracker *tracker, uint64_t address,
			 unsigned int reg)
{
	uint64_t sp = tracker->regs.reg[CPU_SP];
	uint64_t end = address + tracker->effect.size;
	uint32_t role = 0;

	if (reg != FWALK_NO_REGISTER && address % LEDGER_WORD == 0 &&
	    tracker->effect.size == LEDGER_WORD && is_private(tracker, address))
		role = classify(tracker, address, reg);
	if (role & EXPLAIN_SAVED)
		tracker_add_save(tracker, address, role);

	for (uint64_t at = address, bytes; at < end; at += bytes) {
		struct ledger_note *note = ledger_note(&tracker->ledger, at);
		uint64_t first = at % LEDGER_WORD;

		bytes = smaller(end - at, LEDGER_WORD - first);
		note_write(tracker, at, role | ((1u << bytes) - 1) << first,
			   ledger_refresh(&tracker->ledger, at));
		note->below_sp = at < sp;
		note->by_sp = counts_from_sp(tracker);
	}
}

static void follow_load(struct tracker *tracker, uint64_t address,
			unsigned int reg)
{
	struct ledger_note *note = ledger_find(&tracker->ledger, address);
	struct tracker_call *call = tracker->call;

	if (!note || !(note->flags & EXPLAIN_WRITTEN))
		return;
	if (note->flags & EXPLAIN_SAVED && note->owner == call->owner &&
	    EXPLAIN_REGISTER(note->flags) == reg) {
		ledger_set_flags(note, note->flags | EXPLAIN_RESTORED);
		call->untouched |= ABI_BIT(reg);
		call->link_saved &= reg != CPU_LINK;
	}
	/* Only an argument is reached from this frame, yet lies in the caller's. */
	if (!is_private(tracker, address) && note->owner &&
	    (counts_from_sp(tracker) ||
	     (tracker->effect.base == abi.fp &&
	      tracker->regs.reg[abi.fp] == call->fp)))
		ledger_set_flags(note, note->flags | EXPLAIN_FETCHED);
}

/* Stack arguments start at sp, and are written once the registers are full. */
static void follow_call(struct tracker *tracker)
{
	struct tracker_call *call = tracker->call;
	/* s390x's r6 may still be filled from an earlier call. */
	bool outgoing = call->filled_arguments &&
			!(call->untouched & abi.arguments & abi.preserved);

	for (uint64_t at = tracker->regs.reg[CPU_SP] + abi.save_area;
	     at < call->entry_sp; at += LEDGER_WORD) {
		struct ledger_note *note = ledger_find(&tracker->ledger, at);
		uint32_t marks = EXPLAIN_OUTGOING | EXPLAIN_FETCHED;

		if (!note)
			break;
		outgoing &= note->owner == call->owner && note->by_sp &&
			    note->step > call->last_call &&
			    note->flags & EXPLAIN_WRITTEN &&
			    !(note->flags & EXPLAIN_SAVED);
		if (!outgoing && !(note->flags & marks))
			break;
		/* An earlier callee's argument is of no more use. */
		if (note->flags & EXPLAIN_FETCHED)
			marks |= EXPLAIN_WRITTEN;
		ledger_set_flags(note,
				 (note->flags & ~marks) |
					 (outgoing ? EXPLAIN_OUTGOING : 0));
	}
	call->untouched &= abi.preserved;
	call->filled_arguments = false;
	call->last_call = tracker->step;
}

/* Whether an address may be on a stack that the running call can see. */
static bool is_tracked(const struct tracker *tracker, uint64_t address)
{
	uint64_t sp = tracker->regs.reg[CPU_SP];
	uint64_t top = tracker_frame(tracker, depth_of(tracker) - 1).sp;

	if (top < tracker->call->entry_sp)
		top = tracker->call->entry_sp;
	return address + BELOW_SP >= sp && address < top + abi.save_area;
}

/* The last instruction has run, and has left `sp`. */
static void follow_instruction(struct tracker *tracker, uint64_t sp)
{
	const struct fwalk_effect *effect = &tracker->effect;
	struct tracker_call *call = tracker->call;
	uint64_t old_sp = tracker->regs.reg[CPU_SP];

	call->untouched &= ~effect->overwrites;
	if (effect->overwrites & ABI_BIT(abi.last_argument))
		call->filled_arguments = true;

	if (effect->access == FWALK_EFFECT_UNKNOWN)
		tracker_survey(tracker, SEARCHED_FRAMES, NULL, NULL);
	else if (effect->access != FWALK_EFFECT_NONE &&
		 is_tracked(tracker, effect->address))
		for (unsigned int i = 0; i < effect->count; i++)
			(effect->access == FWALK_EFFECT_STORE ?
				 follow_store :
				 follow_load)(tracker,
					      effect->address + i * LEDGER_WORD,
					      effect->reg[i]);

	if (effect->is_call)
		follow_call(tracker);
	if (tracker->judged && effect->overwrites & ABI_BIT(CPU_SP) &&
	    explain_is_extent(sp, old_sp))
		ledger_allocate(&tracker->ledger, sp, old_sp, call->owner);
}

/*
 * A signal may have been delivered before the instruction could run, or just
 * after it. And the second half of a double step runs nothing.
 */
static void follow_step(struct tracker *tracker)
{
	const struct stepper *stepper = tracker->stepper;
	uint64_t sp = tracker_registers(tracker)->reg[CPU_SP];
	bool ran = stepper->task->steps != tracker->task_steps;

	for (size_t i = 1; i + 1 < depth_of(tracker); i += 2) {
		struct shadow_frame frame = tracker_frame(tracker, i);

		if (!frame.signal || frame.serial <= tracker->call->serial)
			break;
		sp = frame.sp;
		ran &= stepper->truth->chain.entry[i + 1] != tracker->regs.pc;
	}
	if (ran)
		follow_instruction(tracker, sp);
}

void tracker_prepare(struct tracker *tracker)
{
	const struct stepper *stepper = tracker->stepper;
	struct fwalk_effect *effect = &tracker->effect;
	uint8_t bytes[LONGEST_INSTRUCTION] = { 0 };
	struct fwalk_region code = { tracker_registers(tracker)->pc, bytes,
				     sizeof(bytes) };

	tracker->regs = *tracker_registers(tracker);
	tracker->step = stepper->step;
	tracker->task_steps = stepper->task->steps;
	tracker->judged = stepper->truth->judged;
	/* The code may end sooner than the longest instruction would. */
	while (code.size &&
	       !task_read(stepper->task, code.address, bytes, code.size))
		code.size -= 2;
	fwalk_effect_predict(effect, &code, &tracker->regs);
	if (effect->access == FWALK_EFFECT_STORE &&
	    effect->reg[0] == FWALK_NO_REGISTER)
		effect->reg[0] = (uint8_t)abi_stored_register(bytes);
	if (effect->access == FWALK_EFFECT_UNKNOWN)
		tracker_survey(tracker, SEARCHED_FRAMES, NULL, NULL);
}

/* Takes up the step that the running thread made last, if it has made any. */
static void change_thread(struct tracker *tracker)
{
	const struct thread *now = tracker->stepper->thread;
	struct tracker last;

	if (!tracker->others)
		tracker->others = pool_take_zeroed(THREAD_MAX * sizeof(last));
	if (tracker->thread->state == THREAD_EXITED)
		tracker->call = NULL;
	last = *tracker;
	last.others[last.thread->place] = last;
	*tracker = last.others[now->place];
	tracker->stepper = last.stepper;
	tracker->ledger = last.ledger;
	tracker->owners = last.owners;
	tracker->no_saves = last.no_saves;
	tracker->others = last.others;
}

void tracker_follow(struct tracker *tracker)
{
	if (tracker->thread && tracker->thread != tracker->stepper->thread)
		change_thread(tracker);
	tracker->thread = tracker->stepper->thread;
	if (tracker->call)
		follow_step(tracker);
	tracker_find_call(tracker);
	tracker_prepare(tracker);
}
