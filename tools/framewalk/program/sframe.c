#include "program/sframe.h"

#include "tools/native/native.h"

void sframe_load(struct fwalk_sframe *sframe, const struct program *program,
		 const struct fwalk_region *section)
{
	size_t where;
	const char *fault = program->isa->native->fwalk_sframe_load(
		sframe, section, &where);

	if (fault)
		fail_input(
			"cannot read the .sframe section of %s, at byte %zu: %s",
			program->name, where, fault);
}

bool sframe_of_program(struct fwalk_sframe *sframe,
		       const struct program *program)
{
	struct elf_section section;
	struct elf elf;
	const char *fault =
		elf_open(&elf, program->image.bytes, program->image.size, NULL);

	if (fault)
		fail_input("cannot read %s: %s", program->name, fault);
	section = elf_sframe(&elf);
	if (!section.sh_type)
		return false;
	sframe_load(sframe, program,
		    &(struct fwalk_region){ section.sh_addr,
					    elf.bytes + section.sh_offset,
					    section.sh_size });
	return true;
}

struct fwalk_region sframe_from_table(const struct isa *isa,
				      const struct fwalk_table *table,
				      uint64_t address)
{
	struct fwalk_arena arena = { .size = 4 * isa->native->fwalk_table_size(
							 table) };
	struct fwalk_region section = { .address = address };

	do {
		arena.size *= 2;
		arena.base = resize(arena.base, arena.size, 1);
	} while (isa->native->fwalk_sframe_write(&section, table, &arena));
	return section;
}
