/*
 * The supervisor timer interrupt is pending while `time` has passed a deadline.
 * With the Sstc extension we write the deadline ourselves; without it, the SBI
 * does.
 */
#include "arch/context.h"
#include "drivers/riscv64/sbi.h"
#include "drivers/riscv64/sources.h"

#define SIE_STIE 0x20
#define SBI_TIME_SET_TIMER 0
#define NEVER UINT64_MAX

static uint64_t frequency;

void timer_set_frequency(uint64_t hz)
{
	frequency = hz;
}

static uint64_t read_time(void)
{
	return csr_read(time);
}

static const char *enable(uint64_t *hz)
{
	if (!frequency)
		return "the device tree has no timebase-frequency";
	*hz = frequency;
	csr_set(sie, SIE_STIE);
	return NULL;
}

static void set_stimecmp(uint64_t deadline)
{
	csr_write(0x14d, deadline);
}

static void sstc_arm(uint64_t ticks)
{
	set_stimecmp(read_time() + ticks);
}

static void sstc_disarm(void)
{
	set_stimecmp(NEVER);
}

static void sstc_touch(void *unused)
{
	(void)unused;
	sstc_disarm();
}

static const char *sstc_open(uint64_t *hz)
{
	struct context probe;

	if (context_call(&probe, sstc_touch, NULL, NULL) != TRAP_DONE)
		return "the CPU has no Sstc extension";
	return enable(hz);
}

const struct source_driver timer_sstc = {
	.name = "sstc",
	.event = "timer",
	.open = sstc_open,
	.read = read_time,
	.arm = sstc_arm,
	.disarm = sstc_disarm,
};

static void sbi_arm(uint64_t ticks)
{
	sbi_call(SBI_EXT_TIME, SBI_TIME_SET_TIMER, read_time() + ticks);
}

static void sbi_disarm(void)
{
	sbi_call(SBI_EXT_TIME, SBI_TIME_SET_TIMER, NEVER);
}

static const char *sbi_open(uint64_t *hz)
{
	if (!sbi_has(SBI_EXT_TIME))
		return "the SBI has no timer extension";
	return enable(hz);
}

const struct source_driver timer_sbi = {
	.name = "sbi-timer",
	.event = "timer",
	.open = sbi_open,
	.read = read_time,
	.arm = sbi_arm,
	.disarm = sbi_disarm,
};
