/* Setting a source up, and testing it with one interrupt. */
#include "drivers/meter.h"
#include "drivers/source.h"
#include "drivers/trial.h"
#include "lib/base/bytes.h"

#define NANOSECONDS UINT64_C(1000000000)

/* The trial interrupt is due after this many nanoseconds, or counts. */
#define PROOF_DISTANCE 100000
#define PROOF_LAPS 200000
/* In real time, a busy host can be very late in delivering it. */
#define PROOF_PATIENCE 1000
/* A real core counts instructions too, and may run several in a nanosecond. */
#define METERED_PATIENCE 16

#define QUIET_LAPS 4096
/* An interrupt may stay pending for a while after its source is disarmed. */
#define SETTLING_TRAPS 1000

#define LEAD_TRIALS 3

static const char *test_interrupt(const struct source *source)
{
	int rounds = meter.exact ? METERED_PATIENCE : PROOF_PATIENCE;
	int trap = TRAP_SYSCALL;

	source->driver->disarm();
	source_arm(source, PROOF_DISTANCE);
	while (rounds-- && trap != TRAP_INTERRUPT)
		trap = trial_run(PROOF_LAPS);
	source->driver->disarm();
	if (trap != TRAP_INTERRUPT)
		return "its trial interrupt never came";
	for (int i = 0; i < SETTLING_TRAPS; i++)
		if (trial_run(QUIET_LAPS) == TRAP_SYSCALL)
			return NULL;
	return "its interrupt cannot be turned off";
}

static bool makes_progress(const struct source *source)
{
	struct context context;

	for (int i = 0; i < LEAD_TRIALS; i++) {
		trial_start(&context, QUIET_LAPS);
		source_run(source, &context, 1);
		if (!trial_progress(&context, QUIET_LAPS))
			return false;
	}
	return true;
}

/* Without an allowance for arming, a short period would run no instruction. */
static void estimate_lead(struct source *source)
{
	while (source->lead < SOURCE_MAX_DISTANCE && !makes_progress(source))
		source->lead += source->lead / 8 + 64;
}

const char *source_open(struct source *source,
			const struct source_driver *driver)
{
	uint64_t hz = NANOSECONDS;
	const char *problem = driver->open(&hz);
	uint64_t divisor = common_divisor(NANOSECONDS, hz);
	struct source exact;

	if (problem)
		return problem;
	*source = (struct source){ .driver = driver,
				   .run = source_run_inexact,
				   .counts = hz / divisor,
				   .per = NANOSECONDS / divisor };
	trial_prepare();
	meter_calibrate();
	problem = test_interrupt(source);
	if (problem)
		return problem;

	exact = *source;
	exact.exact = true;
	exact.run = NULL;
	if (meter.exact && source_calibrate(&exact))
		*source = exact;
	else
		estimate_lead(source);
	driver->disarm();
	return NULL;
}
