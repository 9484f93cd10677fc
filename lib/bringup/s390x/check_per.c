/*
 * Program-event recording. An event is a program interruption after the
 * instruction has completed, and it must change nothing that the program sees.
 */
#include "arch/s390x/lowcore.h"
#include "lib/bringup/s390x/checks.h"
#include "lib/bringup/s390x/hardware.h"
#include "lib/bringup/user.h"

#define PSW_CC(mask) ((mask) >> 44 & 3)
#define CC_HIGH 2

#define PROGRAM_PER_EVENT 0x80
#define LOWCORE_PER_CODE 0x96 /* its first bits are those of the event masks */
#define LOWCORE_PER_ADDRESS 0x98

extern const uint8_t user_straight[], user_straight_store[],
	user_straight_other_store[], user_straight_end[];
extern const uint8_t user_compare[], user_branch[], user_branch_passed[],
	user_branch_target[];

static void watch(struct context *context, const uint8_t *label,
		  uint64_t argument, struct hardware_per per)
{
	user_start(context, label, argument);
	context->status |= PSW_PER;
	hardware_set_per(&per);
}

/* The storage area is the code from `first` up to, but without, `end`. */
static struct hardware_per fetches(const uint8_t *first, const uint8_t *end)
{
	return (struct hardware_per){ PER_FETCH, user_address(first),
				      user_address(end) - 1 };
}

/* Runs on, and expects that event for the instruction `at`. */
static bool reports(struct context *context, uint64_t event, const uint8_t *at,
		    const uint8_t *next)
{
	int trap = context_run(context);
	const uint8_t *code = hardware_lowcore(LOWCORE_PER_CODE);
	const uint64_t *address = hardware_lowcore(LOWCORE_PER_ADDRESS);

	/* An event as late as the closing SVC interrupts the supervisor. */
	if (trap == TRAP_SYSCALL || !(context->status & PSW_PROBLEM))
		return check_fail("a PER interruption after the instruction",
				  "none before the program's end");
	return user_expect(context, trap, TRAP_FAULT) &&
	       check_equal("interruption code", PROGRAM_PER_EVENT,
			   context->cause & 0xffff) &&
	       check_equal("PER code", event >> 24, *code) &&
	       check_equal("PER address", user_address(at), *address) &&
	       check_equal("next instruction", user_address(next),
			   context->regs.pc);
}

static bool reports_no_more(struct context *context)
{
	return user_expect(context, context_run(context), TRAP_SYSCALL);
}

void check_per_fetch(const void *subject)
{
	struct context context;

	(void)subject;
	watch(&context, user_straight, USER_DATA,
	      fetches(user_straight, user_straight_other_store));
	if (reports(&context, PER_FETCH, user_straight, user_straight_store) &&
	    check_equal("result", 1, *user_argument(&context, 1)) &&
	    reports(&context, PER_FETCH, user_straight_store,
		    user_straight_other_store))
		reports_no_more(&context);
}

void check_per_store(const void *subject)
{
	uint64_t *data = user_memory(USER_DATA);
	struct context context;

	(void)subject;
	*data = 0;
	watch(&context, user_straight, USER_DATA,
	      (struct hardware_per){ PER_STORE, USER_DATA,
				     USER_DATA + sizeof(*data) - 1 });
	if (reports(&context, PER_STORE, user_straight_store,
		    user_straight_other_store) &&
	    check_equal("stored value", 1, *data))
		reports_no_more(&context);
}

/* Only a branch that is taken is an event. */
void check_per_branch(const void *subject)
{
	const struct hardware_per branches = { PER_BRANCH, 0, UINT64_MAX };
	struct context context;

	(void)subject;
	watch(&context, user_compare, 0, branches);
	if (!reports_no_more(&context))
		return;
	watch(&context, user_compare, 1, branches);
	reports(&context, PER_BRANCH, user_branch, user_branch_target);
}

/* What a stepper needs: a branch whose fetch is an event is still taken. */
void check_per_stepped_branch(const void *subject)
{
	struct context context;

	(void)subject;
	watch(&context, user_compare, 1,
	      fetches(user_branch, user_branch_passed));
	reports(&context, PER_FETCH, user_branch, user_branch_target);
}

void check_per_condition_code(const void *subject)
{
	struct context context;

	(void)subject;
	watch(&context, user_compare, 1, fetches(user_compare, user_branch));
	if (reports(&context, PER_FETCH, user_compare, user_branch))
		check_equal("condition code", CC_HIGH, PSW_CC(context.status));
}
