/* For tasks whose point is the shape of their frames. */
#ifndef SHAPE_H
#define SHAPE_H

/* A function that stays a function, and whose callers assume nothing of it. */
#ifdef __clang__
#define KEPT __attribute__((noinline, used))
#else
#define KEPT __attribute__((noipa))
#endif

/* Emits nothing, but a call before it cannot be dropped or become a jump. */
#define BARRIER() __asm__ volatile("" : : : "memory")

/* Makes the compiler believe that the memory is read and written. */
#define ESCAPE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

/* A loop that needs no stack and makes no call. */
#define SPIN(turns)                                \
	for (int turn = 0; turn < (turns); turn++) \
	__asm__ volatile("" : "+r"(turn) : : "memory")

#endif
