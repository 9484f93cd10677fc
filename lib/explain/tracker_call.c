/* A call's record hangs on the ledger's note for its entry sp. */
#include "lib/explain/tracker_call.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/explain/abi.h"

static void begin_call(struct tracker *tracker, struct tracker_call *call,
		       struct shadow_frame frame, size_t entry)
{
	const struct truth_chain *truth = &tracker->stepper->truth->chain;

	*call = (struct tracker_call){
		.serial = frame.serial,
		.owner = ++tracker->owners,
		.entry_sp = frame.sp,
		.lowest_sp = frame.sp,
		.entry_fp = tracker_registers(tracker)->reg[abi.fp],
		.return_address =
			entry + 1 < truth->count ? truth->entry[entry + 1] : 0,
		.last_call = tracker->step,
		.untouched = frame.signal ? 0 : abi.preserved | abi.arguments,
	};
}

static bool is_tail_call(const struct tracker *tracker,
			 const struct tracker_call *call)
{
	const struct fwalk_regs *regs = tracker_registers(tracker);

	return call == tracker->call && tracker->effect.is_jump &&
	       regs->reg[CPU_SP] == call->entry_sp &&
	       landmarks_is_function(tracker->stepper->truth->shadow.landmarks,
				     regs->pc);
}

void tracker_find_call(struct tracker *tracker)
{
	const struct fwalk_regs *regs = tracker_registers(tracker);
	uint64_t sp = regs->reg[CPU_SP], fp = regs->reg[abi.fp];
	size_t entry = 0;
	struct shadow_frame frame;
	struct tracker_call **call;

	while ((frame = tracker_frame(tracker, entry)).millicode)
		entry++;
	/* A signal's frame has the same sp as the function that it interrupts. */
	call = &ledger_note(&tracker->ledger,
			    frame.sp - (frame.signal ? LEDGER_WORD : 0))
			->call;
	if (!*call)
		*call = pool_take_zeroed(sizeof(**call));
	if ((*call)->serial != frame.serial ||
	    (!entry && is_tail_call(tracker, *call)))
		begin_call(tracker, *call, frame, entry);
	tracker->call = *call;
	tracker->writer =
		tracker->stepper->truth->chain.entry[entry] - (entry > 0);

	if (entry || !tracker->stepper->truth->judged)
		return;
	(*call)->lowest_sp = smaller((*call)->lowest_sp, sp);
	if (fp != (*call)->entry_fp && fp >= sp && fp <= frame.sp)
		(*call)->fp = fp;
}

const struct tracker_call *tracker_call_of(struct tracker *tracker,
					   size_t entry)
{
	struct shadow_frame frame = tracker_frame(tracker, entry);
	const struct ledger_note *note =
		ledger_find(&tracker->ledger, frame.sp);

	return note && note->call && note->call->serial == frame.serial ?
		       note->call :
		       NULL;
}
