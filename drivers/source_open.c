/* Proving a source by a trial interrupt, and calibrating it. */
#include "drivers/meter.h"
#include "drivers/source.h"
#include "drivers/trial.h"

#define NANOSECONDS UINT64_C(1000000000)

/* The trial interrupt is due after this many nanoseconds, or counts. */
#define PROOF_DISTANCE 100000
#define PROOF_LAPS 200000
/* In real time, a busy host can be very late in delivering it. */
#define PROOF_PATIENCE 1000

/* More instructions than any source takes to arm. */
#define LONG_DISTANCE 4096

/*
 * A timer's tick is out of phase with the instructions, so where an interrupt
 * lands depends on the distance and on the moment of arming. These many
 * distances cover the phases of a 100 ns tick.
 */
#define PHASES 25

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
	while (b) {
		uint64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

static int run_laps(uint64_t laps)
{
	struct context context;

	trial_start(&context, laps);
	return context_run(&context);
}

static const char *prove(const struct source *source)
{
	int rounds = meter.exact ? 1 : PROOF_PATIENCE;
	int trap = TRAP_SYSCALL;

	source->driver->disarm();
	source_arm(source, PROOF_DISTANCE);
	while (rounds-- && trap != TRAP_INTERRUPT)
		trap = run_laps(PROOF_LAPS);
	source->driver->disarm();
	if (trap != TRAP_INTERRUPT)
		return "its trial interrupt never came";
	if (run_laps(LONG_DISTANCE) != TRAP_SYSCALL)
		return "its interrupt cannot be turned off";
	return NULL;
}

/* Where an interrupt came: by the loop's own count, and by the meter. */
struct landing {
	uint64_t counted;
	uint64_t metered;
};

static struct landing land(const struct source *source, uint64_t distance)
{
	uint64_t laps = distance + LONG_DISTANCE;
	struct context context;

	trial_start(&context, laps);
	source_run(source, &context, &distance);
	return (struct landing){ trial_progress(&context, laps), distance };
}

static bool lands_at(const struct source *source, uint64_t distance)
{
	struct landing landing = land(source, distance);

	return landing.counted == distance && landing.metered == distance;
}

/* Whether some phase makes the interrupt late (sign 1) or early (sign -1). */
static bool ever_off(const struct source *source, int sign)
{
	for (uint64_t distance = 1; distance <= PHASES; distance++)
		if ((int64_t)(land(source, distance).counted - distance) *
			    sign >
		    0)
			return true;
	return false;
}

/* The least lead near `guess` that is at times late (1), or never early (-1). */
static uint64_t find_edge(struct source *source, uint64_t guess, int sign)
{
	uint64_t reach = UINT64_C(2) << source->shift;
	uint64_t low = guess > reach ? guess - reach : 0;
	uint64_t high = guess + reach;

	while (low < high) {
		source->lead = low + (high - low) / 2;
		if (ever_off(source, sign) == (sign > 0))
			high = source->lead;
		else
			low = source->lead + 1;
	}
	return low;
}

/* Returns false if the tick is so coarse that its phase would always matter. */
static bool time_instructions(struct source *source)
{
	uint64_t start = source->driver->read();

	run_laps(PROOF_LAPS);
	source->shift =
		trial_log2((source->driver->read() - start) * source->per /
			   source->counts / trial_length(PROOF_LAPS));
	return 2 * source->per <= source->counts << source->shift;
}

static bool calibrate(struct source *source)
{
	uint64_t guess, on_time, late;
	struct landing first;

	/*
	 * QEMU's counters wrap after one instruction per count, for cycles too,
	 * even though reading them gives nanoseconds.
	 */
	if (source_is_timer(source->driver) && !time_instructions(source))
		return false;
	first = land(source, LONG_DISTANCE);
	source->detour = first.metered - first.counted;
	guess = LONG_DISTANCE - first.counted;
	if (guess >= LONG_DISTANCE)
		return false;
	on_time = find_edge(source, guess << source->shift, -1);
	late = find_edge(source, guess << source->shift, 1);
	source->lead = (on_time + late - 1) / 2;
	for (uint64_t distance = 1; distance <= PHASES; distance++)
		if (!lands_at(source, distance))
			return false;
	return on_time < late && lands_at(source, PROOF_DISTANCE);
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
	if (meter.exact && calibrate(&exact))
		*source = exact;
	driver->disarm();
	return NULL;
}
