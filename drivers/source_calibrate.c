/*
 * Finding the constants that put an interrupt after exactly the k-th instruction.
 *
 * riscv64's timer ticks every 100 ns, and an instruction takes 256. Two errors of
 * up to a tick each add up: the distance is rounded down to whole ticks, and the
 * moment of arming falls anywhere within a tick. That leaves a range of only
 * some 60 ns for `lead`, so we find both its ends, each with the worst rounding
 * and at every phase of the tick, and take the middle.
 */
#include "drivers/meter.h"
#include "drivers/source.h"
#include "drivers/trial.h"
#include "lib/base/bytes.h"

/* More instructions than any source takes to arm. */
#define LONG_DISTANCE 4096

#define TIMING_LAPS 100000

enum side {
	EARLY = -1,
	LATE = 1
};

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
	distance = source_run(source, &context, distance).distance;
	return (struct landing){ trial_progress(&context, laps), distance };
}

static bool lands_at(const struct source *source, uint64_t distance)
{
	struct landing landing = land(source, distance);

	return landing.counted == distance && landing.metered == distance;
}

/* After how many instructions ticks and instructions line up again. */
static uint64_t phases_of(const struct source *source)
{
	uint64_t instruction = source->counts << source->shift;

	/* A tick as fine as s390x's makes no difference. */
	if (instruction >= 16 * source->per)
		return 1;
	return source->per / common_divisor(source->per, instruction);
}

/* The distance that rounding to ticks shortens most (EARLY) or least (LATE). */
static uint64_t worst_distance(const struct source *source, enum side side)
{
	int64_t worst = INT64_MAX;
	uint64_t found = 1;

	for (uint64_t distance = phases_of(source); distance; distance--) {
		int64_t loss =
			(int64_t)(((distance << source->shift) + source->lead) *
				  source->counts % source->per) *
			side;

		if (loss < worst) {
			worst = loss;
			found = distance;
		}
	}
	return found;
}

/*
 * Idles until a moment of the given phase. Laps of two instructions reach every
 * phase, since their number is odd.
 */
static __attribute__((noinline)) void
await_phase(uint64_t origin, uint64_t phase, uint64_t phases)
{
	uint64_t ahead = phase + phases - meter_since(origin) % phases;

	trial_run(ahead * ((phases + 1) / TRIAL_LAP) % phases + 1);
}

static bool ever_misses(const struct source *source, enum side side)
{
	uint64_t distance = worst_distance(source, side);
	uint64_t phases = phases_of(source);
	uint64_t origin = cpu_meter();

	for (uint64_t phase = 0; phase < phases; phase++) {
		/* The last interrupt is pending until the next arming. */
		source->driver->disarm();
		await_phase(origin, phase, phases);
		if ((int64_t)(land(source, distance).counted - distance) *
			    side >
		    0)
			return true;
	}
	return false;
}

/* The least lead near `guess` that is at times LATE, or that is never EARLY. */
static uint64_t find_edge(struct source *source, uint64_t guess, enum side side)
{
	uint64_t reach = UINT64_C(2) << source->shift;
	uint64_t low = guess > reach ? guess - reach : 0;
	uint64_t high = guess + reach;

	while (low < high) {
		source->lead = low + (high - low) / 2;
		if (ever_misses(source, side) == (side == LATE))
			high = source->lead;
		else
			low = source->lead + 1;
	}
	return low;
}

/* Returns false if two ticks do not fit in an instruction. */
static bool time_instructions(struct source *source)
{
	uint64_t start = source->driver->read();

	trial_run(TIMING_LAPS);
	source->shift =
		trial_log2((source->driver->read() - start) * source->per /
			   source->counts / trial_length(TIMING_LAPS));
	return 2 * source->per <= source->counts << source->shift;
}

bool source_calibrate(struct source *source)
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
	on_time = find_edge(source, guess << source->shift, EARLY);
	late = find_edge(source, guess << source->shift, LATE);
	source->lead = (on_time + late - 1) / 2;
	return on_time < late && lands_at(source, 1) && lands_at(source, 2) &&
	       lands_at(source, TIMING_LAPS);
}
