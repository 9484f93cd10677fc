/*
 * The shadow stack, fed by hand. Functions start at each multiple of 0x100, and
 * every instruction is 4 bytes long. The one at 0x900 is marked as a switch.
 */
#include "support.h"

#include "lib/truth/shadow.h"
#include "registers.h"

static const struct branch call = { .kind = BRANCH_CALL,
				    .length = 4,
				    .direct = true };
static const struct branch millicall = {
	.kind = BRANCH_CALL, .length = 4, .direct = true, .millicode = true
};
static const struct branch jump = { .kind = BRANCH_JUMP, .length = 4 };
static const struct branch ret = { .kind = BRANCH_RETURN, .length = 4 };
static const struct branch direct = { .kind = BRANCH_DIRECT, .length = 4 };
static const struct branch other = { .kind = BRANCH_NONE, .length = 4 };

#define CAPACITY 120

static struct landmarks landmarks;
static struct shadow shadow;
static struct fwalk_regs regs;
static const struct view view = { .regs = &regs };

static const char *follow(const struct branch *branch, uint64_t from,
			  uint64_t pc, uint64_t sp)
{
	regs.pc = pc;
	regs.reg[CPU_SP] = sp;
	return shadow_follow(&shadow, branch, from, &regs);
}

#define FOLLOW(branch, from, pc, sp) \
	assert_null(follow(&(branch), from, pc, sp))
#define LOSES(branch, from, pc, sp) \
	assert_non_null(follow(&(branch), from, pc, sp))

static void assert_truth(const uint64_t *entry, size_t count)
{
	struct truth_chain truth = shadow_truth(&shadow, entry[0]);

	assert_int_equal(truth.count, count);
	assert_memory_equal(truth.entry, entry, count * sizeof(*entry));
}

/* 0x100 calls 0x200 with an sp of 1000, which calls 0x300 with 900. */
static int two_calls(void **state)
{
	static struct landmarks_range switches[] = { { 0x900, 0x940 } };

	support_reset(state);
	landmarks_init(&landmarks, 0x100, 0x1000);
	for (uint64_t address = 0x100; address < 0x1000; address += 0x100)
		landmarks_add_function(&landmarks, address);
	landmarks.switches = switches;
	landmarks.switch_count = 1;
	regs.reg[CPU_SP] = 1100;
	shadow_init(&shadow, &view, &landmarks, CAPACITY);
	assert_truth(LIST(0x100));
	FOLLOW(call, 0x110, 0x200, 1000);
	FOLLOW(call, 0x210, 0x300, 900);
	return 0;
}

static void a_return_is_known_by_its_effect(void **state)
{
	assert_truth(LIST(0x300, 0x214, 0x114));
	FOLLOW(ret, 0x310, 0x380, 900); /* a jump table */
	FOLLOW(ret, 0x380, 0x400, 900); /* a tail call */
	assert_truth(LIST(0x400, 0x214, 0x114));
	FOLLOW(jump, 0x410, 0x214, 900);
	assert_truth(LIST(0x214, 0x114));
}

static void a_jump_to_the_return_address_needs_the_sp(void **state)
{
	FOLLOW(call, 0x310, 0x300, 800);
	FOLLOW(jump, 0x308, 0x314, 700);
	FOLLOW(direct, 0x320, 0x314, 800);
	assert_truth(LIST(0x314, 0x314, 0x214, 0x114));
}

static void millicode_moves_sp(void **state)
{
	FOLLOW(millicall, 0x300, 0x500, 900);
	assert_truth(LIST(0x500, 0x304, 0x214, 0x114));
	FOLLOW(jump, 0x520, 0x304, 852);
	assert_truth(LIST(0x304, 0x214, 0x114));
}

static void calling_the_next_instruction(void **state)
{
	FOLLOW(call, 0x310, 0x314, 800);
	assert_truth(LIST(0x314, 0x214, 0x114));
	FOLLOW(call, 0x3fc, 0x400, 800); /* but here a function starts */
	assert_truth(LIST(0x400, 0x400, 0x214, 0x114));
}

static void a_local_subroutine_is_a_call(void **state)
{
	FOLLOW(call, 0x310, 0x380, 800);
	assert_truth(LIST(0x380, 0x314, 0x214, 0x114));
	FOLLOW(ret, 0x384, 0x314, 800);
	assert_truth(LIST(0x314, 0x214, 0x114));
}

static void one_that_never_returns_is_dropped(void **state)
{
	FOLLOW(call, 0x310, 0x380, 900);
	FOLLOW(jump, 0x384, 0x214, 900);
	assert_truth(LIST(0x214, 0x114));
}

static void longjmp_keeps_the_older_calls(void **state)
{
	FOLLOW(call, 0x310, 0x900, 800);
	FOLLOW(other, 0x900, 0x904, 900);
	FOLLOW(ret, 0x904, 0x208, 900);
	assert_truth(LIST(0x208, 0x114));
	assert_true(shadow_has_truth(&shadow, 0x208));
}

