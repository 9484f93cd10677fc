/* The names of the checks, from the firmware's own table, so that nothing need boot. */
#include <endian.h>
#include <gelf.h>

#include "commands/bringup/bringup.h"
#include "machine/flat.h"

#define ROW_SIZE \
	32 /* of lib/bringup's `struct check`, which starts with the name */

static uint64_t find_table(const struct flat *flat)
{
	Elf *elf = elf_memory(flat->elf.bytes, flat->elf.size);
	uint64_t address = 0;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		GElf_Sym symbol;

		if (gelf_getshdr(section, &header)->sh_type != SHT_SYMTAB)
			continue;
		for (int i = 0;
		     gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++)
			if (text_equal(elf_strptr(elf, header.sh_link,
						  symbol.st_name),
				       "check_table"))
				address = symbol.st_value;
	}
	elf_end(elf);
	return address;
}

struct words bringup_names(const struct isa *isa)
{
	const char *path = isa_built_file(isa, "firmware.elf");
	struct flat flat = flat_read(path);
	uint64_t row = find_table(&flat);
	struct words names = { 0 };

	if (!row)
		fail_run("%s has no symbol check_table", path);
	for (;; row += ROW_SIZE) {
		uint64_t name;

		memcpy(&name, flat.bytes.bytes + (row - flat.entry),
		       sizeof(name));
		if (!name)
			break;
		name = isa->elf_data == ELFDATA2MSB ? be64toh(name) :
						      le64toh(name);
		words_add(&names,
			  text_format("%s",
				      flat.bytes.bytes + (name - flat.entry)));
	}
	flat_free(&flat);
	return names;
}
