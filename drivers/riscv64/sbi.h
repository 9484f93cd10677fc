/* Calls to the M-mode firmware, as the RISC-V SBI specification defines them. */
#ifndef SBI_H
#define SBI_H

#include <stdbool.h>
#include <stdint.h>

#define SBI_EXT_CONSOLE_PUTCHAR 0x01
#define SBI_EXT_CONSOLE_GETCHAR 0x02
#define SBI_EXT_SHUTDOWN 0x08
#define SBI_EXT_BASE 0x10
#define SBI_EXT_DBCN 0x4442434e
#define SBI_EXT_PMU 0x504d55
#define SBI_EXT_SRST 0x53525354
#define SBI_EXT_TIME 0x54494d45

enum {
	SBI_BASE_GET_SPEC_VERSION,
	SBI_BASE_GET_IMPL_ID,
	SBI_BASE_GET_IMPL_VERSION,
	SBI_BASE_PROBE_EXTENSION,
	SBI_BASE_GET_MVENDORID,
	SBI_BASE_GET_MARCHID,
	SBI_BASE_GET_MIMPID,
};

struct sbi_result {
	int64_t error; /* the two console calls put their result here */
	uint64_t value;
};

struct sbi_arguments {
	uint64_t a0, a1, a2, a3, a4;
};

static inline struct sbi_result sbi_ecall(uint64_t extension, uint64_t function,
					  struct sbi_arguments arguments)
{
	register uint64_t a0 __asm__("a0") = arguments.a0;
	register uint64_t a1 __asm__("a1") = arguments.a1;
	register uint64_t a2 __asm__("a2") = arguments.a2;
	register uint64_t a3 __asm__("a3") = arguments.a3;
	register uint64_t a4 __asm__("a4") = arguments.a4;
	register uint64_t a6 __asm__("a6") = function;
	register uint64_t a7 __asm__("a7") = extension;

	__asm__ volatile("ecall"
			 : "+r"(a0), "+r"(a1)
			 : "r"(a2), "r"(a3), "r"(a4), "r"(a6), "r"(a7)
			 : "memory");
	return (struct sbi_result){ (int64_t)a0, a1 };
}

/* Takes one to five arguments after `function`; the rest are zero. */
#define sbi_call(extension, function, ...) \
	sbi_ecall(extension, function,     \
		  (struct sbi_arguments){ .a0 = __VA_ARGS__ })

static inline bool sbi_has(uint64_t extension)
{
	struct sbi_result result =
		sbi_call(SBI_EXT_BASE, SBI_BASE_PROBE_EXTENSION, extension);

	return !result.error && result.value;
}

#endif
