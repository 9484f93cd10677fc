/*
 * Skid: how many user instructions run between an alarm's deadline and its
 * interrupt. The user code watches the alarm's own clock, and starts counting
 * when it sees the deadline pass. So no rate is assumed, and a figure is low by
 * at most one lap of the watching loop.
 */
#include "drivers/trial.h"
#include "lib/base/bytes.h"
#include "lib/bringup/alarm.h"
#include "lib/bringup/check.h"
#include "lib/bringup/user.h"

/* Bucket n > 0 holds the skids from 4^(n-1) up to 4^n - 1. */
#define BUCKET_BITS 2
#define BUCKETS 24

/* A period may be stretched to twice this, and still not time out. */
#define LONG_STRETCH 4

static uint64_t skid_of(struct context *context, uint64_t laps)
{
	uint64_t spin = user_address(user_spin);

	if (context->regs.pc < spin)
		return 0;
	return (laps - *user_argument(context, 0)) * TRIAL_LAP -
	       (context->regs.pc != spin);
}

static void note_histogram(const uint64_t *counts)
{
	check_note("skid in instructions:");
	if (counts[0])
		check_note(" 0=%lu", counts[0]);
	for (unsigned int n = 1; n < BUCKETS; n++) {
		uint64_t least = UINT64_C(1) << BUCKET_BITS * (n - 1);

		if (counts[n])
			check_note(" %lu-%lu=%lu", least,
				   (least << BUCKET_BITS) - 1, counts[n]);
	}
}

void check_skid(const void *subject)
{
	const struct alarm *alarm = subject;
	uint64_t laps = alarm_patience(alarm);
	uint64_t counts[BUCKETS] = { 0 };
	uint64_t missing_bits, stretch = 1;
	bool measured = false;

	if (!alarm_open_working(alarm))
		return;
	missing_bits = alarm->watch ? alarm->watch() : 0;
	for (unsigned int i = 0; i < pace.repeats; i++) {
		struct context context;
		unsigned int bucket = 0;

		user_start(&context, user_poll, laps);
		*user_argument(&context, 2) = laps;
		*user_argument(&context, 3) = missing_bits;
		alarm->cancel();
		alarm->enable(true);
		/* Deadlines should fall all over the loop. */
		*user_argument(&context, 1) = alarm->arm(
			(int64_t)(alarm->state->period * stretch + i));
		if (!user_expect(&context, context_run(&context),
				 TRAP_INTERRUPT))
			return;
		/* The deadline passed before the watch began, which shows nothing. */
		if (laps - *user_argument(&context, 2) <= 1) {
			stretch *= stretch <= LONG_STRETCH ? 2 : 1;
			continue;
		}
		measured = true;
		for (uint64_t skid = skid_of(&context, laps); skid;
		     skid >>= BUCKET_BITS)
			bucket++;
		counts[smaller(bucket, BUCKETS - 1)]++;
	}
	if (measured)
		note_histogram(counts);
	else
		check_skip("each deadline passed before user code ran");
}
