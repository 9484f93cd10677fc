/* Each rule of Linux's s390x walkers. _start calls G, G calls P, P calls F. */
#include "fake_task.h"

#define PC 0x10400
#define STALE 0x10410
#define IN_P 0x10300
#define IN_G 0x10200
#define IN_START 0x10100
#define IN_R14 0x10500

#define VDSO 0x28000
#define VDSO_END 0x29000
#define LIMIT 0x40000000000

#define SP_F (FAKE_STACK + 0x100)
#define SP_P (FAKE_STACK + 0x300)
#define SP_G (FAKE_STACK + 0x500)
#define SP_START (FAKE_STACK + 0x700)

#define EXPECT_2023(...) \
	FAKE_EXPECT(fwalk_linux_2023, FWALK_STOP_UNSTATED, __VA_ARGS__)
#define EXPECT_2024(...) \
	FAKE_EXPECT(fwalk_linux_2024, FWALK_STOP_UNSTATED, __VA_ARGS__)

static void frame(uint64_t sp, uint64_t backchain, uint64_t r14)
{
	fake_store(sp, backchain);
	fake_store(sp + 112, r14);
}

/* In the body of F, whose frame holds the r14 of a callee that has returned. */
static void enter_f(void)
{
	frame(SP_F, SP_P, STALE);
	frame(SP_P, SP_G, IN_P);
	frame(SP_G, SP_START, IN_G);
	frame(SP_START, 0, IN_START);
	fake.regs.pc = PC;
	fake.regs.reg[ISA_RA] = IN_R14;
	fake.regs.reg[ISA_SP] = SP_F;
	fake.target.address_limit = LIMIT;
	fake.target.vdso_low = VDSO;
	fake.target.vdso_high = VDSO_END;
}

static void only_2023_reads_the_first_frame(void **state)
{
	enter_f();
	EXPECT_2023(PC, STALE, IN_P, IN_G, IN_START);
	EXPECT_2024(PC, IN_P, IN_G, IN_START);
}

static void only_2023_refuses_a_guest(void **state)
{
	enter_f();
	fake.regs.flags = FWALK_REGS_GUEST;
	fake_check(fwalk_linux_2023, FWALK_STOP_UNSTATED, NULL, 0);
	EXPECT_2024(PC, IN_P, IN_G, IN_START);
}

static void both_refuse_a_31_bit_task(void **state)
{
	enter_f();
	fake.regs.flags = FWALK_REGS_31BIT;
	fake_check(fwalk_linux_2023, FWALK_STOP_UNSTATED, NULL, 0);
	fake_check(fwalk_linux_2024, FWALK_STOP_UNSTATED, NULL, 0);
}

static void in_2023_r14_replaces_an_odd_first_address(void **state)
{
	enter_f();
	frame(SP_F, SP_P, STALE + 1);
	EXPECT_2023(PC, IN_R14, IN_P, IN_G, IN_START);
	fake.regs.reg[ISA_RA] = IN_R14 + 1;
	EXPECT_2023(PC);
}

static void in_2023_a_later_odd_address_stops(void **state)
{
	enter_f();
	frame(SP_P, SP_G, IN_P + 1);
	EXPECT_2023(PC, STALE);
}

static void in_2023_zero_is_an_address(void **state)
{
	enter_f();
	frame(SP_F, SP_P, 0);
	frame(SP_G, SP_START, 0);
	EXPECT_2023(PC, 0, IN_P, 0, IN_START);
}

static void in_2024_r14_replaces_an_invalid_first_address(void **state)
{
	const uint64_t invalid[] = { IN_P + 1, 0, 4094, LIMIT };

	for (size_t i = 0; i < sizeof(invalid) / sizeof(*invalid); i++) {
		enter_f();
		frame(SP_P, SP_G, invalid[i]);
		EXPECT_2024(PC, IN_R14, IN_G, IN_START);
		fake.regs.reg[ISA_RA] = invalid[i];
		EXPECT_2024(PC);

		enter_f();
		frame(SP_G, SP_START, invalid[i]);
		EXPECT_2024(PC, IN_P);
	}
}

static void in_2024_addresses_at_the_limits_are_valid(void **state)
{
	enter_f();
	frame(SP_P, SP_G, 4096);
	frame(SP_G, SP_START, LIMIT - 2);
	EXPECT_2024(PC, 4096, LIMIT - 2, IN_START);
}

static void in_2024_an_unset_limit_excludes_nothing(void **state)
{
	enter_f();
	fake.target.address_limit = 0;
	EXPECT_2024(PC, IN_P, IN_G, IN_START);
}

static void lowcore_is_not_a_frame(void **state)
{
	enter_f();
	frame(0, SP_P, 0x10600);
	EXPECT_2023(PC, STALE, IN_P, IN_G, IN_START);
	EXPECT_2024(PC, IN_P, IN_G, IN_START);

	/* The read fails, so r14 is never considered. */
	frame(SP_F, 0, STALE);
	EXPECT_2024(PC);
}

static void misaligned_backchain_stops(void **state)
{
	enter_f();
	frame(SP_P, SP_G + 4, IN_P);
	frame(SP_G + 4, SP_START, IN_G);
	EXPECT_2023(PC, STALE, IN_P);
	EXPECT_2024(PC, IN_P);
}

