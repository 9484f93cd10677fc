/* riscv64's alarms: two ways to set one timer interrupt, and two PMU events. */
#include "lib/bringup/nap.h"
#include "lib/bringup/riscv64/checks.h"
#include "lib/bringup/riscv64/counter.h"
#include "lib/bringup/user.h"

#define CSR_SHIFT 20 /* in a CSR instruction */
#define SCOUNTEREN_ALL 0xffffffff
#define LONGEST_STRETCH 8

struct counter counter_of_alarm;

static void await_pending(const struct alarm *alarm)
{
	uint64_t laps = alarm->state->laps;

	for (uint64_t gone = 0; gone < alarm_patience(alarm) &&
				!(hardware_pending() & IRQ_BIT(alarm->cause));
	     gone += laps)
		user_spin_for(laps);
}

static void poll_csr(uint64_t csr)
{
	uint32_t *instruction = user_memory(user_address(user_poll));

	*instruction = (*instruction & ((1u << CSR_SHIFT) - 1)) |
		       (uint32_t)csr << CSR_SHIFT;
	csr_write(scounteren, SCOUNTEREN_ALL);
	user_activate();
}

static uint64_t read_time(void)
{
	return hardware_counter(CSR_TIME);
}

static void enable_timer(bool enabled)
{
	hardware_enable(IRQ_BIT(IRQ_TIMER), enabled);
}

static uint64_t watch_time(void)
{
	poll_csr(CSR_TIME);
	return 0;
}

static uint64_t sstc_arm(int64_t ticks)
{
	uint64_t deadline = read_time() + (uint64_t)ticks;

	hardware_set_stimecmp(deadline);
	return deadline;
}

static void sstc_cancel(void)
{
	hardware_set_stimecmp(TIME_NEVER);
}

static void sstc_touch(void *unused)
{
	(void)unused;
	sstc_cancel();
}

static const char *sstc_open(const struct alarm *alarm)
{
	(void)alarm;
	return machine_runs_safely(sstc_touch) ? NULL : "no Sstc";
}

const struct alarm alarm_sstc = {
	.name = "sstc",
	.needs = "timer/sstc/fires",
	.cause = IRQ_TIMER,
	.state = &(struct alarm_state){ 0 },
	.open = sstc_open,
	.read = read_time,
	.arm = sstc_arm,
	.cancel = sstc_cancel,
	.enable = enable_timer,
	.await = await_pending,
	.watch = watch_time,
};

static uint64_t sbi_arm(int64_t ticks)
{
	uint64_t deadline = read_time() + (uint64_t)ticks;

	hardware_call(SBI_EXT_TIME, TIME_SET_TIMER, deadline);
	return deadline;
}

static void sbi_cancel(void)
{
	hardware_call(SBI_EXT_TIME, TIME_SET_TIMER, TIME_NEVER);
}

static const char *sbi_open(const struct alarm *alarm)
{
	(void)alarm;
	if (!sbi_has(SBI_EXT_TIME))
		return "no TIME extension";
	sbi_cancel();
	return NULL;
}

const struct alarm alarm_sbi_timer = {
	.name = "sbi-timer",
	.needs = "timer/sbi-timer/fires",
	.cause = IRQ_TIMER,
	.state = &(struct alarm_state){ 0 },
	.open = sbi_open,
	.read = read_time,
	.arm = sbi_arm,
	.cancel = sbi_cancel,
	.enable = enable_timer,
	.await = await_pending,
	.watch = watch_time,
};

static const char *pmu_open(const struct alarm *alarm)
{
	const char *absent = counter_take(&counter_of_alarm,
					  alarm == &alarm_cycles ?
						  PMU_HW_CPU_CYCLES :
						  PMU_HW_INSTRUCTIONS,
					  0);

	return absent || counter_can_overflow() ? absent :
						  "no Sscofpmf extension";
}

static uint64_t pmu_read(void)
{
	return (uint64_t)counter_read(&counter_of_alarm);
}

/* An emulator's timers keep their order, so all earlier ones have run after this. */
static void let_deadlines_pass(int64_t periods)
{
	const struct nap nap = nap_prepare();
	uint64_t end = read_time() + nap.counts * (uint64_t)periods;

	do
		nap_take(&nap);
	while (nap.timer && read_time() < end);
}

/*
 * An SBI may write the counter before it lets it count. In real time the host can
 * stall between the two, while QEMU 7.2 already times the wrap, and then drops the
 * overflow. So a start that the wrap has overtaken is made again.
 */
static uint64_t pmu_arm(int64_t counts)
{
	counter_start(&counter_of_alarm, -counts);
	for (int64_t i = 2; i <= LONGEST_STRETCH && !pace.steady &&
			    counter_read(&counter_of_alarm) >= 0;
	     i++) {
		counter_acknowledge(&counter_of_alarm);
		let_deadlines_pass(i / 2);
		counter_acknowledge(&counter_of_alarm);
		counter_start(&counter_of_alarm, -counts * i);
	}
	return 0;
}

static void pmu_cancel(void)
{
	counter_acknowledge(&counter_of_alarm);
}

static void pmu_enable(bool enabled)
{
	hardware_enable(IRQ_BIT(IRQ_OVERFLOW), enabled);
}

static uint64_t pmu_watch(void)
{
	poll_csr(counter_of_alarm.csr);
	return 64 - counter_of_alarm.width;
}

#define PMU_ALARM(event)                                                \
	{                                                               \
		.name = "pmu-" event, .needs = "pmu/overflow/" event,   \
		.cause = IRQ_OVERFLOW, .counts_events = true,           \
		.state = &(struct alarm_state){ 0 }, .open = pmu_open,  \
		.read = pmu_read, .arm = pmu_arm, .cancel = pmu_cancel, \
		.enable = pmu_enable, .await = await_pending,           \
		.watch = pmu_watch,                                     \
	}

const struct alarm alarm_instructions = PMU_ALARM("instructions");
const struct alarm alarm_cycles = PMU_ALARM("cycles");

const struct alarm *const alarm_table[] = {
	&alarm_sstc, &alarm_sbi_timer, &alarm_instructions, &alarm_cycles, NULL,
};
