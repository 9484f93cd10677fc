/* The new symbols, their names and new section headers go after the file's end. */
#include "commands/record/symtab.h"

#include "base/phrase.h"

struct rewrite {
	Elf *elf; /* the file as it was */
	struct buffer image;
	ARRAY(Elf64_Shdr) sections;
	ARRAY(Elf64_Sym) symbols;
	struct buffer names; /* of the sections and of the symbols */
};

static uint32_t add_name(struct rewrite *rewrite, const char *name)
{
	size_t offset = rewrite->names.size;

	buffer_add(&rewrite->names, name, strlen(name) + 1);
	return (uint32_t)offset;
}

static void add_symbol(struct rewrite *rewrite, int type, const char *name,
		       uint64_t start, uint64_t size)
{
	array_each(section, &rewrite->sections) {
		if (!(section->sh_flags & SHF_ALLOC) ||
		    section->sh_flags & SHF_TLS ||
		    start - section->sh_addr >= section->sh_size)
			continue;
		*array_add(&rewrite->symbols) = (Elf64_Sym){
			.st_name = add_name(rewrite, name),
			.st_info = ELF64_ST_INFO(STB_GLOBAL, type),
			.st_shndx =
				(uint16_t)(section - rewrite->sections.item),
			.st_value = start,
			.st_size = size,
		};
		return;
	}
}

static void add_functions(struct rewrite *rewrite, const code_symbols *list)
{
	array_each(function, list)
		add_symbol(rewrite, STT_FUNC, function->name, function->start,
			   function->end - function->start);
}

/* Puts items in the file's byte order, where they lie in the copy. */
static void convert(struct rewrite *rewrite, Elf_Type type, size_t offset,
		    size_t size)
{
	Elf_Data data = { .d_buf = rewrite->image.bytes + offset,
			  .d_type = type,
			  .d_size = size,
			  .d_version = EV_CURRENT };

	gelf_xlatetof(rewrite->elf, &data, &data,
		      (unsigned char)rewrite->image.bytes[EI_DATA]);
}

/* Returns their offset. */
static size_t append(struct rewrite *rewrite, Elf_Type type, const void *items,
		     size_t size)
{
	struct buffer *image = &rewrite->image;

	buffer_add(image, (char[8]){ 0 }, -image->size % 8);
	buffer_add(image, items, size);
	convert(rewrite, type, image->size - size, size);
	return image->size - size;
}

/* perf takes more names from two sections, if it finds them by their own. */
static void keep_sections(struct rewrite *rewrite, size_t names)
{
	GElf_Shdr header;

	for (size_t i = 0; gelf_getshdr(elf_getscn(rewrite->elf, i), &header);
	     i++) {
		const char *name =
			elf_strptr(rewrite->elf, names, header.sh_name) ?: "";

		if (text_equal(name, ".rela.plt") ||
		    text_equal(name, ".dynsym"))
			name = phrase("%s.unused", name);
		header.sh_name = add_name(rewrite, name);
		*array_add(&rewrite->sections) = header;
	}
}

static Elf64_Shdr *table_header(struct rewrite *rewrite)
{
	array_each(section, &rewrite->sections)
		if (section->sh_type == SHT_SYMTAB)
			return section;
	return array_add(&rewrite->sections);
}

static void write_tables(struct rewrite *rewrite, GElf_Ehdr header)
{
	size_t size = rewrite->symbols.count * sizeof(Elf64_Sym);
	Elf64_Shdr *table = table_header(rewrite);
	Elf64_Shdr *names = &rewrite->sections.item[header.e_shstrndx];

	*table = (Elf64_Shdr){
		.sh_name = add_name(rewrite, ".symtab"),
		.sh_type = SHT_SYMTAB,
		.sh_offset =
			append(rewrite, ELF_T_SYM, rewrite->symbols.item, size),
		.sh_size = size,
		.sh_link = header.e_shstrndx,
		.sh_info = 1, /* the first symbol that is global */
		.sh_addralign = 8,
		.sh_entsize = sizeof(Elf64_Sym),
	};
	names->sh_size = rewrite->names.size;
	names->sh_offset = append(rewrite, ELF_T_BYTE, rewrite->names.bytes,
				  rewrite->names.size);
	header.e_shnum = (uint16_t)rewrite->sections.count;
	header.e_shoff = append(rewrite, ELF_T_SHDR, rewrite->sections.item,
				header.e_shnum * sizeof(Elf64_Shdr));
	memcpy(rewrite->image.bytes, &header, sizeof(header));
	convert(rewrite, ELF_T_EHDR, 0, sizeof(header));
}

struct buffer symtab_replace(struct object *object)
{
	const struct buffer *file = &object_read(object)->program->image;
	/* libdw has changed the headers of object->elf's compressed sections. */
	struct rewrite rewrite = { .elf = elf_memory(file->bytes, file->size) };
	GElf_Ehdr header = { 0 };

	buffer_add(&rewrite.image, file->bytes, file->size);
	gelf_getehdr(rewrite.elf, &header);
	keep_sections(&rewrite, header.e_shstrndx);
	array_add(&rewrite.symbols);
	add_functions(&rewrite, &object->code);
	add_functions(&rewrite, &object->unnamed);
	array_each(symbol, &object->entries)
		if (GELF_ST_TYPE(symbol->entry.st_info) == STT_OBJECT &&
		    symbol->entry.st_shndx != SHN_UNDEF)
			add_symbol(&rewrite, STT_OBJECT, symbol->name,
				   symbol->entry.st_value,
				   symbol->entry.st_size);
	/* A file without sections has nowhere to put symbols. */
	if (header.e_shstrndx && header.e_shstrndx < rewrite.sections.count)
		write_tables(&rewrite, header);
	elf_end(rewrite.elf);
	free(rewrite.sections.item);
	free(rewrite.symbols.item);
	free(rewrite.names.bytes);
	return rewrite.image;
}
