#include "lib/elf/elf.h"

#include "lib/base/bytes.h"
#include "lib/log/log_format.h"

#ifndef PT_RISCV_ATTRIBUTES
#define PT_RISCV_ATTRIBUTES 0x70000003
#endif

#define CLASS_AT 4 /* EI_CLASS */
#define CLASS_64 2
#define DATA_AT 5 /* EI_DATA */
#define OUR_DATA (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 1 : 2)

static const char truncated[] = "the ELF file is truncated";
static const char damaged[] = "the ELF file's headers are damaged";

static bool holds(const struct elf *elf, uint64_t offset, uint64_t size)
{
	return offset <= elf->size && size <= elf->size - offset;
}

/* Copies a struct out of the file. `widths` has a digit for each member. */
static void fetch(const struct elf *elf, void *record, uint64_t offset,
		  const char *widths)
{
	for (uint8_t *to = record; *widths; widths++) {
		size_t width = (size_t)(*widths - '0');

		for (size_t i = 0; i < width; i++)
			*to++ = elf->bytes[offset +
					   (elf->swapped ? width - 1 - i : i)];
		offset += width;
	}
}

uint64_t elf_word(const struct elf *elf, uint64_t offset)
{
	uint64_t word;

	fetch(elf, &word, offset, "8");
	return word;
}

bool elf_segment(const struct elf *elf, size_t i, struct elf_segment *segment)
{
	if (i >= elf->header.e_phnum)
		return false;
	fetch(elf, segment, elf->header.e_phoff + i * sizeof(*segment),
	      "44888888");
	return true;
}

static bool elf_section(const struct elf *elf, size_t i,
			struct elf_section *section)
{
	if (!elf->header.e_shoff || i >= elf->header.e_shnum)
		return false;
	fetch(elf, section, elf->header.e_shoff + i * sizeof(*section),
	      "4488884488");
	return true;
}

bool elf_symbol(const struct elf *elf, size_t i, struct elf_symbol *symbol)
{
	if (i >= elf->symbols.sh_size / sizeof(*symbol))
		return false;
	fetch(elf, symbol, elf->symbols.sh_offset + i * sizeof(*symbol),
	      "411288");
	return true;
}

static const char *check_header(struct elf *elf,
				const struct elf_demands *demands)
{
	struct elf_header *header = &elf->header;

	if (elf->size < 4 || memcmp(elf->bytes, "\177ELF", 4) != 0)
		return "the task is not an ELF file";
	if (elf->size < sizeof(*header))
		return truncated;
	if (elf->bytes[CLASS_AT] != CLASS_64)
		return "the ELF file is not 64-bit";
	elf->swapped = elf->bytes[DATA_AT] != OUR_DATA;
	fetch(elf, &header->e_type, sizeof(header->e_ident), "2248884222222");
	if (!demands)
		return NULL;
	if (elf->swapped || header->e_machine != demands->machine)
		return "the ELF file is for another machine";
	if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
		return "the ELF file is not a linked executable";
	return NULL;
}

static const char *check_loaded(struct elf *elf,
				const struct elf_segment *segment,
				const struct elf_demands *demands)
{
	if (!holds(elf, segment->p_offset, segment->p_filesz))
		return truncated;
	if (segment->p_filesz > segment->p_memsz)
		return damaged;
	if (segment->p_memsz > UINT64_MAX - segment->p_vaddr)
		return damaged;
	if (demands && ((segment->p_vaddr < demands->lowest &&
			 elf->header.e_type == ET_EXEC) ||
			segment->p_vaddr > demands->limit ||
			segment->p_memsz > demands->limit - segment->p_vaddr))
		return "the ELF file has a segment outside a task's addresses";
	if (segment->p_vaddr < elf->high)
		return "the ELF file's segments overlap or are out of order";
	elf->high = segment->p_vaddr + segment->p_memsz;
	if (segment->p_flags & PF_X) {
		if (!elf->code_high)
			elf->code_low = segment->p_vaddr;
		elf->code_high = elf->high;
	}
	return NULL;
}

static bool find_loader(struct elf *elf, const struct elf_segment *segment)
{
	if (!segment->p_filesz ||
	    !holds(elf, segment->p_offset, segment->p_filesz) ||
	    elf->bytes[segment->p_offset + segment->p_filesz - 1])
		return false;
	elf->loader = (const char *)elf->bytes + segment->p_offset;
	return true;
}

