#include "program/sframe.h"

#include "tools/native/native.h"

bool sframe_of_program(struct fwalk_sframe *sframe,
		       const struct program *program)
{
	const struct native *native = program->isa->native;
	struct elf_section section;
	enum fwalk_error error;
	struct elf elf;

	if (elf_open(&elf, program->image.bytes, program->image.size, NULL))
		return false;
	section = elf_section_named(&elf, ".sframe");
	if (!section.sh_type)
		return false;
	error = native->fwalk_sframe_load(
		sframe, &(struct fwalk_region){ section.sh_addr,
						elf.bytes + section.sh_offset,
						section.sh_size });
	if (error)
		fail_input("cannot read the .sframe section of %s: %s",
			   program->name, native->fwalk_error_text(error));
	return true;
}

struct fwalk_region sframe_from_table(const struct isa *isa,
				      const struct fwalk_table *table)
{
	struct fwalk_arena arena = { .size = 4 * isa->native->fwalk_table_size(
							 table) };
	struct fwalk_region section = { 0 };

	do {
		arena.size *= 2;
		arena.base = resize(arena.base, arena.size, 1);
	} while (isa->native->fwalk_sframe_write(&section, table, &arena));
	return section;
}
