/*
 * A check sets something up, acts, and says what it saw. It passes unless it
 * calls check_fail() or check_skip(), and the first such call counts.
 *
 * It starts with every interrupt masked, and need not clean up. If it traps,
 * that is its failure.
 */
#ifndef CHECK_H
#define CHECK_H

#include <stdint.h>

#include "lib/base/report.h"

struct check {
	const char *name;
	void (*run)(const void *subject);
	const void *subject;
	const char *specification; /* the part that demands what is expected */
};

/*
 * This ISA's checks, in the order that they run. The last has no name. The host
 * reads the names from the firmware's file.
 */
extern const struct check check_table[];

/* These two return false, so that a helper can end with `return check_...`. */
REPORT_FORMAT(2) bool check_fail(const char *expected, const char *seen, ...);
REPORT_FORMAT(1) bool check_skip(const char *reason, ...);

/* Fails unless they are equal, and says whether they are. */
bool check_equal(const char *what, uint64_t expected, uint64_t seen);

/* Adds to a line of comment that follows the verdict. */
REPORT_FORMAT(1) void check_note(const char *format, ...);

/* Portable checks. Their subject is a `struct fault_case`: */
void check_fault(const void *subject);
void check_resume(const void *subject);
void check_fix_up(const void *subject);

/* A `struct register_bank`: */
void check_register_bank(const void *subject);

/* A `struct alarm`: */
void check_monotonic(const void *subject);
void check_fires(const void *subject);
void check_once(const void *subject);
void check_never_early(const void *subject);
void check_cancel(const void *subject);
void check_mask(const void *subject);
void check_withdraw(const void *subject);
void check_past(const void *subject);
void check_far(const void *subject);
void check_prompt(const void *subject);
void check_wakes(const void *subject);
void check_skid(const void *subject);
void check_chains(const void *subject);

/* None: */
void check_cpu_start(const void *subject);
void check_user_entry(const void *subject);
void check_supervisor_read(const void *subject);
void check_general_registers(const void *subject);
void check_own_timer(const void *subject);
void check_restart(const void *subject);
void check_common_clock(const void *subject);

/*
 * Maps another page at USER_MOVING, and calls `fence`. After that the partner, or
 * this CPU, must see the new page. Returns whether it does.
 */
bool check_fence(const char *name, bool other, void (*fence)(void *),
		 void *argument);

/* A timer's rows of the table. The last four arguments are specifications. */
/* clang-format off */
#define CHECK_TIMER(name, alarm, clock, setting, masking, waiting)           \
	{ "timer/" name "/monotonic", check_monotonic, alarm, clock },       \
	{ "timer/" name "/fires", check_fires, alarm, setting },             \
	{ "timer/" name "/once", check_once, alarm, setting },               \
	{ "timer/" name "/never-early", check_never_early, alarm, setting }, \
	{ "timer/" name "/cancel", check_cancel, alarm, setting },           \
	{ "timer/" name "/mask", check_mask, alarm, masking },               \
	{ "timer/" name "/withdraw", check_withdraw, alarm, setting },       \
	{ "timer/" name "/past", check_past, alarm, setting },           \
	{ "timer/" name "/far", check_far, alarm, setting },                 \
	{ "timer/" name "/prompt", check_prompt, alarm, setting },           \
	{ "timer/" name "/wakes", check_wakes, alarm, waiting }
/* clang-format on */

/* One instruction that must fault, given `operand` as its address. */
struct fault_case {
	const uint8_t *code; /* see FAULT_OFFSET in user.h */
	uint64_t operand;
	uint64_t cause;
	bool names_operand; /* the hardware reports that address */
	bool jumps; /* the instruction completes, and fetching the next faults */
};

/* Registers that stay in place while the supervisor runs. */
struct register_bank {
	/*
	 * User code that moves them from and to the address in argument 0.
	 * `store` leaves the number of bytes in argument 1.
	 */
	const uint8_t *load, *store;
	const char *absent; /* the reason to give if `load` faults */
};

#endif
