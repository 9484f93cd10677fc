#include "lib/bringup/riscv64/counter.h"

#include "lib/base/bytes.h"
#include "lib/bringup/bringup.h"
#include "lib/bringup/riscv64/checks.h"

#define SET_SIZE 64
#define FAR_BITS 44
/* Before SBI 3.0, a firmware counter's width need not be given. */
#define LEAST_FIRMWARE_WIDTH 32

static struct counter_list found;
static uint64_t infos[SET_SIZE];
static bool counted;
static uint64_t taken;
/* For each type of event, the last that has had a counter on this hart. */
static uint64_t granted[PMU_TYPE(PMU_FIRMWARE) + 1];

void counter_forget(void)
{
	counted = false;
	memset(granted, 0, sizeof(granted));
}

const struct counter_list *counter_list(void)
{
	if (counted)
		return &found;
	if (!sbi_has(SBI_EXT_PMU))
		return NULL;
	found = (struct counter_list){
		.total = pmu_call(PMU_NUM_COUNTERS, 0).value
	};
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
		else if (csr == CSR_CYCLE || csr == CSR_INSTRET)
			found.fixed |= UINT64_C(1) << i;
	}
	counted = true;
	return &found;
}

static bool is_firmware(uint64_t event)
{
	return PMU_TYPE(event) == PMU_TYPE(PMU_FIRMWARE);
}

static uint64_t candidates_for(uint64_t event)
{
	return is_firmware(event) ? found.firmware : found.programmable;
}

uint64_t counter_to_try(uint64_t event)
{
	uint64_t set = candidates_for(event);
	uint64_t inner = set & set << 2 & set >> 2;

	return bringup_config->quick ? set & ~inner : set;
}

struct counter counter_at(uint64_t index, uint64_t event)
{
	uint64_t width = PMU_INFO_WIDTH(infos[index]);

	if (PMU_INFO_IS_FIRMWARE(infos[index]))
		return (struct counter){ index, 0,
					 larger(width, LEAST_FIRMWARE_WIDTH),
					 event };
	return (struct counter){ index, PMU_INFO_CSR(infos[index]), width,
				 event };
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

static const char *why_no_counter(uint64_t event)
{
	if (is_firmware(event))
		return "no firmware counter for the event";
	if (!found.programmable)
		return "no programmable counter";
	if (!machine_facts.has_pmu_node)
		return "no PMU node";
	if (event <= PMU_HW_INSTRUCTIONS && !counter_can_overflow())
		return "no Sscofpmf extension";
	return "no programmable counter for the event";
}

struct sbi_result counter_match(uint64_t base, uint64_t mask, uint64_t flags,
				uint64_t event)
{
	bool is_raw = event == PMU_RAW || event == PMU_RAW_V2;
	struct sbi_result result =
		pmu_call(PMU_CONFIG_MATCHING, base, mask, flags, event,
			 is_raw ? bringup_config->raw_event : 0);

	/* OpenSBI falls back on cycle or instret, which we must not stop. */
	if (!result.error && result.value < SET_SIZE)
		taken |= UINT64_C(1) << result.value & ~found.fixed;
	return result;
}

/* Whether the SBI has given one of the set. Any other answer must be a refusal. */
static bool gives(struct sbi_result result, uint64_t set)
{
	if (result.error) {
		call_returns("config_matching, if it has no counter",
			     SBI_ERR_NOT_SUPPORTED, result.error);
		return false;
	}
	if (result.value >= SET_SIZE ||
	    !((set | found.fixed) >> result.value & 1))
		return check_fail(
			"config_matching to give a counter of the set",
			"counter %lu, for mask 0x%lx", result.value, set);
	return set >> result.value & 1;
}

bool counter_try(const struct counter *counter)
{
	return gives(counter_match(0, counter_bit(counter), 0, counter->event),
		     counter_bit(counter));
}

const char *counter_take(struct counter *counter, uint64_t event,
			 uint64_t flags)
{
	uint64_t candidates;

	if (!counter_list())
		return "no PMU extension";
	candidates = candidates_for(event) & ~taken;
	if (candidates) {
		struct sbi_result result =
			counter_match(0, candidates, flags, event);

		if (gives(result, candidates)) {
			granted[PMU_TYPE(event)] = event;
			*counter = counter_at(result.value, event);
			return NULL;
		}
	}
	if (!taken && granted[PMU_TYPE(event)] == event)
		check_fail("a counter for the event, as there was before",
			   "none for event 0x%lx, though all were released",
			   event);
	return why_no_counter(event);
}

bool counter_need(struct counter *counter, uint64_t event, uint64_t flags)
{
	const char *absent = counter_take(counter, event, flags);

	return !absent || check_skip("%s", absent);
}

void counter_with_each_kind(void (*check)(const struct counter *counter))
{
	struct counter counter;
	bool any = !counter_take(&counter, PMU_HW_INSTRUCTIONS, 0);

	if (any)
		check(&counter);
	counter_release();
	if (any ? !counter_take(&counter, PMU_FW_SET_TIMER, 0) :
		  counter_need(&counter, PMU_FW_SET_TIMER, 0))
		check(&counter);
}

/* An SBI need not reset a counter that is stopped already, so start that first. */
void counter_release(void)
{
	if (!taken)
		return;
	counter_each(
		index,
		taken) if (pmu_call(PMU_STOP, index, 1, PMU_STOP_RESET).error &&
			   !pmu_call(PMU_START, index, 1).error)
		pmu_call(PMU_STOP, index, 1, PMU_STOP_RESET);
	hardware_clear_pending(IRQ_BIT(IRQ_OVERFLOW));
	taken = 0;
}

uint64_t counter_bits(const struct counter *counter, int64_t value)
{
	return (uint64_t)value & UINT64_MAX >> (64 - counter->width);
}

int64_t counter_start(const struct counter *counter, int64_t value)
{
	return pmu_call(PMU_START, counter->index, 1, PMU_START_SET_INIT_VALUE,
			counter_bits(counter, value))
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
