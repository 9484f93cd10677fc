#include "commands/explain/convention.h"

#include <elf.h>

/* clang-format off */
static const char *const riscv64_names[] = {
	"zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2",
	"s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
	"a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7",
	"s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
	"ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7",
	"fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
	"fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7",
	"fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
};

static const char *const s390x_names[64] = {
	"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7",
	"r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
	"f0", "f1", "f2", "f3", "f4", "f5", "f6", "f7",
	"f8", "f9", "f10", "f11", "f12", "f13", "f14", "f15",
};
/* clang-format on */

static int riscv64_from_dwarf(uint64_t number)
{
	return number < 32 ? (int)number : -1;
}

/* DWARF lists each bank of eight FPRs with the even ones first. */
static int s390x_from_dwarf(uint64_t number)
{
	if (number < 16)
		return (int)number;
	if (number >= 32)
		return -1;
	return (int)((number & 24) | (number & 3) << 1 | (number & 4) >> 2);
}

static const struct convention riscv64 = {
	.register_name = riscv64_names,
	.first_register = 1,
	.link = 1,
	.sp = 2,
	.fp = 8,
	.anchor = 8,
	.next_link = -16,
	.return_address = -8,
	.first_argument = 10,
	.argument_count = 8,
	.rt_frame = { .pc = 304, .registers = 304, .size = 1088 },
	.general_registers = 32,
	.from_dwarf = riscv64_from_dwarf,
};

static const struct convention s390x = {
	.register_name = s390x_names,
	.link = 14,
	.sp = 15,
	.fp = 11,
	.anchor = 15,
	.next_link = 0,
	.return_address = 112,
	.first_argument = 2,
	.argument_count = 5,
	.save_area = 160,
	.big_endian = true,
	.rt_frame = { .pc = 344, .registers = 352, .size = 1320 },
	.plain_frame = { .pc = 184, .registers = 192, .size = 1048 },
	.general_registers = 16,
	.from_dwarf = s390x_from_dwarf,
};

const struct convention *convention_of(const struct isa *isa)
{
	return isa->elf_machine == EM_S390 ? &s390x : &riscv64;
}