static void a_nonlocal_goto_needs_no_mark(void **state)
{
	FOLLOW(jump, 0x310, 0x150, 1000);
	assert_truth(LIST(0x150));
}

static void a_callee_may_pop_its_arguments(void **state)
{
	FOLLOW(ret, 0x310, 0x214, 916);
	assert_truth(LIST(0x214, 0x114));
}

static void an_unknown_branch_cannot_be_followed(void **state)
{
	assert_ptr_equal(follow(&other, 0x310, 0x214, 900), shadow_undecoded);
}

/* At `from`, calls the marked function, which loads `to_sp` and goes to `to`. */
static const char *swap(uint64_t from, uint64_t sp, uint64_t to, uint64_t to_sp)
{
	FOLLOW(call, from, 0x900, sp);
	assert_false(shadow_has_truth(&shadow, 0x900));
	FOLLOW(other, 0x900, 0x904, to_sp);
	return follow(&ret, 0x904, to, to_sp);
}

#define SWAP(from, sp, to, to_sp) assert_null(swap(from, sp, to, to_sp))

static void each_coroutine_has_its_own_truth(void **state)
{
	/* One stack is far away. The other is an array in 0x200's frame. */
	SWAP(0x310, 800, 0x600, 5000);
	assert_truth(LIST(0x600));
	FOLLOW(call, 0x610, 0x700, 4900);
	SWAP(0x710, 4800, 0x600, 990);
	assert_truth(LIST(0x600));
	SWAP(0x620, 950, 0x314, 800);
	assert_truth(LIST(0x314, 0x214, 0x114));
	assert_int_equal(shadow.census.tally[census_hash(0x614)], 0);
	SWAP(0x320, 800, 0x714, 4800);
	assert_truth(LIST(0x714, 0x614));
	assert_int_equal(shadow.census.tally[census_hash(0x614)], 1);
	assert_int_equal(shadow_frame(&shadow, 1).sp, 5000);
	SWAP(0x720, 4800, 0x624, 950);
	assert_truth(LIST(0x624));
}

static void longjmp_reaches_into_a_parked_stack(void **state)
{
	SWAP(0x310, 800, 0x600, 5000);
	SWAP(0x610, 4900, 0x208, 960); /* alloca has moved sp since setjmp */
	assert_truth(LIST(0x208, 0x114));
}

static void a_reused_stack_takes_no_more_room(void **state)
{
	for (int i = 0; i < 10 * CAPACITY; i++) {
		SWAP(0x310, 800, 0x600, 5000);
		SWAP(0x610, 4900, 0x314, 800);
	}
	assert_truth(LIST(0x314, 0x214, 0x114));
}

static void too_many_coroutines_lose_track(void **state)
{
	const char *lost = NULL;
	uint64_t sp = 800;

	for (uint64_t next = 5000; !lost && shadow.top - shadow.parked > 2;
	     sp = next - 100, next += 1000)
		lost = swap(0x310, sp, 0x300, next);
	if (!lost)
		lost = follow(&call, 0x310, 0x900, sp);
	assert_ptr_equal(lost, shadow_full);
}

static void a_switch_to_a_dead_frame_loses_track(void **state)
{
	FOLLOW(call, 0x310, 0x400, 800);
	FOLLOW(ret, 0x410, 0x314, 800);
	FOLLOW(ret, 0x320, 0x214, 900);
	assert_non_null(swap(0x220, 900, 0x314, 800));
}

static void marked_code_may_call_before_it_switches(void **state)
{
	const struct branch push = { .length = 4, .adjusts_sp = true };

	FOLLOW(call, 0x310, 0x900, 800);
	FOLLOW(push, 0x900, 0x904, 700);
	FOLLOW(call, 0x904, 0x500, 700);
	assert_true(shadow_has_truth(&shadow, 0x500));
	assert_truth(LIST(0x500, 0x908, 0x314, 0x214, 0x114));
	FOLLOW(ret, 0x510, 0x908, 700);

	/* A call after the switch is the new stack's first. */
	FOLLOW(other, 0x908, 0x90c, 600);
	FOLLOW(call, 0x90c, 0x600, 600);
	assert_truth(LIST(0x600, 0x910));
}

static void a_switch_may_be_inline(void **state)
{
	FOLLOW(call, 0x310, 0x900, 800);
	FOLLOW(other, 0x938, 0x93c, 5000);
	FOLLOW(ret, 0x93c, 0x600, 5000);
	FOLLOW(call, 0x610, 0x900, 4900);
	FOLLOW(other, 0x938, 0x93c, 800);
	FOLLOW(other, 0x93c, 0x940, 800); /* it falls out of the range */
	assert_truth(LIST(0x940, 0x314, 0x214, 0x114));
}

#define TRAMPOLINE 0x8000

static void enter_handler(uint64_t pc, uint64_t frame)
{
	struct signal_event event = { .pc = pc,
				      .frame = frame,
				      .trampoline = TRAMPOLINE };

	assert_null(shadow_enter_handler(&shadow, &event));
}

