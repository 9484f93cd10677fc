/* What the host needs to know of each ISA. */
#pragma once

#include "base/text.h"

#define ISA_COUNT 2

/* Kinds of name that may exist on one ISA only. */
enum isa_list {
	ISA_WALKERS, /* the default ones of verify */
	ISA_SOURCES,
	ISA_EVENTS,
	ISA_MACHINES,
	ISA_STEPPERS,
	ISA_LISTS
};

/* Each list ends with NULL. */
struct isa {
	const char *name;
	const char *tool_prefix;
	const struct native *native; /* see tools/native/native.h */
	unsigned int elf_machine;
	unsigned int elf_data; /* the byte order */
	const char *elf_target; /* as binutils name it */
	uint64_t lowest_base, base_limit; /* where the firmware can lie */
	uint64_t qemu_ram; /* where RAM starts on QEMU's machines */
	bool starts_from_psw; /* which a loader finds at address 0 */
	/* An instruction's, by two bits of its first byte that lie so far up. */
	uint8_t lengths[4], length_shift;
	const char *const *registers; /* the general ones */
	unsigned int sp; /* its number */
	const char *const *cflags;
	const char *const *list[ISA_LISTS];
};

extern const struct isa isa_table[ISA_COUNT];

/* Declares `isa`, which is `only`, or each ISA in turn if that is NULL. */
#define isa_each(isa, only)                                 \
	for (const struct isa *(isa) = (only) ?: isa_table; \
	     (isa) < ((only) ? (only) + 1 : isa_table + ISA_COUNT); (isa)++)

/* NULL if there is none. */
const struct isa *isa_by_name(const char *name);
const struct isa *isa_by_machine(unsigned int elf_machine);

/* The name of one of the ISA's binutils, or of its gcc. */
char *isa_tool(const struct isa *isa, const char *tool);

/* One of the files that are built for each ISA, such as "vdso.elf". */
char *isa_built_file(const struct isa *isa, const char *name);

bool isa_has_walker(const struct isa *isa, const char *name);

/* Both ISAs run, unless something on the command line exists on only one. */
struct isa_choice {
	const struct isa *only; /* NULL for both */
	const char *reason;
};

/* The choice that --arch makes. `arch` may be NULL. */
struct isa_choice isa_choose(const char *arch);

/* Keeps only `isa`, unless that is NULL. Fails if the other was chosen. */
void isa_narrow(struct isa_choice *choice, const struct isa *isa,
		const char *reason);

/* The same, if the option's value is in that list of just one ISA. */
void isa_narrow_by(struct isa_choice *choice, enum isa_list list,
		   const char *option, const char *value);
