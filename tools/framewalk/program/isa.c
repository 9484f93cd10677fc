#include "program/isa.h"

#include <elf.h>

#include "base/process.h"
#include "tools/native/native.h"

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

const struct isa isa_table[ISA_COUNT] = {
	{
		.name = "riscv64",
		.tool_prefix = CROSS_riscv64,
		.native = &native_riscv64,
		.elf_machine = EM_RISCV,
		.elf_data = ELFDATA2LSB,
		.elf_target = "elf64-littleriscv",
		.qemu_ram = 0x80000000,
		.lengths = { 2, 2, 2, 4 },
		/* Tasks use both ends of the address space that the firmware shares. */
		.lowest_base = 0x200000,
		.base_limit = UINT64_C(1) << 37,
		.registers = LIST("zero", "ra", "sp", "gp", "tp", "t0", "t1",
				  "t2", "s0", "s1", "a0", "a1", "a2", "a3",
				  "a4", "a5", "a6", "a7", "s2", "s3", "s4",
				  "s5", "s6", "s7", "s8", "s9", "s10", "s11",
				  "t3", "t4", "t5", "t6"),
		.sp = 2,
		.cflags = LIST("-march=rv64gc", "-mabi=lp64d",
			       "-fno-omit-frame-pointer"),
		.list[ISA_WALKERS] =
			LIST("linux-2019", "linux-2024", "frame", "exact"),
		.list[ISA_SOURCES] = LIST("sbi-pmu", "sstc", "sbi-timer"),
		.list[ISA_EVENTS] = LIST("instructions", "cycles", "timer"),
		.list[ISA_MACHINES] = LIST("virt", "sifive_u", "spike"),
		.list[ISA_STEPPERS] = LIST("interrupt", "breakpoint"),
	},
	{
		.name = "s390x",
		.tool_prefix = CROSS_s390x,
		.native = &native_s390x,
		.elf_machine = EM_S390,
		.elf_data = ELFDATA2MSB,
		.elf_target = "elf64-s390",
		/* Above lowcore, and within the SCLP's 31-bit addresses. */
		.lowest_base = 0x2000,
		.base_limit = 0x70000000,
		.starts_from_psw = true,
		.lengths = { 2, 4, 4, 6 },
		.length_shift = 6,
		.registers = LIST("r0", "r1", "r2", "r3", "r4", "r5", "r6",
				  "r7", "r8", "r9", "r10", "r11", "r12", "r13",
				  "r14", "r15"),
		.sp = 15,
		.cflags = LIST("-march=z196", "-mbackchain"),
		.list[ISA_WALKERS] =
			LIST("linux-2023", "linux-2024", "frame", "exact"),
		.list[ISA_SOURCES] = LIST("cpu-timer"),
		.list[ISA_EVENTS] = LIST("instructions", "timer"),
		.list[ISA_MACHINES] = LIST("s390-ccw-virtio", "hercules"),
		.list[ISA_STEPPERS] = LIST("interrupt", "per"),
	},
};

const struct isa *isa_by_name(const char *name)
{
	for (size_t i = 0; i < ISA_COUNT; i++)
		if (text_equal(isa_table[i].name, name))
			return &isa_table[i];
	return NULL;
}

const struct isa *isa_by_machine(unsigned int elf_machine)
{
	for (size_t i = 0; i < ISA_COUNT; i++)
		if (isa_table[i].elf_machine == elf_machine)
			return &isa_table[i];
	return NULL;
}

char *isa_tool(const struct isa *isa, const char *tool)
{
	return text_format("%s%s", isa->tool_prefix, tool);
}

char *isa_built_file(const struct isa *isa, const char *name)
{
	return process_built_file(text_format("%s/%s", isa->name, name));
}

static bool lists(const struct isa *isa, enum isa_list list, const char *name)
{
	for (const char *const *each = isa->list[list]; *each; each++)
		if (text_equal(*each, name))
			return true;
	return false;
}

/* The ISA that has `name` in that list, if just one does. */
static const struct isa *sole_isa_with(enum isa_list list, const char *name)
{
	const struct isa *owner = NULL;

	/* It is no default walker, so no list has it. */
	if (list == ISA_WALKERS && text_equal(name, "sframe"))
		return isa_by_machine(EM_S390);
	for (size_t i = 0; i < ISA_COUNT; i++) {
		if (!lists(&isa_table[i], list, name))
			continue;
		if (owner)
			return NULL;
		owner = &isa_table[i];
	}
	return owner;
}

bool isa_has_walker(const struct isa *isa, const char *name)
{
	const struct isa *owner = sole_isa_with(ISA_WALKERS, name);

	return !owner || owner == isa;
}

struct isa_choice isa_choose(const char *arch)
{
	if (!arch)
		return (struct isa_choice){ 0 };
	return (struct isa_choice){ isa_by_name(arch),
				    text_format("--arch %s", arch) };
}

void isa_narrow(struct isa_choice *choice, const struct isa *isa,
		const char *reason)
{
	if (!isa || choice->only == isa)
		return;
	if (choice->only)
		fail_input("%s is for %s, but %s is for %s", reason, isa->name,
			   choice->reason, choice->only->name);
	*choice = (struct isa_choice){ isa, reason };
}

void isa_narrow_by(struct isa_choice *choice, enum isa_list list,
		   const char *option, const char *value)
{
	if (value)
		isa_narrow(choice, sole_isa_with(list, value),
			   text_format("%s %s", option, value));
}
