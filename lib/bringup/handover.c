#include "lib/bringup/handover.h"

#include "lib/base/pool.h"
#include "lib/bringup/alarm.h"
#include "lib/bringup/check.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/user.h"

#define STACK_SIZE (64 * 1024)

/* The SBI sets a hart up from scratch, which takes far longer than a trap. */
#define START_LAPS (UINT64_C(1) << 21)
#define START_PATIENCE 4

enum progress {
	AWAITED,
	ARRIVED,
	ABANDONED
};

struct handover {
	struct machine_start start;
	void (*function)(void);
	uint64_t progress;
};

/* The new CPU's arrival races with the time-out. Only one takes effect. */
static bool advance(struct handover *handover, enum progress to)
{
	uint64_t from = AWAITED;

	return __atomic_compare_exchange_n(&handover->progress, &from, to,
					   false, __ATOMIC_SEQ_CST,
					   __ATOMIC_SEQ_CST);
}

static bool has_arrived(struct handover *handover)
{
	return __atomic_load_n(&handover->progress, __ATOMIC_SEQ_CST) ==
	       ARRIVED;
}

static void arrive(struct machine_start *start)
{
	struct handover *handover = (struct handover *)start;

	if (advance(handover, ARRIVED))
		handover->function();
	machine_park();
}

/*
 * An emulator that runs its CPUs in turns may never leave one that spins. So
 * sleep, if there is a timer to end the sleep. Once the other CPU has arrived,
 * it owns the run's variables, so this touches none.
 */
static void await(struct handover *handover, const struct alarm *timer,
		  struct alarm_state pacing, uint64_t patience)
{
	for (uint64_t gone = 0; gone < patience && !has_arrived(handover);
	     gone += pacing.laps) {
		if (timer) {
			timer->enable(true);
			timer->arm((int64_t)pacing.period);
			machine_idle();
			timer->cancel();
			timer->enable(false);
		} else {
			user_spin_for(pacing.laps);
		}
	}
}

static const struct alarm *find_timer(void)
{
	for (const struct alarm *const *each = alarm_table; *each; each++)
		if (!(*each)->counts_events && alarm_works(*each))
			return *each;
	return NULL;
}

void handover(uint64_t id, void (*function)(void))
{
	struct handover *handover = pool_take(sizeof(*handover));
	const struct alarm *timer = find_timer();
	struct alarm_state pacing = { .laps = pace.period };
	uint64_t patience = START_LAPS + START_PATIENCE * pace.patience;

	if (timer)
		pacing = *timer->state;
	*handover = (struct handover){
		.start = { (uint8_t *)pool_take(STACK_SIZE) + STACK_SIZE,
			   arrive },
		.function = function,
	};
	if (!machine_start_cpu(id, &handover->start))
		return;
	await(handover, timer, pacing, patience);
	if (!advance(handover, ABANDONED))
		machine_park();
	check_fail("the CPU at its start address", "no sign of it in %lu laps",
		   patience);
}
