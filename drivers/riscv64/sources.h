/* riscv64's interrupt sources. */
#ifndef SOURCES_H
#define SOURCES_H

#include "drivers/source_driver.h"

extern const struct source_driver timer_sstc, timer_sbi;
extern const struct source_driver pmu_instructions, pmu_cycles;

/* The device tree's timebase-frequency. */
void timer_set_frequency(uint64_t hz);

#endif
