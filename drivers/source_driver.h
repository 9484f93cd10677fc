/* What a device must provide to be an interrupt source. */
#ifndef SOURCE_DRIVER_H
#define SOURCE_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

struct source_driver {
	const char *name;
	const char *event; /* "instructions", "cycles" or "timer" */
	/* This ISA has no better source for the event "instructions". */
	bool stands_in;
	/* Arming it again does not withdraw an interrupt that was taken. */
	bool needs_disarm;

	/*
	 * Sets the device up. Returns NULL, or why it cannot be used. A timer
	 * stores its frequency in `hz`.
	 */
	const char *(*open)(uint64_t *hz);
	/* A count that runs freely at the same rate as the device's. */
	uint64_t (*read)(void);
	/*
	 * Asks for an interrupt after `counts`. It must take the same number of
	 * instructions every time, since calibration subtracts that constant.
	 */
	void (*arm)(uint64_t counts);
	/* Leaves no interrupt pending, and none to come. */
	void (*disarm)(void);
	/*
	 * Optional: sets a second timer to interrupt once, after `counts`. It
	 * runs on through arm() and disarm().
	 */
	void (*set_alarm)(uint64_t counts);
};

/* This ISA's sources, the fastest timer first. NULL ends the list. */
extern const struct source_driver *const source_drivers[];

#endif
