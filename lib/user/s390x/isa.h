/* s390x: Linux's system calls, and the floating-point control register. */
#ifndef USER_ISA_H
#define USER_ISA_H

enum user_call {
	USER_READ = 3,
	USER_WRITE = 4,
	USER_BRK = 45,
	USER_GETTIMEOFDAY = 78,
	USER_WRITEV = 146,
	USER_EXIT_GROUP = 248,
	USER_CLOCK_GETTIME = 260,
};

static inline long user_call(enum user_call number, long first, long second,
			     long third)
{
	register long r1 __asm__("r1") = number;
	register long r2 __asm__("r2") = first;
	register long r3 __asm__("r3") = second;
	register long r4 __asm__("r4") = third;

	__asm__ volatile("svc 0"
			 : "+d"(r2)
			 : "d"(r1), "d"(r3), "d"(r4)
			 : "memory");
	return r2;
}

/* Where the IEEE flags and the binary rounding mode lie in the FPC register. */
#define USER_FP_FLAGS_SHIFT 19
#define USER_FP_ROUNDING_SHIFT 0

static inline unsigned int user_fp_control(void)
{
	unsigned int fpc;

	__asm__ volatile("efpc %0" : "=d"(fpc));
	return fpc;
}

static inline void user_set_fp_control(unsigned int fpc)
{
	__asm__ volatile("sfpc %0" : : "d"(fpc));
}

#endif
