/* Faults in s390x's states, timers, PER and CPUs. */
#include "tests/bringup/faults.h"

#include "arch/s390x/lowcore.h"
#include "lib/base/layout.h"
#include "lib/bringup/s390x/hardware.h"
#include "lib/bringup/user.h"

#define NEVER (INT64_C(1) << 56)
#define TIMERS (CR0_CPU_TIMER | CR0_CLOCK_COMPARATOR)
#define MILLISECOND 4096000

WRAP(hardware_clock);
WRAP(hardware_set_comparator);
WRAP(hardware_set_cpu_timer);
WRAP(hardware_enable);
WRAP(hardware_set_per);
WRAP(hardware_has);
WRAP(hardware_signal);
WRAP(hardware_purge);
WRAP(mmu_create);

extern const uint8_t user_load_float[], user_load_access[], user_load_vector[];

void fault_before_entry(struct context *context)
{
	if (fault("supervisor-untranslated") &&
	    !(context->status & PSW_PROBLEM))
		context->status &= ~(uint64_t)PSW_DAT;
	if (fault("no-privilege"))
		context->status &= ~(uint64_t)PSW_PROBLEM;
}

void fault_after_interrupt(void)
{
	if (fault("clobber-float"))
		fault_clobber(user_load_float);
	if (fault("clobber-access"))
		fault_clobber(user_load_access);
	if (fault("clobber-vector"))
		fault_clobber(user_load_vector);
}

void fault_after_exception(struct context *context)
{
	(void)context;
}

void __wrap_hardware_purge(void)
{
	if (!fault("fence-dead"))
		__real_hardware_purge();
}

void __wrap_mmu_create(struct mmu_space *space)
{
	__real_mmu_create(space);
	if (fault("no-privilege"))
		mmu_map(space, (uintptr_t)firmware_text, (void *)firmware_text,
			MMU_READ);
}

uint64_t __wrap_hardware_clock(void)
{
	static uint64_t readings;
	uint64_t now = __real_hardware_clock();

	if (fault("clock-jitters") && ++readings % 16 == 0)
		return now - 1000000;
	return fault_on_other_cpu("clock-skewed") ? now + MILLISECOND : now;
}

/* Changes the time to a deadline. Returns false if it is not to be set at all. */
static bool spoil_delay(int64_t *ahead)
{
	static int64_t last;

	if (fault("timer-cut") && *ahead > INT32_MAX &&
	    *ahead % NEVER > NEVER / 4)
		*ahead = 1;
	if (*ahead > NEVER / 2) {
		if (fault("timer-reloads") && last > 0)
			*ahead = last;
		return !fault("timer-no-cancel");
	}
	last = *ahead;
	if (fault("timer-late"))
		*ahead += MILLISECOND;
	if (fault("timer-early"))
		*ahead /= 4;
	if (fault("timer-dead") || (fault("timer-on-equal") && *ahead < 0) ||
	    fault_loses())
		*ahead = NEVER;
	return true;
}

void __wrap_hardware_set_cpu_timer(int64_t value)
{
	if (spoil_delay(&value))
		__real_hardware_set_cpu_timer(value);
}

void __wrap_hardware_set_comparator(uint64_t deadline)
{
	uint64_t now = __real_hardware_clock();
	int64_t ahead = (int64_t)(deadline - now);

	if (spoil_delay(&ahead))
		__real_hardware_set_comparator(now + (uint64_t)ahead);
}

void __wrap_hardware_enable(uint64_t bits, bool enabled)
{
	/* Only the masks for both, between checks, still work. */
	__real_hardware_enable(bits, enabled || (fault("unmaskable") &&
						 (bits & TIMERS) != TIMERS));
}

void __wrap_hardware_set_per(const struct hardware_per *per)
{
	struct hardware_per everywhere = { per->events, 0, UINT64_MAX };

	if (!fault("per-dead"))
		__real_hardware_set_per(fault("per-no-area") ? &everywhere :
							       per);
}

bool __wrap_hardware_has(unsigned int facility)
{
	return fault("false-facilities") || __real_hardware_has(facility);
}

struct hardware_response __wrap_hardware_signal(uint64_t cpu, uint64_t order,
						uint64_t parameter)
{
	bool is_optional = order != SIGP_SENSE && order != SIGP_RESTART &&
			   order != SIGP_INITIAL_CPU_RESET &&
			   order != SIGP_SET_PREFIX && order != SIGP_STOP;
	struct hardware_response response = { .cc = CC_ACCEPTED };

	if ((order == SIGP_RESTART && cpu == 1 && fault("cpu-dead")) ||
	    (is_optional && fault("orders-ignored")))
		return response;
	response = __real_hardware_signal(cpu, order, parameter);
	if (fault("extra-status"))
		response.status |= STATUS_INVALID_ORDER;
	return response;
}
