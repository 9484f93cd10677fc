/*
 * A hardware counter, set up through the SBI, that interrupts when it wraps
 * (the Sscofpmf extension). It counts in every mode: QEMU 7.2 ignores the mode
 * filters, and calibration takes the supervisor's share off.
 */
#include "arch/context.h"
#include "drivers/riscv64/sbi.h"
#include "drivers/riscv64/sources.h"

#define SBI_PMU_COUNTER_CONFIG_MATCHING 2
#define SBI_PMU_COUNTER_START 3
#define SBI_PMU_COUNTER_STOP 4
#define SBI_PMU_CFG_FLAG_CLEAR_VALUE 0x2
#define SBI_PMU_START_SET_INIT_VALUE 0x1
#define SBI_PMU_HW_CPU_CYCLES 1
#define SBI_PMU_HW_INSTRUCTIONS 2

/* cycle, time and instret come first, and cannot interrupt. */
#define FIRST_PROGRAMMABLE 3
#define CANDIDATES 0xffff

#define LCOFI 0x2000 /* in sie and sip */

static uint64_t counter;

static void pmu_arm(uint64_t counts)
{
	sbi_call(SBI_EXT_PMU, SBI_PMU_COUNTER_START, counter, 1,
		 SBI_PMU_START_SET_INIT_VALUE, -counts);
}

static void stop(void)
{
	sbi_call(SBI_EXT_PMU, SBI_PMU_COUNTER_STOP, counter, 1, 0);
}

static void pmu_disarm(void)
{
	stop();
	/*
	 * QEMU 7.2 keeps a stopped counter's deadline unless it is given an
	 * earlier one, and it would fire in the next period. Make it expire now.
	 */
	if (!(csr_read(sip) & LCOFI)) {
		pmu_arm(1);
		stop();
	}
	/* OpenSBI lets a counter interrupt again only if this bit is clear. */
	csr_clear(sip, LCOFI);
}

static const char *open_event(uint64_t event)
{
	struct sbi_result result;

	if (!sbi_has(SBI_EXT_PMU))
		return "the SBI has no PMU extension";
	result = sbi_call(SBI_EXT_PMU, SBI_PMU_COUNTER_CONFIG_MATCHING,
			  FIRST_PROGRAMMABLE, CANDIDATES,
			  SBI_PMU_CFG_FLAG_CLEAR_VALUE, event);
	/* Starting and stopping a fixed counter would also spoil the meter. */
	if (result.error || result.value < FIRST_PROGRAMMABLE)
		return "no counter for the event can interrupt (no Sscofpmf)";
	counter = result.value;
	csr_set(sie, LCOFI);
	return NULL;
}

static const char *open_instructions(uint64_t *hz)
{
	(void)hz;
	return open_event(SBI_PMU_HW_INSTRUCTIONS);
}

static const char *open_cycles(uint64_t *hz)
{
	(void)hz;
	return open_event(SBI_PMU_HW_CPU_CYCLES);
}

static uint64_t read_cycles(void)
{
	return csr_read(cycle);
}

const struct source_driver pmu_instructions = {
	.name = "sbi-pmu",
	.event = "instructions",
	.needs_disarm = true,
	.open = open_instructions,
	.read = cpu_meter,
	.arm = pmu_arm,
	.disarm = pmu_disarm,
};

const struct source_driver pmu_cycles = {
	.name = "sbi-pmu",
	.event = "cycles",
	.needs_disarm = true,
	.open = open_cycles,
	.read = read_cycles,
	.arm = pmu_arm,
	.disarm = pmu_disarm,
};
