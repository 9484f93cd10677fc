/* Setting a source up, and proving it by a trial interrupt. */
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

#define QUIET_LAPS 4096

static const char *prove(const struct source *source)
{
	int rounds = meter.exact ? 1 : PROOF_PATIENCE;
	int trap = TRAP_SYSCALL;

	source->driver->disarm();
	source_arm(source, PROOF_DISTANCE);
	while (rounds-- && trap != TRAP_INTERRUPT)
		trap = trial_run(PROOF_LAPS);
	source->driver->disarm();
	if (trap != TRAP_INTERRUPT)
		return "its trial interrupt never came";
	if (trial_run(QUIET_LAPS) != TRAP_SYSCALL)
		return "its interrupt cannot be turned off";
	return NULL;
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
				   .counts = hz / divisor,
				   .per = NANOSECONDS / divisor };
	trial_prepare();
	meter_calibrate();
	problem = prove(source);
	if (problem)
		return problem;

	exact = *source;
	exact.exact = true;
	if (meter.exact && source_calibrate(&exact))
		*source = exact;
	driver->disarm();
	return NULL;
}
