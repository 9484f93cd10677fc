/* Finds the code, constants, CFI and function symbols of a linked ELF64 file. */
#include "arena.h"
#include "region.h"

#define ELFMAG_64 "\177ELF\2"
#define EI_DATA 5
#define EHDR_SIZE 64
#define PHDR_SIZE 56
#define SHDR_SIZE 64
#define SYM_SIZE 24
#define DYN_SIZE 16

#define ET_DYN 3
#define DT_FLAGS_1 0x6ffffffb
#define DF_1_PIE 0x08000000

#define PT_LOAD 1
#define PT_RISCV_ATTRIBUTES 0x70000003
#define PF_X 1
#define PF_W 2

#define SHT_SYMTAB 2
#define SHT_DYNAMIC 6
#define SHT_NOBITS 8
#define SHT_DYNSYM 11
#define SHF_WRITE 0x1
#define SHF_ALLOC 0x2
#define SHF_EXECINSTR 0x4
#define SHF_COMPRESSED 0x800

#define STB_LOCAL 0
#define STT_NOTYPE 0
#define STT_FUNC 2
#define STT_GNU_IFUNC 10

#define NO_ENTRY UINT64_MAX /* no code can be there */

struct elf {
	struct fwalk_region file; /* its addresses are file offsets */
	const uint8_t *sections;
	uint64_t section_count;
};

struct section {
	uint64_t name;
	uint64_t type;
	uint64_t flags;
	uint64_t link;
	struct fwalk_region contents;
};

static bool file_part(const struct elf *elf, uint64_t offset, uint64_t size,
		      uint64_t address, struct fwalk_region *part)
{
	if (!region_holds(&elf->file, offset, size) || address + size < address)
		return false;
	*part = (struct fwalk_region){ address, region_at(&elf->file, offset),
				       size };
	return true;
}

static bool read_section(const struct elf *elf, uint64_t index,
			 struct section *section)
{
	const uint8_t *header;

	if (index >= elf->section_count)
		return false;
	header = elf->sections + index * SHDR_SIZE;
	*section = (struct section){ .name = bytes_number(header, 4),
				     .type = bytes_number(header + 4, 4),
				     .flags = bytes_number(header + 8, 8),
				     .link = bytes_number(header + 40, 4) };
	return section->type == SHT_NOBITS ||
	       file_part(elf, bytes_number(header + 24, 8),
			 bytes_number(header + 32, 8),
			 bytes_number(header + 16, 8), &section->contents);
}

/* The length of `text` if the string at `offset` begins with it, else 0. */
static size_t begins_with(const struct fwalk_region *strings, uint64_t offset,
			  const char *text)
{
	const char *bytes = strings->bytes;
	size_t length = 0;

	for (; text[length]; length++) {
		if (offset + length >= strings->size ||
		    bytes[offset + length] != text[length])
			return 0;
	}
	return length;
}

static bool ends_at(const struct fwalk_region *strings, uint64_t offset)
{
	return offset >= strings->size ||
	       !((const char *)strings->bytes)[offset];
}

static bool is_named(const struct fwalk_region *strings, uint64_t offset,
		     const char *name)
{
	size_t length = begins_with(strings, offset, name);

	return length && ends_at(strings, offset + length);
}

/*
 * GCC calls the part that it splits from f "f.cold". Symbols can share one long
 * name, so all of them together may look at only `*budget` characters.
 */
static bool names_fragment(const struct fwalk_region *strings, uint64_t offset,
			   uint64_t *budget)
{
	for (; *budget && !ends_at(strings, offset); offset++, --*budget) {
		if (begins_with(strings, offset, ".cold"))
			return true;
	}
	return false;
}

/*
 * Grows `region` to take in `part`, if the two lie as far apart in the file as
 * in memory. Otherwise the larger one stays.
 */
static void extend(struct fwalk_region *region, const struct fwalk_region *part)
{
	uint64_t distance = part->address - region->address;

	if (region->size && part->address >= region->address + region->size &&
	    part->bytes > region->bytes &&
	    (uintptr_t)part->bytes - (uintptr_t)region->bytes == distance)
		region->size = distance + part->size;
	else if (part->size > region->size)
		*region = *part;
}

