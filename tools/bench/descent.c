/*
 * The functions of the chain. With -DDESCENT_LARGE, idle functions are put
 * between them, to make a program with ten times as many. -fno-toplevel-reorder
 * keeps those, and keeps everything in the order written.
 *
 * The functions take turns among four sections, so that each call can cross from
 * one module to another.
 */
#include "descent.h"

uint64_t descent_trail[DESCENT_DEEP];
size_t descent_count;

/* Frames and code vary in size from one function to the next. */
#define LOCALS(n)                             \
	volatile long locals[1 + (n)*7 % 23]; \
	locals[0] = (n) * (n) * (n)

#define IN(part) __attribute__((section(".text.descent" #part)))

#ifdef DESCENT_LARGE
#define IDLE(n, part)                                  \
	static __attribute__((used))                   \
	IN(part) long idle_##n(descent_action *action) \
	{                                              \
		LOCALS(n % 1000);                      \
		action();                              \
		return locals[0];                      \
	}
#else
#define IDLE(n, part)
#endif

/* clang-format off */
#define IDLE_10(n, p) \
	IDLE(n##0, p) IDLE(n##1, p) IDLE(n##2, p) IDLE(n##3, p) IDLE(n##4, p) \
	IDLE(n##5, p) IDLE(n##6, p) IDLE(n##7, p) IDLE(n##8, p) IDLE(n##9, p)
#define IDLE_40(n, p) \
	IDLE_10(n##0, p) IDLE_10(n##1, p) IDLE_10(n##2, p) IDLE_10(n##3, p)
#define IDLE_120(n, p) IDLE_40(n##0, p) IDLE_40(n##1, p) IDLE_40(n##2, p)

/* level_N() has N - 1 frames below it, the action's included. */
#define LEVEL(n, part, call) \
	IDLE_120(n, part) \
	static __attribute__((noinline)) IN(part) long level_##n(descent_action *action) \
	{ \
		LOCALS(n); \
		DESCENT_ENTER(); \
		call; \
		DESCENT_LEAVE(); \
		return locals[0]; \
	}
#define ABOVE(n, next, part) LEVEL(n, part, level_##next(action))

LEVEL(2, 0, action())
ABOVE(3, 2, 1)   ABOVE(4, 3, 2)   ABOVE(5, 4, 3)   ABOVE(6, 5, 0)
ABOVE(7, 6, 1)   ABOVE(8, 7, 2)   ABOVE(9, 8, 3)   ABOVE(10, 9, 0)
ABOVE(11, 10, 1) ABOVE(12, 11, 2) ABOVE(13, 12, 3) ABOVE(14, 13, 0)
ABOVE(15, 14, 1) ABOVE(16, 15, 2) ABOVE(17, 16, 3) ABOVE(18, 17, 0)
ABOVE(19, 18, 1) ABOVE(20, 19, 2) ABOVE(21, 20, 3) ABOVE(22, 21, 0)
ABOVE(23, 22, 1) ABOVE(24, 23, 2) ABOVE(25, 24, 3) ABOVE(26, 25, 0)
ABOVE(27, 26, 1) ABOVE(28, 27, 2) ABOVE(29, 28, 3) ABOVE(30, 29, 0)
ABOVE(31, 30, 1) ABOVE(32, 31, 2) ABOVE(33, 32, 3) ABOVE(34, 33, 0)
ABOVE(35, 34, 1) ABOVE(36, 35, 2) ABOVE(37, 36, 3) ABOVE(38, 37, 0)
ABOVE(39, 38, 1) ABOVE(40, 39, 2) ABOVE(41, 40, 3) ABOVE(42, 41, 0)
ABOVE(43, 42, 1) ABOVE(44, 43, 2) ABOVE(45, 44, 3)

descent_level *const descent_splits[DESCENT_MODULES - 1] = { level_3, level_4, level_5 };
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
