/* Delivers a boot's records so that a report can be made of those that are left. */
#ifndef MEND_H
#define MEND_H

#include "machine/replay/facts.h"

/* Returns how many records were left out, because they belong to a lost one. */
uint64_t mend_deliver(const struct boot *boot, const struct facts *facts,
		      const struct machine_job *job);

#endif
