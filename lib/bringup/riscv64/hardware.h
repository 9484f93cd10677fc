/*
 * Every access of the checks to the SBI, the timers and the counters. They are
 * functions of their own so that tests can put faulty hardware behind them.
 */
#ifndef HARDWARE_H
#define HARDWARE_H

#include "drivers/riscv64/sbi.h"

/* In sie and sip. */
#define IRQ_SOFTWARE 1
#define IRQ_TIMER 5
#define IRQ_OVERFLOW 13
#define IRQ_BIT(irq) (UINT64_C(1) << (irq))

#define CSR_CYCLE 0xc00
#define CSR_TIME 0xc01
#define CSR_INSTRET 0xc02
#define CSR_HPMCOUNTER3 0xc03
#define CSR_HPMCOUNTER31 0xc1f

#define SSTATUS_SUM 0x40000

struct sbi_result hardware_sbi(uint64_t extension, uint64_t function,
			       const struct sbi_arguments *arguments);

/* As sbi_call(). */
#define hardware_call(extension, function, ...) \
	hardware_sbi(extension, function,       \
		     &(struct sbi_arguments){ .a0 = __VA_ARGS__ })

/* `csr` is from CSR_CYCLE to CSR_HPMCOUNTER31. */
uint64_t hardware_counter(uint64_t csr);
uint64_t hardware_scountovf(void);
void hardware_inhibit(uint64_t counters, bool inhibited);
void hardware_set_stimecmp(uint64_t deadline);

void hardware_enable(uint64_t bits, bool enabled);
uint64_t hardware_enabled(void);
uint64_t hardware_pending(void);
void hardware_clear_pending(uint64_t bits);

void hardware_permit_user_memory(bool permitted);

#endif
