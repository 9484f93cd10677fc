/*
 * Lowcore, the first 8 KB of memory. On an interruption the CPU stores its PSW
 * (a mask and the pc) in that class's "old" slot and loads the "new" one.
 */
#ifndef LOWCORE_H
#define LOWCORE_H

#define LC_SVC_CODE 0x88 /* instruction length, then the number: 2 bytes each */
#define LC_PROGRAM_CODE 0x8c /* instruction length, then the code */
#define LC_TEID 0xa8 /* the page that could not be accessed */
#define LC_EXTERNAL_OLD 0x130
#define LC_SVC_OLD 0x140
#define LC_PROGRAM_OLD 0x150
#define LC_EXTERNAL_NEW 0x1b0
#define LC_SVC_NEW 0x1c0
#define LC_PROGRAM_NEW 0x1d0

/* Ours. They can be addressed without a free register. */
#define LC_CONTEXT 0x200
#define LC_SCRATCH 0x208
#define LC_RESUME_PSW 0x210

/* The PSW's mask. */
#define PSW_PER 0x4000000000000000
#define PSW_DAT 0x0400000000000000
#define PSW_EXTERNAL 0x0100000000000000
#define PSW_WAIT 0x0002000000000000
#define PSW_PROBLEM 0x0001000000000000
#define PSW_64BIT 0x0000000180000000

/* Control register 0. */
#define CR0_NO_EXECUTE 0x100000 /* instruction-execution protection */
#define CR0_AFP 0x40000 /* all 16 floating-point registers */
#define CR0_VECTOR 0x20000
#define CR0_CLOCK_COMPARATOR 0x800
#define CR0_CPU_TIMER 0x400
#define CR0_SERVICE_SIGNAL 0x200
#define CR0_USUAL                                                       \
	(CR0_NO_EXECUTE | CR0_AFP | CR0_VECTOR | CR0_CLOCK_COMPARATOR | \
	 CR0_CPU_TIMER)

/* trap.S stores the instruction's length and the interruption code together. */
#define CAUSE_LENGTH(cause) ((cause) >> 16 & 6)
#define CAUSE_CODE(cause) ((cause)&0xffff)

/* Control register 9: which events PER reports. */
#define CR9_INSTRUCTION_FETCH 0x40000000

#endif
