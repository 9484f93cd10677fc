/* The skid search undoes Zcmp's pushes and pops, and takes evidence from them. */
#include "fake_task.h"
#include "skid/rewind.h"

#define PUSH 0xb856 /* cm.push {ra, s0}, -32 */
#define POPRET 0xbe56 /* cm.popret {ra, s0}, 32 */

#define PC 0x1000u
#define BACK 0x2468u
#define SAVED_S0 0x1357u
#define TOP (FAKE_STACK + 0x100) /* sp outside the frame */

static struct rewinder rewinder;

static bool undo(uint16_t halfword, uint64_t sp, uint64_t next)
{
	const uint8_t bytes[] = { (uint8_t)halfword, (uint8_t)(halfword >> 8) };
	const struct fwalk_program program = { .code = { PC, bytes, 2 },
					       .has_zcm = true };
	struct insn insn;

	fake.regs.reg[ISA_SP] = sp;
	fake.regs.reg[ISA_RA] = BACK;
	fake.regs.reg[ISA_FP] = SAVED_S0;
	fwalk_decode_in(&insn, &program, PC);
	fwalk_rewind_start(&rewinder, &fake.target.memory, &fake.regs);
	return fwalk_rewind(&rewinder, &insn, PC, next, 0);
}

static void a_push_left_its_registers_on_the_stack(void **state)
{
	fake_store(TOP - 16, BACK);
	assert_false(undo(PUSH, TOP - 32, PC + 2));
	fake_store(TOP - 8, SAVED_S0);
	assert_true(undo(PUSH, TOP - 32, PC + 2));
	assert_int_equal(rewinder.reg[ISA_SP], TOP);
}

static void a_popret_went_where_the_stack_says(void **state)
{
	fake_store(TOP - 8, SAVED_S0);
	assert_false(undo(POPRET, TOP, BACK));
	fake_store(TOP - 16, BACK);
	assert_false(undo(POPRET, TOP, BACK + 2));
	assert_true(undo(POPRET, TOP, BACK));
	assert_int_equal(rewinder.reg[ISA_SP], TOP - 32);
	assert_false(rewinder.past.known & (REG_BIT(ISA_RA) | REG_BIT(ISA_FP)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FAKE_TEST(a_push_left_its_registers_on_the_stack),
		FAKE_TEST(a_popret_went_where_the_stack_says),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
