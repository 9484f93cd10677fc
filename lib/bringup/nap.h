/*
 * Waiting for another CPU. An emulator that runs its CPUs in turns may never leave
 * one that spins, so a CPU sleeps if there is a timer to end the sleep.
 */
#ifndef NAP_H
#define NAP_H

#include "lib/bringup/alarm.h"

/* It holds copies, so that a nap touches nothing that another CPU may change. */
struct nap {
	const struct alarm *timer; /* NULL if none works */
	uint64_t counts;
	uint64_t laps; /* the length of one */
	uint64_t patience; /* the laps after which a CPU counts as lost */
};

struct nap nap_prepare(void);

/* It ends early if another interrupt that is not masked is pending. */
void nap_take(const struct nap *nap);

/* Naps until the condition holds, or patience runs out. Says whether it holds. */
#define nap_until(nap, condition)                                   \
	({                                                          \
		uint64_t nap_gone = 0;                              \
		bool nap_holds;                                     \
		while (!(nap_holds = (condition)) &&                \
		       (nap_gone += (nap)->laps) < (nap)->patience) \
			nap_take(nap);                              \
		nap_holds;                                          \
	})

#endif
