#include "tests/bringup/riscv64/pmu.h"

#include "arch/mmu.h"
#include "lib/bringup/riscv64/checks.h"
#include "tests/bringup/faults.h"

WRAP(hardware_sbi);
WRAP(hardware_counter);

#define FIRST_PROGRAMMABLE 3

static struct sbi_result call_pmu(uint64_t function, struct sbi_arguments call)
{
	return __real_hardware_sbi(SBI_EXT_PMU, function, &call);
}

/*
 * Not a fault: an SBI may number its counters as it likes. This one's 0 is a
 * programmable or a firmware counter, and it serves a set from the lowest up.
 */
static struct sbi_result renumbered_pmu(uint64_t function,
					struct sbi_arguments call)
{
	uint64_t total = call_pmu(PMU_NUM_COUNTERS, call).value;
	uint64_t first = fault("hw-first") ? FIRST_PROGRAMMABLE : total - 4;
	bool has_set = function >= PMU_CONFIG_MATCHING && function <= PMU_STOP;
	struct sbi_result result = { .error = SBI_ERR_INVALID_PARAM };
	struct sbi_arguments one = call;

	if (function >= PMU_SNAPSHOT_SET_SHMEM || call.a0 >= total ||
	    (has_set && call.a1 >> (total - call.a0)))
		return has_set ? result : call_pmu(function, call);
	counter_each(bit, has_set ? call.a1 : 1)
	{
		one.a0 = (call.a0 + bit + first) % total;
		one.a1 = 1;
		result = call_pmu(function, one);
		if (function != PMU_CONFIG_MATCHING || result.error)
			continue;
		if (result.value == one.a0)
			return (struct sbi_result){ .value = call.a0 + bit };
		result.error = SBI_ERR_NOT_SUPPORTED;
	}
	return result;
}

static bool is_renumbered(void)
{
	return fault("hw-first") || fault("fw-first");
}

static struct sbi_result real_pmu(uint64_t function, struct sbi_arguments call)
{
	return is_renumbered() ? renumbered_pmu(function, call) :
				 call_pmu(function, call);
}

/* Not a fault: it hides QEMU 7.2's, to show that their checks can pass. */
static void mend(uint64_t function, struct sbi_arguments *call)
{
	static bool instructions_taken;

	if (function == PMU_STOP && call->a2 & PMU_STOP_RESET)
		instructions_taken = false;
	if (function == PMU_CONFIG_MATCHING &&
	    call->a3 == PMU_HW_INSTRUCTIONS) {
		if (instructions_taken)
			call->a3 = PMU_HW_CPU_CYCLES;
		instructions_taken = true;
	}
	if (function != PMU_START)
		return;
	if (!call->a3)
		call->a3 = (uint64_t)FAR_AWAY;
	if (!real_pmu(PMU_START, (struct sbi_arguments){ call->a0, 1, call->a2,
							 UINT64_MAX, 0 })
		     .error) {
		real_pmu(PMU_STOP,
			 (struct sbi_arguments){ call->a0, 1, 0, 0, 0 });
		csr_clear(sip, OVERFLOW_BIT);
	}
}

static void spoil_start(struct sbi_arguments *call)
{
	static uint64_t last_started;

	if (fault("no-initial-value") && (int64_t)call->a3 < FAR_AWAY)
		call->a3 = (uint64_t)FAR_AWAY;
	if (fault("one-at-a-time") && last_started != call->a0)
		real_pmu(PMU_STOP,
			 (struct sbi_arguments){ last_started, 1, 0, 0, 0 });
	if ((int64_t)call->a3 > FAR_AWAY && fault_loses())
		call->a3 = (uint64_t)FAR_AWAY;
	last_started = call->a0;
}

/* Not a fault: it adds the snapshots and the checks of flags that OpenSBI lacks. */
static struct sbi_result newer_pmu(uint64_t function, struct sbi_arguments call)
{
	static struct pmu_snapshot *page;
	bool switches = function == PMU_START || function == PMU_STOP;
	struct counter counter;

	machine_facts.sbi_major = 3;
	if (function == PMU_SNAPSHOT_SET_SHMEM && call.a0 == UINT64_MAX)
		call.a0 = 0;
	if (switches ? call.a2 > (PMU_SNAPSHOT | 1) :
		       function == PMU_SNAPSHOT_SET_SHMEM &&
			       (call.a2 || call.a0 % MMU_PAGE))
		return (struct sbi_result){ .error = SBI_ERR_INVALID_PARAM };
	if (function == PMU_SNAPSHOT_SET_SHMEM) {
		page = (void *)call.a0;
		return (struct sbi_result){ 0 };
	}
	if (!switches || !(call.a2 & PMU_SNAPSHOT))
		return real_pmu(function, call);
	if ((int64_t)call.a0 < 0)
		return (struct sbi_result){ .error = SBI_ERR_INVALID_PARAM };
	if (!page)
		return (struct sbi_result){ .error = SBI_ERR_NO_SHMEM };
	counter_each(bit, call.a1)
	{
		counter = counter_at(call.a0 + bit, 0);
		if (function == PMU_START) {
			counter_start(&counter, (int64_t)page->values[bit]);
			continue;
		}
		page->values[bit] = (uint64_t)counter_read(&counter);
		page->overflowed = 0;
		counter_stop(&counter);
	}
	return (struct sbi_result){ 0 };
}

static void spoil_matching(struct sbi_arguments *call)
{
	if (fault("no-base"))
		call->a0 = 0;
	if (fault("no-flags"))
		call->a2 = 0;
	if (fault("shares-counters"))
		real_pmu(PMU_STOP,
			 (struct sbi_arguments){ call->a0, call->a1,
						 PMU_STOP_RESET, 0, 0 });
}

struct sbi_result faulty_pmu(uint64_t function, struct sbi_arguments call)
{
	struct sbi_result result;

	if (fault("newer") || is_renumbered())
		return newer_pmu(function, call);
	if (function == PMU_CONFIG_MATCHING)
		spoil_matching(&call);
	if (function == PMU_STOP && fault("no-reset"))
		call.a2 = 0;
	if (fault("mended"))
		mend(function, &call);
	if (function == PMU_START)
		spoil_start(&call);
	if (function == PMU_START && fault("no-start"))
		return (struct sbi_result){ 0 };
	if (function == PMU_STOP && fault("no-stop") && !call.a2 &&
	    (int64_t)__real_hardware_counter(CSR_CYCLE + call.a0) < 0)
		return (struct sbi_result){ 0 };
	result = real_pmu(function, call);
	if (function == PMU_GET_INFO && fault("narrow"))
		result.value -= 1 << 12;
	if (function == PMU_GET_INFO && call.a0 == 4 && fault("shared-csr"))
		result.value--;
	return result;
}
