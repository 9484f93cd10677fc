/*
 * The functions of the chain. With -DDESCENT_LARGE, idle functions are put
 * between them, to make a program with ten times as many. -fno-toplevel-reorder
 * keeps those, and keeps everything in the order written.
 */
#include "descent.h"

uint64_t descent_trail[DESCENT_DEEP];
size_t descent_count;

/* Frames and code vary in size from one function to the next. */
#define LOCALS(n)                             \
	volatile long locals[1 + (n)*7 % 23]; \
	locals[0] = (n) * (n) * (n)

#ifdef DESCENT_LARGE
#define IDLE(n)                                                            \
	static __attribute__((used)) long idle_##n(descent_action *action) \
	{                                                                  \
		LOCALS(n % 1000);                                          \
		action();                                                  \
		return locals[0];                                          \
	}
#else
#define IDLE(n)
#endif

/* clang-format off */
#define IDLE_9(n) IDLE(n##0) IDLE(n##1) IDLE(n##2) IDLE(n##3) IDLE(n##4) \
	IDLE(n##5) IDLE(n##6) IDLE(n##7) IDLE(n##8)
#define IDLE_90(n) IDLE_9(n##0) IDLE_9(n##1) IDLE_9(n##2) IDLE_9(n##3) \
	IDLE_9(n##4) IDLE_9(n##5) IDLE_9(n##6) IDLE_9(n##7) IDLE_9(n##8) \
	IDLE_9(n##9)

/* level_N() has N - 1 frames below it, the action's included. */
#define LEVEL(n, call) \
	IDLE_90(n) \
	static __attribute__((noinline)) long level_##n(descent_action *action) \
	{ \
		LOCALS(n); \
		DESCENT_ENTER(); \
		call; \
		DESCENT_LEAVE(); \
		return locals[0]; \
	}
#define ABOVE(n, next) LEVEL(n, level_##next(action))

LEVEL(2, action())
ABOVE(3, 2)   ABOVE(4, 3)   ABOVE(5, 4)   ABOVE(6, 5)   ABOVE(7, 6)
ABOVE(8, 7)   ABOVE(9, 8)   ABOVE(10, 9)  ABOVE(11, 10) ABOVE(12, 11)
ABOVE(13, 12) ABOVE(14, 13) ABOVE(15, 14) ABOVE(16, 15) ABOVE(17, 16)
ABOVE(18, 17) ABOVE(19, 18) ABOVE(20, 19) ABOVE(21, 20) ABOVE(22, 21)
ABOVE(23, 22) ABOVE(24, 23) ABOVE(25, 24) ABOVE(26, 25) ABOVE(27, 26)
ABOVE(28, 27) ABOVE(29, 28) ABOVE(30, 29) ABOVE(31, 30) ABOVE(32, 31)
ABOVE(33, 32) ABOVE(34, 33) ABOVE(35, 34) ABOVE(36, 35) ABOVE(37, 36)
ABOVE(38, 37) ABOVE(39, 38) ABOVE(40, 39) ABOVE(41, 40) ABOVE(42, 41)
ABOVE(43, 42) ABOVE(44, 43) ABOVE(45, 44)
	/* clang-format on */

	/* This function, main() and _start make up the other three entries. */
	void descent_run(int depth, descent_action *action)
{
	DESCENT_ENTER();
	if (depth == DESCENT_DEEP)
		level_45(action);
	else
		level_13(action);
	DESCENT_LEAVE();
}
