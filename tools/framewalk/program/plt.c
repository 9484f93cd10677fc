/*
 * PLT stubs have no symbols. On both ISAs the section is a header and then one
 * stub for each relocation of .rela.plt, in the order of their slots in the GOT.
 */
#include "program/object.h"

#define HEADER_SIZE \
	32 /* of the code that calls ld.so; a static program has none */

static Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) &&
		    text_equal(elf_strptr(elf, names, header->sh_name) ?: "",
			       name))
			break;
	return section;
}

static int by_slot(const void *a, const void *b)
{
	return COMPARE(((const GElf_Rela *)a)->r_offset,
		       ((const GElf_Rela *)b)->r_offset);
}

/* A stub for an IFUNC of the file's own has only its resolver's address. */
static const char *ifunc_name(const struct object *object, uint64_t resolver)
{
	const char *name = NULL;

	array_each(symbol, &object->entries)
		if (symbol->entry.st_value == resolver &&
		    GELF_ST_TYPE(symbol->entry.st_info) == STT_GNU_IFUNC &&
		    (!name || (*name == '_' && *symbol->name != '_')))
			name = symbol->name;
	return name ?: text_format("*ABS*+0x%" PRIx64, resolver);
}

static const char *callee_of(const struct object *object, size_t symbols,
			     const GElf_Rela *relocation)
{
	Elf_Scn *section = elf_getscn(object->elf, symbols);
	int index = (int)GELF_R_SYM(relocation->r_info);
	GElf_Shdr header;
	GElf_Sym entry;

	if (!index || !gelf_getshdr(section, &header) ||
	    !gelf_getsym(elf_getdata(section, NULL), index, &entry))
		return ifunc_name(object, (uint64_t)relocation->r_addend);
	return elf_strptr(object->elf, header.sh_link, entry.st_name) ?: "";
}

static void add_stub(struct object *object, Elf_Scn *plt, uint64_t start,
		     uint64_t size, const char *name)
{
	*array_add(&object->entries) = (struct symtab_entry){
		.entry = { .st_info = GELF_ST_INFO(STB_LOCAL, STT_FUNC),
			   .st_shndx = (GElf_Section)elf_ndxscn(plt),
			   .st_value = start,
			   .st_size = size },
		.name = name,
		.is_hosts = true,
	};
}

void plt_add_entries(struct object *object)
{
	uint64_t size = object->program->isa->elf_machine == EM_S390 ? 32 : 16;
	GElf_Shdr code = { 0 }, list = { 0 };
	Elf_Scn *plt = section_named(object->elf, ".plt", &code);
	Elf_Data *data = elf_getdata(
		section_named(object->elf, ".rela.plt", &list), NULL);
	ARRAY(GElf_Rela) relocations = { 0 };
	GElf_Rela relocation;
	uint64_t at;

	if (!plt || !data)
		return;
	for (int i = 0; gelf_getrela(data, i, &relocation); i++)
		*array_add(&relocations) = relocation;
	array_sort(&relocations, by_slot);
	at = code.sh_size - relocations.count * size;
	if (at == HEADER_SIZE)
		add_stub(object, plt, code.sh_addr, at, ".plt");
	/* In a section of any other layout, no name is better than a wrong one. */
	for (size_t i = 0; (!at || at == HEADER_SIZE) && i < relocations.count;
	     i++)
		add_stub(object, plt, code.sh_addr + at + i * size, size,
			 text_format("%s@plt",
				     callee_of(object, list.sh_link,
					       &relocations.item[i])));
	free(relocations.item);
}
