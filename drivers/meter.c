#include "drivers/meter.h"

#include "drivers/trial.h"
#include "lib/base/bytes.h"

struct meter meter;

static uint64_t span_of(uint64_t laps)
{
	struct context context;

	trial_start(&context, laps);
	context_run(&context);
	return cpu_meter_span(context.entered, context.left);
}

void meter_calibrate(void)
{
	static const uint64_t checks[] = { 1, 2, 77, 1000, 4321 };
	uint64_t shortest = span_of(1);
	uint64_t per_lap = span_of(2) - shortest;

	meter.shift = trial_log2(per_lap / TRIAL_LAP);
	meter.overhead = (shortest >> meter.shift) - trial_length(1);
	meter.exact = true;
	for (size_t i = 0; i < COUNT_OF(checks); i++) {
		uint64_t expected = trial_length(checks[i]) + meter.overhead;

		if (span_of(checks[i]) != expected << meter.shift)
			meter.exact = false;
	}
}
