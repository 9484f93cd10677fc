/* The faulty SBI's PMU extension. */
#ifndef PMU_H
#define PMU_H

#include "lib/bringup/riscv64/counter.h"

#define OVERFLOW_BIT IRQ_BIT(IRQ_OVERFLOW)
#define FAR_AWAY (-(INT64_C(1) << 40))

struct sbi_result faulty_pmu(uint64_t function, struct sbi_arguments call);

#endif
