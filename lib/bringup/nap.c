#include "lib/bringup/nap.h"

#include "lib/bringup/machine.h"
#include "lib/bringup/user.h"

/* Well beyond the time that setting a timer through the SBI takes. */
#define NAP_PERIODS 8

/* The SBI sets a hart up from scratch, which takes far longer than a trap. */
#define START_LAPS (UINT64_C(1) << 21)
#define START_PATIENCE 4

struct nap nap_prepare(void)
{
	struct nap nap = { .laps = NAP_PERIODS * pace.period,
			   .patience = START_LAPS +
				       START_PATIENCE * pace.patience };

	for (const struct alarm *const *each = alarm_table; *each; each++) {
		if (!(*each)->counts_events && alarm_works(*each)) {
			nap.timer = *each;
			nap.counts = NAP_PERIODS * nap.timer->state->period;
			nap.laps = NAP_PERIODS * nap.timer->state->laps;
			break;
		}
	}
	return nap;
}

void nap_take(const struct nap *nap)
{
	const struct alarm *timer = nap->timer;

	if (!timer) {
		user_spin_for(nap->laps);
		return;
	}
	timer->enable(true);
	timer->arm((int64_t)nap->counts);
	machine_idle();
	timer->cancel();
	timer->enable(false);
}
