/* The machine's CPUs, and its state between checks. */
#include "lib/bringup/machine.h"

#include "arch/s390x/lowcore.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/bringup/s390x/checks.h"
#include "lib/bringup/tap.h"

#define LOWCORE_RESTART_NEW 0x1a0
#define LOWCORE_SIZE 8192

/* CPU addresses below this are tried. */
#define CPU_ADDRESSES 256

#define BUSY_ATTEMPTS 1000000

/* In start.S. */
void machine_entry(void);

void machine_reset(void)
{
	hardware_enable(CR0_CPU_TIMER | CR0_CLOCK_COMPARATOR |
				CR0_EMERGENCY_SIGNAL | CR0_EXTERNAL_CALL,
			false);
	hardware_set_per(&(struct hardware_per){ 0 });
}

uint64_t machine_interrupt_cause(void)
{
	return *(uint16_t *)hardware_lowcore(LOWCORE_EXTERNAL_CODE);
}

int machine_run_privileged(struct context *context)
{
	int trap;

	context->status &= ~(uint64_t)PSW_PROBLEM;
	trap = context_run(context);
	return trap == TRAP_SYSCALL ? TRAP_DONE : trap;
}

struct hardware_response machine_order(uint64_t cpu, uint64_t order,
				       uint64_t parameter)
{
	struct hardware_response response = { .cc = CC_BUSY };

	for (int i = 0; i < BUSY_ATTEMPTS && response.cc == CC_BUSY; i++)
		response = hardware_signal(cpu, order, parameter);
	return response;
}

size_t machine_other_cpus(const struct platform *platform, uint64_t *ids,
			  size_t room)
{
	size_t count = 0;

	for (uint64_t cpu = 0; cpu < CPU_ADDRESSES && count < room; cpu++)
		if (cpu != platform->boot_cpu &&
		    machine_order(cpu, SIGP_SENSE, 0).cc != CC_NOT_OPERATIONAL)
			ids[count++] = cpu;
	return count;
}

bool machine_responds(uint64_t cpu, uint64_t order, uint64_t parameter,
		      uint32_t cc, uint32_t status)
{
	struct hardware_response seen = machine_order(cpu, order, parameter);
	char what[64];

	tap_format(what, sizeof(what), "for SIGP order 0x%lx, %s", order,
		   seen.cc == cc ? "status" : "condition code");
	return check_equal(what, cc, seen.cc) &&
	       (cc != CC_STATUS_STORED ||
		check_equal(what, status, seen.status));
}

bool machine_accepts(uint64_t cpu, uint64_t order, uint64_t parameter)
{
	return machine_responds(cpu, order, parameter, CC_ACCEPTED, 0);
}

bool machine_can_start_cpus(void)
{
	return true;
}

/* While it stops, it may answer that it is busy. */
bool machine_is_stopped(uint64_t id)
{
	struct hardware_response response = hardware_signal(id, SIGP_SENSE, 0);

	return response.cc == CC_STATUS_STORED &&
	       response.status & STATUS_STOPPED;
}

/*
 * Each CPU needs a lowcore of its own, which its prefix register points to. The
 * reset drops whatever was left pending when it last stopped.
 */
bool machine_start_cpu(uint64_t id, struct machine_start *start)
{
	uint8_t *lowcore = pool_take_aligned(LOWCORE_SIZE, LOWCORE_SIZE);
	uint64_t psw[] = { PSW_64BIT, (uintptr_t)machine_entry };

	memcpy(lowcore, hardware_lowcore(0), LOWCORE_SIZE);
	memcpy(lowcore + LOWCORE_RESTART_NEW, psw, sizeof(psw));
	*(struct machine_start **)(lowcore + LC_SCRATCH) = start;
	return machine_accepts(id, SIGP_INITIAL_CPU_RESET, 0) &&
	       machine_accepts(id, SIGP_SET_PREFIX, (uintptr_t)lowcore) &&
	       machine_accepts(id, SIGP_RESTART, 0);
}

static void wait_enabled(void *unused)
{
	uint64_t psw[] = { PSW_WAIT | PSW_EXTERNAL | PSW_64BIT, 0 };

	(void)unused;
	__asm__ volatile("lpswe %0" : : "Q"(psw) : "memory");
}

uint64_t machine_idle(void)
{
	struct context context;

	return context_call(&context, wait_enabled, NULL, NULL) ==
			       TRAP_INTERRUPT ?
		       machine_interrupt_cause() :
		       0;
}

void machine_park(void)
{
	uint16_t self;

	__asm__ volatile("stap %0" : "=Q"(self));
	for (;;)
		hardware_signal(self, SIGP_STOP, 0);
}
