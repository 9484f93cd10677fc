/* System calls made directly, with none of the C library's checks. */
#ifndef SYSTEM_CALL_H
#define SYSTEM_CALL_H

#ifdef __riscv
enum {
	READ = 63,
	WRITE = 64,
	WRITEV = 66,
	GETTIME = 113,
	TIMEOFDAY = 169,
	BRK = 214
};
#define TRAP "ecall"
#define NUMBER "a7"
#define FIRST "a0"
#define SECOND "a1"
#define THIRD "a2"
#else
enum {
	READ = 3,
	WRITE = 4,
	WRITEV = 146,
	GETTIME = 260,
	TIMEOFDAY = 78,
	BRK = 45
};
#define TRAP "svc 0"
#define NUMBER "r1"
#define FIRST "r2"
#define SECOND "r3"
#define THIRD "r4"
#endif

#define NO_SUCH_CALL 9999

static inline long system_call(long number, long a, long b, long c)
{
	register long which __asm__(NUMBER) = number;
	register long first __asm__(FIRST) = a;
	register long second __asm__(SECOND) = b;
	register long third __asm__(THIRD) = c;

	__asm__ volatile(TRAP
			 : "+r"(first)
			 : "r"(which), "r"(second), "r"(third)
			 : "memory");
	return first;
}

#endif
