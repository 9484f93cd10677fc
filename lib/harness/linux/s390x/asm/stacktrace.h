/* For a tree that has been copied without its headers: the ABI's save area. */
#pragma once

struct stack_frame_user {
	unsigned long back_chain, reserved_and_r2_to_r5[5];
	unsigned long gprs[10]; /* r6 to r15 */
	unsigned long fprs[4];
};

struct stack_frame_vdso_wrapper {
	struct stack_frame_user sf;
	unsigned long return_address;
};
