/* fwalk_frame where GCC's prologue uses r14 to carry the new backchain. */
#include "fake_frames.h"

static void caller_is_in_the_frame_at_r15(void **state)
{
	/* After stmg %r14,%r15,112(%r15) and lgr %r14,%r15. */
	frames_enter_f();
	fake.regs.reg[ISA_SP] = fake.regs.reg[ISA_RA] = LINK_F;
	FAKE_EXPECT(fwalk_frame, FWALK_STOP_END, PC, IN_P, IN_G, IN_START);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FAKE_TEST(caller_is_in_the_frame_at_r15),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
