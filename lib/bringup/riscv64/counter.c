#include "lib/bringup/riscv64/counter.h"

#include "lib/base/bytes.h"
#include "lib/bringup/riscv64/checks.h"

#define SET_SIZE 64
#define FAR_BITS 44

static struct counter_list found;
static uint64_t infos[SET_SIZE];
static bool counted;
static uint64_t taken;

void counter_forget(void)
{
	counted = false;
}

const struct counter_list *counter_list(void)
{
	if (counted)
		return &found;
	if (!sbi_has(SBI_EXT_PMU))
		return NULL;
	found = (struct counter_list){ pmu_call(PMU_NUM_COUNTERS, 0).value, 0,
				       0 };
	for (uint64_t i = 0; i < smaller(found.total, SET_SIZE); i++) {
		struct sbi_result info = pmu_call(PMU_GET_INFO, i);
		uint64_t csr = PMU_INFO_CSR(info.value);

		infos[i] = info.value;
		if (info.error)
			continue;
		if (PMU_INFO_IS_FIRMWARE(info.value))
			found.firmware |= UINT64_C(1) << i;
		else if (csr >= CSR_HPMCOUNTER3 && csr <= CSR_HPMCOUNTER31)
			found.programmable |= UINT64_C(1) << i;
	}
	counted = true;
	return &found;
}

static void touch_scountovf(void *unused)
{
	(void)unused;
	hardware_scountovf();
}

bool counter_can_overflow(void)
{
	return machine_runs_safely(touch_scountovf);
}

static const char *why_no_counter(bool firmware, uint64_t candidates)
{
	if (firmware)
		return "the SBI has no firmware counter for the event";
	if (!candidates)
		return "no programmable counter";
	if (!machine_has_pmu_node)
		return "no PMU node";
	if (!counter_can_overflow())
		return "without Sscofpmf the SBI gives only fixed counters";
	return "the SBI has no programmable counter for the event";
}

const char *counter_take(struct counter *counter, uint64_t event,
			 uint64_t flags)
{
	bool firmware = event == PMU_FW_SET_TIMER;
	struct sbi_result result;
	uint64_t candidates, info;

	if (!counter_list())
		return "the SBI has no PMU extension";
	candidates = (firmware ? found.firmware : found.programmable) & ~taken;
	if (!candidates)
		return why_no_counter(firmware, candidates);
	result = pmu_call(PMU_CONFIG_MATCHING, 0, candidates, flags, event);
	/* OpenSBI falls back on cycle or instret, which we must not stop. */
	if (result.error || result.value >= SET_SIZE ||
	    !(candidates >> result.value & 1))
		return why_no_counter(firmware, candidates);
	taken |= UINT64_C(1) << result.value;
	info = infos[result.value];
	*counter = firmware ?
			   (struct counter){ result.value, 0, 64 } :
			   (struct counter){ result.value, PMU_INFO_CSR(info),
					     PMU_INFO_WIDTH(info) };
	return NULL;
}

bool counter_need(struct counter *counter, uint64_t event, uint64_t flags)
{
	const char *absent = counter_take(counter, event, flags);

	return !absent || check_skip("%s", absent);
}

void counter_release(void)
{
	if (!taken)
		return;
	pmu_call(PMU_STOP, 0, taken, PMU_STOP_RESET);
	hardware_clear_pending(IRQ_BIT(IRQ_OVERFLOW));
	taken = 0;
}

int64_t counter_start(const struct counter *counter, int64_t value)
{
	uint64_t mask = UINT64_MAX >> (64 - counter->width);

	return pmu_call(PMU_START, counter->index, 1, PMU_START_SET_INIT_VALUE,
			(uint64_t)value & mask)
		.error;
}

int64_t counter_stop(const struct counter *counter)
{
	return pmu_call(PMU_STOP, counter->index, 1, 0).error;
}

int64_t counter_read(const struct counter *counter)
{
	uint64_t unused = 64 - counter->width;
	uint64_t value = counter->csr ?
				 hardware_counter(counter->csr) :
				 pmu_call(PMU_FW_READ, counter->index).value;

	return (int64_t)(value << unused) >> unused;
}

int64_t counter_far(const struct counter *counter)
{
	return -(INT64_C(1) << smaller(counter->width - 1, FAR_BITS));
}

bool counter_overflowed(const struct counter *counter)
{
	return hardware_scountovf() >> (counter->csr - CSR_CYCLE) & 1;
}

void counter_acknowledge(const struct counter *counter)
{
	counter_stop(counter);
	hardware_clear_pending(IRQ_BIT(IRQ_OVERFLOW));
}