/*
 * Code that can be written may be other code when it runs. It gets no rules, unless
 * the program has no other, as firmware that is linked into one segment has not.
 */
static void add_contents(struct fwalk_program *program,
			 struct fwalk_region *writable_code,
			 const struct fwalk_region *contents, bool is_writable,
			 bool is_code)
{
	if (is_code)
		extend(is_writable ? writable_code : &program->code, contents);
	else
		extend(is_writable ? &program->data : &program->rodata,
		       contents);
}

/* The ISA string, the only text among the attributes, lists each extension. */
static bool names_zcm(const struct fwalk_region *attributes)
{
	for (size_t i = 0; i < attributes->size; i++) {
		if (begins_with(attributes, i, "_zcmp") ||
		    begins_with(attributes, i, "_zcmt"))
			return true;
	}
	return false;
}

static enum fwalk_error read_symbols(const struct elf *elf,
				     const struct section *symtab,
				     struct fwalk_program *program,
				     struct space *space)
{
	const uint8_t *entry = symtab->contents.bytes;
	struct section strings, home;
	uint64_t budget;

	if (!read_section(elf, symtab->link, &strings))
		return FWALK_ERROR_BAD_ELF;
	budget = 4 * (strings.contents.size + symtab->contents.size);
	program->symbols = space_next(space);
	for (size_t i = symtab->contents.size / SYM_SIZE; i--;
	     entry += SYM_SIZE) {
		unsigned int type = entry[4] & 15, binding = entry[4] >> 4;
		bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
		struct fwalk_symbol *symbol;
		uint64_t address;

		if (!is_function &&
		    (type != STT_NOTYPE || binding == STB_LOCAL))
			continue;
		address = bytes_number(entry + 8, 8);
		if (!region_holds(&program->code, address, 2))
			continue;
		symbol = space_result(space, sizeof(*symbol));
		if (!symbol)
			return FWALK_ERROR_NO_ROOM;
		symbol->address = address;
		symbol->size = (uint32_t)bytes_number(entry + 16, 8);
		/* _init has no size, but the PLT after its section is no part of it. */
		if (!symbol->size && address != program->entry &&
		    read_section(elf, bytes_number(entry + 6, 2), &home) &&
		    home.contents.address == address)
			symbol->size = (uint32_t)home.contents.size;
		if (!is_function)
			symbol->kind = FWALK_SYMBOL_LABEL;
		else if (names_fragment(&strings.contents,
					bytes_number(entry, 4), &budget))
			symbol->kind = FWALK_SYMBOL_FRAGMENT;
		else
			symbol->kind = FWALK_SYMBOL_FUNCTION;
		program->symbol_count++;
	}
	return FWALK_OK;
}

/* A position-independent executable has the same type as a shared object. */
static bool is_shared_object(const struct elf *elf,
			     const struct fwalk_region *dynamic)
{
	const uint8_t *entry = dynamic->bytes;

	for (size_t i = dynamic->size / DYN_SIZE; i--; entry += DYN_SIZE) {
		if (bytes_number(entry, 8) == DT_FLAGS_1 &&
		    bytes_number(entry + 8, 8) & DF_1_PIE)
			return false;
	}
	return dynamic->size &&
	       bytes_number(region_at(&elf->file, 16), 2) == ET_DYN;
}

static enum fwalk_error read_sections(const struct elf *elf,
				      uint64_t names_index,
				      struct fwalk_program *program,
				      struct space *space)
{
	struct section names, section, symtab = { 0 };
	struct fwalk_region dynamic = { 0 }, writable_code = { 0 };
	uint64_t text = 0;

