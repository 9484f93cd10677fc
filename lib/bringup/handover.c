#include "lib/bringup/handover.h"

#include "lib/base/pool.h"
#include "lib/bringup/check.h"
#include "lib/bringup/machine.h"
#include "lib/bringup/nap.h"

#define STACK_SIZE (64 * 1024)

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

/* Once the other CPU has arrived it owns the run's variables, so this reads none. */
void handover(uint64_t id, void (*function)(void))
{
	struct handover *handover = pool_take(sizeof(*handover));
	const struct nap nap = nap_prepare();

	*handover = (struct handover){
		.start = { (uint8_t *)pool_take(STACK_SIZE) + STACK_SIZE,
			   arrive },
		.function = function,
	};
	if (!machine_can_start_cpus() ||
	    !machine_start_cpu(id, &handover->start))
		return;
	nap_until(&nap, has_arrived(handover));
	if (!advance(handover, ABANDONED))
		machine_park();
	check_fail("the CPU at its start address", "no sign of it in %lu laps",
		   nap.patience);
}