static void a_handler_continues_the_chain(void **state)
{
	enter_handler(0x300, 5000);
	enter_handler(0x600, 4000);
	assert_truth(LIST(0x700, TRAMPOLINE, 0x600, TRAMPOLINE, 0x300, 0x214,
			  0x114));
	assert_true(shadow_frame(&shadow, 1).signal);
	FOLLOW(ret, 0x700, TRAMPOLINE, 4000);
	assert_truth(LIST(TRAMPOLINE, 0x600, TRAMPOLINE, 0x300, 0x214, 0x114));
	assert_null(shadow_leave_handler(&shadow, 0x600, 5000, 0));
	SWAP(0x610, 4900, 0x208, 900); /* siglongjmp */
	assert_truth(LIST(0x208, 0x114));
	assert_non_null(shadow_leave_handler(&shadow, 0x300, 900, 0));
}

static void a_handler_may_return_elsewhere(void **state)
{
	/* To another coroutine, back again, and then out of the function. */
	enter_handler(0x300, 700);
	assert_null(shadow_leave_handler(&shadow, 0x600, 5000, 0));
	assert_truth(LIST(0x600));
	enter_handler(0x600, 4800);
	assert_null(shadow_leave_handler(&shadow, 0x300, 900, 0));
	assert_truth(LIST(0x300, 0x214, 0x114));
	enter_handler(0x300, 700);
	assert_null(shadow_leave_handler(&shadow, 0x214, 900, 0));
	assert_truth(LIST(0x214, 0x114));
}

static void a_handler_that_interrupts_a_switch_has_no_truth(void **state)
{
	FOLLOW(call, 0x310, 0x900, 800);
	FOLLOW(other, 0x900, 0x904, 900);
	enter_handler(0x904, 500);
	assert_false(shadow_has_truth(&shadow, 0x600));
	assert_null(shadow_leave_handler(&shadow, 0x904, 900, 0));
	FOLLOW(ret, 0x904, 0x208, 900);
	assert_true(shadow_has_truth(&shadow, 0x208));
	assert_truth(LIST(0x208, 0x114));
}

static void a_return_may_skip_frames(void **state)
{
	FOLLOW(ret, 0x310, 0x114, 1000);
	assert_truth(LIST(0x114));
}

static void lost_track_is_picked_up_at_a_live_return(void **state)
{
	FOLLOW(call, 0x310, 0x400, 800);
	FOLLOW(call, 0x410, 0x500, 700);
	FOLLOW(ret, 0x510, 0x414, 700);
	FOLLOW(ret, 0x420, 0x314, 800);
	LOSES(ret, 0x320, 0x414, 700);
	assert_false(shadow_has_truth(&shadow, 0x414));
	FOLLOW(call, 0x418, 0x600, 700);
	assert_false(shadow_has_truth(&shadow, 0x600));
	FOLLOW(ret, 0x610, 0x41c, 700);
	FOLLOW(ret, 0x420, 0x214, 900);
	assert_true(shadow_has_truth(&shadow, 0x214));
	assert_truth(LIST(0x214, 0x114));
}

static void too_many_calls_lose_track(void **state)
{
	for (int depth = 2; depth < CAPACITY - 1; depth++)
		FOLLOW(call, 0x310, 0x300, 800);
	assert_int_equal(shadow_truth(&shadow, 0x300).count, CAPACITY);
	assert_ptr_equal(follow(&call, 0x310, 0x300, 800), shadow_full);
}

#define SHADOW_TEST(name) cmocka_unit_test_setup(name, two_calls)

int main(void)
{
	const struct CMUnitTest tests[] = {
		SHADOW_TEST(a_return_is_known_by_its_effect),
		SHADOW_TEST(a_jump_to_the_return_address_needs_the_sp),
		SHADOW_TEST(millicode_moves_sp),
		SHADOW_TEST(calling_the_next_instruction),
		SHADOW_TEST(a_local_subroutine_is_a_call),
		SHADOW_TEST(one_that_never_returns_is_dropped),
		SHADOW_TEST(longjmp_keeps_the_older_calls),
		SHADOW_TEST(a_nonlocal_goto_needs_no_mark),
		SHADOW_TEST(each_coroutine_has_its_own_truth),
		SHADOW_TEST(longjmp_reaches_into_a_parked_stack),
		SHADOW_TEST(a_reused_stack_takes_no_more_room),
		SHADOW_TEST(too_many_coroutines_lose_track),
		SHADOW_TEST(a_switch_to_a_dead_frame_loses_track),
		SHADOW_TEST(marked_code_may_call_before_it_switches),
		SHADOW_TEST(a_switch_may_be_inline),
		SHADOW_TEST(a_handler_continues_the_chain),
		SHADOW_TEST(a_handler_may_return_elsewhere),
		SHADOW_TEST(a_handler_that_interrupts_a_switch_has_no_truth),
		SHADOW_TEST(a_callee_may_pop_its_arguments),
		SHADOW_TEST(an_unknown_branch_cannot_be_followed),
		SHADOW_TEST(a_return_may_skip_frames),
		SHADOW_TEST(lost_track_is_picked_up_at_a_live_return),
		SHADOW_TEST(too_many_calls_lose_track),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