static const char *check_segments(struct elf *elf,
				  const struct elf_demands *demands)
{
	const struct elf_header *header = &elf->header;
	struct elf_segment segment;
	bool entry_in_code = false;

	if (header->e_phentsize != sizeof(segment) || header->e_phoff % 8)
		return damaged;
	if (!holds(elf, header->e_phoff, header->e_phnum * sizeof(segment)))
		return truncated;
	for (size_t i = 0; elf_segment(elf, i, &segment); i++) {
		const char *problem;

		if (segment.p_type == PT_INTERP &&
		    !find_loader(elf, &segment) && demands)
			return damaged;
		if (!elf_is_loaded(&segment))
			continue;
		problem = check_loaded(elf, &segment, demands);
		if (problem)
			return problem;
		if (segment.p_flags & PF_X &&
		    header->e_entry - segment.p_vaddr < segment.p_filesz)
			entry_in_code = true;
	}
	if (demands && (!entry_in_code || header->e_entry % 2))
		return "the ELF file's entry point is outside its code";
	return NULL;
}

static const char *check_sections(struct elf *elf)
{
	const struct elf_header *header = &elf->header;
	struct elf_section section;

	if (!header->e_shoff || !header->e_shnum)
		return NULL;
	if (header->e_shentsize != sizeof(section) || header->e_shoff % 8 ||
	    header->e_shstrndx >= header->e_shnum)
		return damaged;
	if (!holds(elf, header->e_shoff, header->e_shnum * sizeof(section)))
		return truncated;
	for (size_t i = 0; elf_section(elf, i, &section); i++) {
		if (section.sh_type == SHT_NOBITS && i == header->e_shstrndx)
			return damaged;
		if (section.sh_type != SHT_NOBITS &&
		    !holds(elf, section.sh_offset, section.sh_size))
			return truncated;
		if ((section.sh_type == SHT_SYMTAB ||
		     section.sh_type == SHT_DYNSYM) &&
		    elf->symbols.sh_type != SHT_SYMTAB)
			elf->symbols = section;
	}
	return elf->symbols.sh_offset % 8 ? damaged : NULL;
}

const char *elf_open(struct elf *elf, const void *bytes, size_t size,
		     const struct elf_demands *demands)
{
	*elf = (struct elf){ .bytes = bytes, .size = size };
	return check_header(elf, demands)	    ?:
		       check_segments(elf, demands) ?:
						      check_sections(elf);
}

struct elf_section elf_section_named(const struct elf *elf, const char *name)
{
	size_t length = strlen(name) + 1;
	struct elf_section names = { 0 }, section;

	elf_section(elf, elf->header.e_shstrndx, &names);
	for (size_t i = 0; elf_section(elf, i, &section); i++)
		if (section.sh_type != SHT_NOBITS &&
		    section.sh_name + length <= names.sh_size &&
		    !memcmp(elf->bytes + names.sh_offset + section.sh_name,
			    name, length))
			return section;
	return (struct elf_section){ 0 };
}

struct elf_section elf_sframe(const struct elf *elf)
{
	struct elf_section section = elf_section_named(elf, ".sframe");
	struct elf_segment segment;

	for (size_t i = 0; !section.sh_type && elf_segment(elf, i, &segment);
	     i++)
		if (segment.p_type == ELF_PT_GNU_SFRAME && segment.p_filesz &&
		    holds(elf, segment.p_offset, segment.p_filesz))
			section = (struct elf_section){
				.sh_type = ELF_SHT_GNU_SFRAME,
				.sh_addr = segment.p_vaddr,
				.sh_offset = segment.p_offset,
				.sh_size = segment.p_filesz,
			};
	return section;
}

bool elf_is_newlib_task(const struct elf *elf)
{
	static const uint32_t types[] = {
		PT_LOAD, PT_LOAD, PT_LOAD, PT_TLS, PT_GNU_EH_FRAME, PT_GNU_STACK
	};
	struct elf_segment segment;
	size_t matched = 0;

	for (size_t i = 0; elf_segment(elf, i, &segment); i++) {
		if (segment.p_type == PT_RISCV_ATTRIBUTES)
			continue;
		if (matched == COUNT_OF(types) ||
		    segment.p_type != types[matched++])
			return false;
	}
	return matched == COUNT_OF(types);
}

uint32_t elf_identity(const void *bytes, size_t size)
{
	struct elf_segment segment;
	const char *file = bytes;
	uint32_t crc = 0;
	struct elf elf;

	if (elf_open(&elf, bytes, size, NULL))
		return 0;
	for (size_t i = 0; elf_segment(&elf, i, &segment); i++) {
		uint64_t at = elf.header.e_phoff + i * sizeof(segment);
		uint64_t end = segment.p_offset + segment.p_filesz;
		/* A segment may take in the headers, which strip rewrites. */
		uint64_t start = sizeof(elf.header) +
				 elf.header.e_phnum * sizeof(segment);

		if (!elf_is_loaded(&segment))
			continue;
		crc = log_crc(crc,
			      file + at + offsetof(struct elf_segment, p_vaddr),
			      8);
		if (start < segment.p_offset)
			start = segment.p_offset;
		if (start < end)
			crc = log_crc(crc, file + start, end - start);
	}
	return crc;
}
