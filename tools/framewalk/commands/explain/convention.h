/* What explain must know of each ISA's registers and calling convention. */
#pragma once

#include "program/isa.h"

/* In a signal frame: the pc, and where general register 0 would be. */
struct signal_layout {
	uint64_t pc, registers, size;
};

/* Registers are numbered as in struct fwalk_regs. riscv64's f0 is 32. */
struct convention {
	const char *const *register_name;
	unsigned int first_register; /* riscv64's x0 is not worth showing */
	unsigned int link;
	unsigned int sp;
	unsigned int fp;
	/* The register that has the first link, and two offsets from any link. */
	unsigned int anchor;
	int next_link;
	int return_address;
	unsigned int first_argument;
	unsigned int argument_count;
	/* A callee saves registers here, at its caller's sp. It begins with the backchain. */
	uint64_t save_area;
	bool big_endian;
	struct signal_layout rt_frame, plain_frame;
	unsigned int general_registers;
	/* A DWARF register number as one of ours, or -1. */
	int (*from_dwarf)(uint64_t number);
};

const struct convention *convention_of(const struct isa *isa);
