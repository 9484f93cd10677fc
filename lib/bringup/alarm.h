/*
 * An alarm is an interrupt source as its specification has it, without the
 * workarounds of drivers/, which would hide what the checks look for.
 *
 * Every wait is a number of laps of a user-mode loop, since the clocks are
 * under test too.
 */
#ifndef ALARM_H
#define ALARM_H

#include <stdbool.h>
#include <stdint.h>

/* The lengths of the checks' waits, and their repetitions. */
extern struct pace {
	/*
	 * The clocks keep step with the instructions. They do not on an emulator
	 * that runs in real time, whose host may stall it, or its timers, at will.
	 */
	bool steady;
	uint64_t period; /* laps until a deadline that is near, but safely ahead */
	uint64_t patience; /* laps after which an interrupt counts as lost */
	unsigned int repeats;
} pace;

/* A stall can spoil an attempt. It is then made again, with a longer delay. */
#define ALARM_ATTEMPTS 8
#define ALARM_BACK_OFF 4

/* What is known of an alarm on this CPU. */
struct alarm_state {
	uint64_t period; /* counts that take pace.period, or 0 if it stands still */
	uint64_t laps; /* what they really take, if its ticks are coarse */
	uint64_t first_reading;
	enum {
		ALARM_UNTRIED,
		ALARM_WORKS,
		ALARM_BROKEN
	} trial;
};

struct alarm {
	const char *name;
	const char *needs; /* the check that fails if it never interrupts */
	uint64_t cause; /* as machine_interrupt_cause() gives it */
	uint64_t resolution; /* by how much its clock may seem to lag */
	bool counts_events; /* about one an instruction, so it needs no calibration */
	struct alarm_state *state;

	/* Gets it ready, or returns why this machine lacks it. */
	const char *(*open)(const struct alarm *alarm);
	uint64_t (*read)(void);
	/* Optional: a register of its own that counts too, made to count up. */
	uint64_t (*read_own)(void);
	/* Returns what read() will give at the deadline. */
	uint64_t (*arm)(int64_t counts);
	void (*cancel)(void);
	void (*enable)(bool enabled);
	/* Waits, with it masked, until its expiry has surely been noticed. */
	void (*await)(const struct alarm *alarm);
	/* Optional: makes user_poll read its clock. Returns the bits that lacks. */
	uint64_t (*watch)(void);
};

/* This ISA's alarms, timers first. NULL ends the list. */
extern const struct alarm *const alarm_table[];

/* Sets the pace. `patience` is 0 for the default. Changes the address space. */
void alarm_set_pace(bool quick, uint64_t patience);

/* Forgets the last CPU's alarms, and measures this one's. */
void alarm_calibrate(void);

/* Whether its clock has moved since that began. */
bool alarm_has_ticked(const struct alarm *alarm);

/* Opens it, or skips the check. */
bool alarm_open(const struct alarm *alarm);

/* The same, if it has also been seen to interrupt. */
bool alarm_open_working(const struct alarm *alarm);

/* Opens it, and says whether it interrupts. The verdict does not change. */
bool alarm_works(const struct alarm *alarm);

/* Arms it, and records whether it interrupts. Leaves that interrupt pending. */
bool alarm_try(const struct alarm *alarm);

/* Unmasks it and arms it for a period. Returns the deadline. */
uint64_t alarm_start(const struct alarm *alarm);

/* Whether it interrupts within `laps`, plus whatever an emulator's host adds. */
bool alarm_comes(const struct alarm *alarm, uint64_t laps);

/* The same, waiting until the interrupt counts as lost. */
bool alarm_arrives(const struct alarm *alarm);

/* The same, and the check fails if none comes. */
bool alarm_wait(const struct alarm *alarm);

/* The laps after which its interrupt counts as lost. */
uint64_t alarm_patience(const struct alarm *alarm);

/* Whether its clock has reached the deadline. */
bool alarm_is_due(const struct alarm *alarm, uint64_t deadline);

/* Runs until well after the deadline. Returns false if an interrupt comes. */
bool alarm_is_silent(const struct alarm *alarm, uint64_t deadline);

/* Cancels and masks it, and takes any interrupt that it has left behind. */
void alarm_quiet(const struct alarm *alarm);

#endif
