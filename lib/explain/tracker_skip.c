/*
 * A call whose prologue was skipped saved what another did that came to the same
 * point. Who wrote the other words of its frame is not known.
 */
#include "lib/base/pool.h"
#include "lib/explain/abi.h"
#include "lib/explain/tracker_call.h"

/* A loop may save and restore a register without end. */
#define MAX_SAVES 64

void tracker_expect_gaps(struct tracker *tracker)
{
	tracker->no_saves = pool_take_zeroed(sizeof(*tracker->no_saves));
}

void tracker_add_save(struct tracker *tracker, uint64_t address, uint32_t flags)
{
	struct tracker_call *call = tracker->call;
	struct tracker_save *last = call->saves ?: tracker->no_saves, **link;
	int64_t offset = (int64_t)(address - call->entry_sp);

	if (!last || last->count == MAX_SAVES)
		return;
	link = &last->children;
	while (*link && ((*link)->offset != offset || (*link)->flags != flags ||
			 (*link)->writer != tracker->writer))
		link = &(*link)->sibling;
	if (!*link) {
		*link = pool_take(sizeof(**link));
		**link = (struct tracker_save){ .before = call->saves,
						.offset = offset,
						.writer = tracker->writer,
						.flags = flags,
						.count = last->count + 1 };
	}
	call->saves = *link;
}

struct tracker_note tracker_note(const struct tracker *tracker)
{
	const struct tracker_call *call = tracker->call;

	return (struct tracker_note){ call->saves, call->untouched,
				      call->link_saved, call->backchain };
}

static void claim(struct tracker *tracker, uint64_t address, uint32_t flags,
		  uint64_t writer)
{
	struct ledger_note *note = ledger_note(&tracker->ledger, address);

	if (note->owner == tracker->call->owner)
		return;
	note->flags = EXPLAIN_WRITTEN | EXPLAIN_PRIVATE | flags;
	note->owner = tracker->call->owner;
	note->writer = writer;
	note->unlogged = true;
}

/* An alloca moves it, so it is looked for at sp. */
static void claim_backchain(struct tracker *tracker)
{
	struct tracker_call *call = tracker->call;

	for (size_t i = 0; i < COUNT_OF(abi.backchain) && !call->backchain;
	     i++) {
		uint64_t address = tracker_registers(tracker)->reg[CPU_SP] +
				   abi.backchain[i];

		if (ledger_note(&tracker->ledger, address)->value !=
		    call->entry_sp)
			continue;
		call->backchain = address;
		claim(tracker, address, EXPLAIN_BACKCHAIN, tracker->writer);
	}
}

void tracker_resume(struct tracker *tracker, const struct tracker_note *note,
		    bool has_run)
{
	const struct shadow *shadow = &tracker->stepper->truth->shadow;
	struct tracker_call *call;

	tracker->ledger.gaps++;
	/* Its record starts anew, since it may have made a tail call. */
	call = ledger_note(&tracker->ledger, tracker_frame(tracker, 0).sp)->call;
	if (call)
		call->serial = 0;
	tracker_find_call(tracker);
	call = tracker->call;
	call->entry_fp = shadow->call[shadow->top].links.entry_frame;
	call->saves = note->saves;
	call->untouched = note->untouched;
	call->link_saved = note->link_saved;
	tracker->effect = (struct fwalk_effect){ .access = FWALK_EFFECT_NONE };
	/* This time it sees the frame pointer for what it is. */
	tracker_find_call(tracker);

	for (const struct tracker_save *save = call->saves; save;
	     save = save->before)
		claim(tracker, call->entry_sp + (uint64_t)save->offset,
		      save->flags, save->writer);
	if (note->has_backchain)
		claim_backchain(tracker);
	if (has_run)
		tracker_prepare(tracker);
}
