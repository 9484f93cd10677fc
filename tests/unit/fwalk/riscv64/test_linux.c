/* Each rule of Linux's riscv64 walkers. _start calls G, G calls P, P calls F. */
#include "fake_task.h"

#define PC 0x10400
#define IN_F 0x10410
#define IN_P 0x10300
#define IN_G 0x10200
#define IN_START 0x10100

#define FP_F (FAKE_STACK + 0x100)
#define FP_P (FAKE_STACK + 0x140)
#define FP_G (FAKE_STACK + 0x180)

#define EXPECT_2019(...) \
	FAKE_EXPECT(fwalk_linux_2019, FWALK_STOP_UNSTATED, __VA_ARGS__)
#define EXPECT_2024(...) \
	FAKE_EXPECT(fwalk_linux_2024, FWALK_STOP_UNSTATED, __VA_ARGS__)
#define EXPECT_BOTH(stop, ...)                                    \
	do {                                                      \
		FAKE_EXPECT(fwalk_linux_2019, stop, __VA_ARGS__); \
		FAKE_EXPECT(fwalk_linux_2024, stop, __VA_ARGS__); \
	} while (0)

static void record(uint64_t fp, uint64_t next, uint64_t address)
{
	fake_store(fp - 16, next);
	fake_store(fp - 8, address);
}

/* F has made its record, and no call yet: the one place where Linux is right. */
static void enter_f(void)
{
	record(FP_F, FP_P, IN_P);
	record(FP_P, FP_G, IN_G);
	record(FP_G, 0, IN_START);
	fake.regs.pc = PC;
	fake.regs.reg[ISA_RA] = IN_P;
	fake.regs.reg[ISA_SP] = FP_F - 32;
	fake.regs.reg[ISA_FP] = FP_F;
}

static void whole_chain_is_not_claimed(void **state)
{
	enter_f();
	EXPECT_BOTH(FWALK_STOP_UNSTATED, PC, IN_P, IN_G, IN_START);
}

static void only_2019_refuses_a_guest(void **state)
{
	enter_f();
	fake.regs.flags = FWALK_REGS_GUEST;
	fake_check(fwalk_linux_2019, FWALK_STOP_UNSTATED, NULL, 0);
	EXPECT_2024(PC, IN_P, IN_G, IN_START);
}

static void register_outranks_the_record(void **state)
{
	enter_f();
	fake.regs.reg[ISA_RA] = IN_F;
	EXPECT_BOTH(FWALK_STOP_UNSTATED, PC, IN_F, IN_G, IN_START);
}

static void record_stands_in_for_a_zero_register(void **state)
{
	enter_f();
	fake.regs.reg[ISA_RA] = 0;
	EXPECT_BOTH(FWALK_STOP_UNSTATED, PC, IN_P, IN_G, IN_START);
}

static void unreadable_first_record_loses_the_register_too(void **state)
{
	const uint64_t places[] = { 0, FAKE_UNMAPPED, FAKE_SUPERVISOR,
				    FAKE_STACK + 8, FAKE_STACK_END + 8 };

	enter_f();
	for (size_t i = 0; i < sizeof(places) / sizeof(*places); i++) {
		fake.regs.reg[ISA_FP] = places[i];
		EXPECT_BOTH(FWALK_STOP_UNSTATED, PC);
	}
}

static void unreadable_link_ends_the_walk_quietly(void **state)
{
	enter_f();
	record(FP_P, FAKE_UNMAPPED, IN_G);
	EXPECT_BOTH(FWALK_STOP_UNSTATED, PC, IN_P, IN_G);
}

static void first_record_may_be_misaligned(void **state)
{
	enter_f();
	fake.regs.reg[ISA_FP] = FAKE_STACK + 0x41;
	record(FAKE_STACK + 0x41, FP_P, IN_P);
	EXPECT_BOTH(FWALK_STOP_UNSTATED, PC, IN_P, IN_G, IN_START);
}

static void links_need_4_bytes_in_2019_and_8_in_2024(void **state)
{
	enter_f();
	record(FP_F, FP_P + 8, IN_P);
	record(FP_P + 8, FP_G, IN_G);
	EXPECT_BOTH(FWALK_STOP_UNSTATED, PC, IN_P, IN_G, IN_START);

	record(FP_F, FP_P + 4, IN_P);
	record(FP_P + 4, FP_G, IN_G);
	EXPECT_2019(PC, IN_P, IN_G, IN_START);
	EXPECT_2024(PC, IN_P);

	record(FP_F, FP_P + 2, IN_P);
	record(FP_P + 2, FP_G, IN_G);
	EXPECT_BOTH(FWALK_STOP_UNSTATED, PC, IN_P);
}

static void zero_address_is_listed_in_2019_and_stops_2024(void **state)
{
	enter_f();
	record(FP_P, FP_G, 0);
	EXPECT_2019(PC, IN_P, 0, IN_START);
	EXPECT_2024(PC, IN_P);

	record(FP_F, FP_G, 0);
	fake.regs.reg[ISA_RA] = 0;
	EXPECT_2019(PC, 0, IN_START);
	EXPECT_2024(PC);
}

static void links_may_leave_the_stack(void **state)
{
	enter_f();
	record(FP_F, FAKE_HEAP, IN_P);
	record(FAKE_HEAP, FP_G, 0x1235);
	EXPECT_BOTH(FWALK_STOP_UNSTATED, PC, IN_P, 0x1235, IN_START);

	fake.target.memory.read = NULL;
	EXPECT_BOTH(FWALK_STOP_UNSTATED, PC, IN_P);
}

static void only_a_full_chain_ends_a_cycle(void **state)
{
	enter_f();
	record(FP_P, FP_F, IN_G);
	fake.capacity = 6;
	EXPECT_BOTH(FWALK_STOP_FULL, PC, IN_P, IN_G, IN_P, IN_G, IN_P);
}

static void full_only_if_something_was_cut(void **state)
{
	enter_f();
	fake.capacity = 4;
	EXPECT_BOTH(FWALK_STOP_UNSTATED, PC, IN_P, IN_G, IN_START);
	fake.capacity = 3;
	EXPECT_BOTH(FWALK_STOP_FULL, PC, IN_P, IN_G);
	fake.capacity = 1;
	EXPECT_BOTH(FWALK_STOP_FULL, PC);
	fake.capacity = 0;
	fake_check(fwalk_linux_2019, FWALK_STOP_FULL, NULL, 0);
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
		FAKE_TEST(whole_chain_is_not_claimed),
		FAKE_TEST(only_2019_refuses_a_guest),
		FAKE_TEST(register_outranks_the_record),
		FAKE_TEST(record_stands_in_for_a_zero_register),
		FAKE_TEST(unreadable_first_record_loses_the_register_too),
		FAKE_TEST(unreadable_link_ends_the_walk_quietly),
		FAKE_TEST(first_record_may_be_misaligned),
		FAKE_TEST(links_need_4_bytes_in_2019_and_8_in_2024),
		FAKE_TEST(zero_address_is_listed_in_2019_and_stops_2024),
		FAKE_TEST(links_may_leave_the_stack),
		FAKE_TEST(only_a_full_chain_ends_a_cycle),
		FAKE_TEST(full_only_if_something_was_cut),
		FAKE_TEST(consumer_may_end_the_walk),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