	if (!read_section(elf, names_index, &names))
		return FWALK_ERROR_BAD_ELF;
	for (uint64_t i = 1; i < elf->section_count; i++) {
		if (!read_section(elf, i, &section))
			return FWALK_ERROR_BAD_ELF;
		if (section.flags & SHF_COMPRESSED)
			continue;
		if (section.type == SHT_SYMTAB ||
		    (section.type == SHT_DYNSYM && !symtab.type))
			symtab = section;
		else if (section.type == SHT_DYNAMIC)
			dynamic = section.contents;
		else if (is_named(&names.contents, section.name, ".text"))
			text = section.contents.address;

		if (is_named(&names.contents, section.name, ".eh_frame"))
			program->eh_frame = section.contents;
		else if (is_named(&names.contents, section.name,
				  ".debug_frame"))
			program->debug_frame = section.contents;
		else if (is_named(&names.contents, section.name, ".riscv.jvt"))
			program->jump_vectors = section.contents;
		else if (is_named(&names.contents, section.name,
				  ".riscv.attributes"))
			program->has_zcm = names_zcm(&section.contents);
		else if (section.flags & SHF_ALLOC)
			add_contents(program, &writable_code, &section.contents,
				     section.flags & SHF_WRITE,
				     section.flags & SHF_EXECINSTR);
	}
	if (!program->code.size)
		program->code = writable_code;
	/* A linker makes up an entry point for a shared object that has none. */
	if ((!program->entry || program->entry == text) &&
	    is_shared_object(elf, &dynamic))
		program->entry = NO_ENTRY;
	return symtab.type ? read_symbols(elf, &symtab, program, space) :
			     FWALK_OK;
}

/* A file without sections still tells which of its segments is code. */
static enum fwalk_error read_segments(const struct elf *elf,
				      struct fwalk_program *program)
{
	const uint8_t *header = elf->file.bytes;
	uint64_t offset = bytes_number(header + 32, 8);
	uint64_t count = bytes_number(header + 56, 2);
	struct fwalk_region writable_code = { 0 };

	if (!region_holds(&elf->file, offset, count * PHDR_SIZE))
		return FWALK_ERROR_BAD_ELF;
	/* Address 0 of a shared object is its header, and no entry point. */
	if (!program->entry && bytes_number(header + 16, 2) == ET_DYN)
		program->entry = NO_ENTRY;
	for (header += offset; count--; header += PHDR_SIZE) {
		uint64_t type = bytes_number(header, 4);
		uint64_t flags = bytes_number(header + 4, 4);
		struct fwalk_region segment;

		if (type != PT_LOAD && type != PT_RISCV_ATTRIBUTES)
			continue;
		if (!file_part(elf, bytes_number(header + 8, 8),
			       bytes_number(header + 32, 8),
			       bytes_number(header + 16, 8), &segment))
			return FWALK_ERROR_BAD_ELF;
		if (type == PT_RISCV_ATTRIBUTES) {
			program->has_zcm = names_zcm(&segment);
			continue;
		}
		if (flags & PF_X)
			add_contents(program, &writable_code, &segment,
				     flags & PF_W, true);
		add_contents(program, NULL, &segment, flags & PF_W, false);
	}
	if (!program->code.size)
		program->code = writable_code;
	return FWALK_OK;
}

enum fwalk_error fwalk_program_from_elf(struct fwalk_program *program,
					const void *image, size_t size,
					struct fwalk_arena *arena)
{
	struct elf elf = { .file = { 0, image, size } };
	struct space space = space_open(arena);
	const uint8_t *header = image;
	uint64_t sections;
	enum fwalk_error error;

	for (size_t i = 0; i < sizeof(*program); i++)
		((char *)program)[i] = 0;
	if (size < EHDR_SIZE || !begins_with(&elf.file, 0, ELFMAG_64) ||
	    header[EI_DATA] != 1 + ISA_BIG_ENDIAN ||
	    bytes_number(header + 18, 2) != ISA_ELF_MACHINE)
		return FWALK_ERROR_BAD_ELF;
	program->entry = bytes_number(header + 24, 8);
	sections = bytes_number(header + 40, 8);
	elf.section_count = bytes_number(header + 60, 2);

	if (!elf.section_count) {
		error = read_segments(&elf, program);
	} else if (region_holds(&elf.file, sections,
				elf.section_count * SHDR_SIZE)) {
		elf.sections = header + sections;
		error = read_sections(&elf, bytes_number(header + 62, 2),
				      program, &space);
	} else {
		error = FWALK_ERROR_BAD_ELF;
	}
	if (!error && !program->code.size)
		error = FWALK_ERROR_NO_CODE;
	if (!error)
		space_keep(&space);
	return error;
}