static void failed_read_ends_the_walk_quietly(void **state)
{
	const uint64_t places[] = { FAKE_UNMAPPED, FAKE_SUPERVISOR,
				    FAKE_STACK_END - 112 };

	for (size_t i = 0; i < sizeof(places) / sizeof(*places); i++) {
		enter_f();
		frame(SP_P, places[i], IN_P);
		EXPECT_2023(PC, STALE, IN_P);
		EXPECT_2024(PC, IN_P);

		fake.regs.reg[ISA_SP] = places[i];
		EXPECT_2023(PC);
		EXPECT_2024(PC);
	}
}

static void links_may_leave_the_stack(void **state)
{
	enter_f();
	frame(SP_P, FAKE_HEAP, IN_P);
	frame(FAKE_HEAP, SP_START, 0x12340);
	EXPECT_2023(PC, STALE, IN_P, 0x12340, IN_START);
	EXPECT_2024(PC, IN_P, 0x12340, IN_START);
}

/* Makes the frame at `sp` a vDSO wrapper's. Its caller's frame is at +168. */
static void wrapper(uint64_t sp, uint64_t address, uint64_t next)
{
	fake_store(sp, 0);
	fake_store(sp + 160, address);
	frame(sp + 168, next, STALE);
}

static void in_2024_a_vdso_wrapper_is_crossed(void **state)
{
	enter_f();
	wrapper(SP_F, IN_P, SP_G);
	fake.regs.pc = VDSO;
	EXPECT_2024(VDSO, IN_P, IN_G, IN_START);
	EXPECT_2023(VDSO, STALE);

	fake.regs.pc = VDSO_END;
	EXPECT_2024(VDSO_END);
	fake.regs.pc = VDSO - 2;
	EXPECT_2024(VDSO - 2);
}

static void in_2024_a_wrapper_may_be_a_caller(void **state)
{
	enter_f();
	frame(SP_P, 0, VDSO + 8);
	wrapper(SP_P, IN_G, SP_START);
	EXPECT_2024(PC, VDSO + 8, IN_G, IN_START);

	/* The backchain beyond it is checked before its address is listed. */
	wrapper(SP_P, IN_G, SP_START + 4);
	EXPECT_2024(PC, VDSO + 8);
}

static void in_2024_a_vdso_frame_with_a_backchain_is_plain(void **state)
{
	enter_f();
	fake.regs.pc = VDSO;
	fake_store(SP_F + 160, STALE);
	EXPECT_2024(VDSO, IN_P, IN_G, IN_START);
}

static void only_a_full_chain_ends_a_cycle(void **state)
{
	enter_f();
	frame(SP_G, SP_P, IN_G);
	fake.capacity = 5;
	FAKE_EXPECT(fwalk_linux_2023, FWALK_STOP_FULL, PC, STALE, IN_P, IN_G,
		    IN_P);
	FAKE_EXPECT(fwalk_linux_2024, FWALK_STOP_FULL, PC, IN_P, IN_G, IN_P,
		    IN_G);
}

static void full_only_if_something_was_cut(void **state)
{
	enter_f();
	fake.capacity = 4;
	FAKE_EXPECT(fwalk_linux_2023, FWALK_STOP_FULL, PC, STALE, IN_P, IN_G);
	EXPECT_2024(PC, IN_P, IN_G, IN_START);
	fake.capacity = 1;
	FAKE_EXPECT(fwalk_linux_2023, FWALK_STOP_FULL, PC);
	FAKE_EXPECT(fwalk_linux_2024, FWALK_STOP_FULL, PC);
	fake.capacity = 0;
	fake_check(fwalk_linux_2023, FWALK_STOP_FULL, NULL, 0);
	fake_check(fwalk_linux_2024, FWALK_STOP_FULL, NULL, 0);
}

static void consumer_may_end_the_walk(void **state)
{
	const uint64_t chain[] = { PC, IN_P, IN_G, IN_START };

	enter_f();
	fake_check_consumer(chain, 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FAKE_TEST(only_2023_reads_the_first_frame),
		FAKE_TEST(only_2023_refuses_a_guest),
		FAKE_TEST(both_refuse_a_31_bit_task),
		FAKE_TEST(in_2023_r14_replaces_an_odd_first_address),
		FAKE_TEST(in_2023_a_later_odd_address_stops),
		FAKE_TEST(in_2023_zero_is_an_address),
		FAKE_TEST(in_2024_r14_replaces_an_invalid_first_address),
		FAKE_TEST(in_2024_addresses_at_the_limits_are_valid),
		FAKE_TEST(in_2024_an_unset_limit_excludes_nothing),
		FAKE_TEST(lowcore_is_not_a_frame),
		FAKE_TEST(misaligned_backchain_stops),
		FAKE_TEST(failed_read_ends_the_walk_quietly),
		FAKE_TEST(links_may_leave_the_stack),
		FAKE_TEST(in_2024_a_vdso_wrapper_is_crossed),
		FAKE_TEST(in_2024_a_wrapper_may_be_a_caller),
		FAKE_TEST(in_2024_a_vdso_frame_with_a_backchain_is_plain),
		FAKE_TEST(only_a_full_chain_ends_a_cycle),
		FAKE_TEST(full_only_if_something_was_cut),
		FAKE_TEST(consumer_may_end_the_walk),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
