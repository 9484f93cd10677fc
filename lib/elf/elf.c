#include "lib/elf/elf.h"

#include "lib/base/bytes.h"
#include "lib/log/identity.h"

#define EI_CLASS 4
#define EI_DATA 5
#define ELFCLASS64 2
#define OUR_DATA (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 1 : 2)

static const char truncated[] = "the ELF file is truncated";
static const char damaged[] = "the ELF file's headers are damaged";
static const char dynamic[] =
	"the ELF file is dynamic or position-independent; link it with -static";

static bool holds(const struct elf *elf, uint64_t offset, uint64_t size)
{
	return offset <= elf->size && size <= elf->size - offset;
}

static const char *check_header(const struct elf *elf, uint16_t machine)
{
	const struct elf_header *header = elf->header;

	if (elf->size < 4 || memcmp(elf->bytes, "\177ELF", 4) != 0)
		return "the task is not an ELF file";
	if (elf->size < sizeof(*header))
		return truncated;
	if (header->e_ident[EI_CLASS] != ELFCLASS64)
		return "the ELF file is not 64-bit";
	if (header->e_ident[EI_DATA] != OUR_DATA ||
	    header->e_machine != machine)
		return "the ELF file is for another machine";
	if (header->e_type == ET_DYN)
		return dynamic;
	if (header->e_type != ET_EXEC)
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
	if (segment->p_vaddr < demands->lowest ||
	    segment->p_vaddr > demands->limit ||
	    segment->p_memsz > demands->limit - segment->p_vaddr)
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

static const char *check_segments(struct elf *elf,
				  const struct elf_demands *demands)
{
	const struct elf_header *header = elf->header;
	bool entry_in_code = false;

	if (header->e_phentsize != sizeof(*elf->segments) ||
	    header->e_phoff % 8)
		return damaged;
	if (!holds(elf, header->e_phoff,
		   header->e_phnum * sizeof(*elf->segments)))
		return truncated;
	elf->segments = (const void *)(elf->bytes + header->e_phoff);
	for (size_t i = 0; i < header->e_phnum; i++) {
		const struct elf_segment *segment = &elf->segments[i];
		const char *problem;

		if (segment->p_type == PT_INTERP ||
		    segment->p_type == PT_DYNAMIC)
			return dynamic;
		if (!elf_is_loaded(segment))
			continue;
		problem = check_loaded(elf, segment, demands);
		if (problem)
			return problem;
		if (segment->p_flags & PF_X &&
		    header->e_entry - segment->p_vaddr < segment->p_filesz)
			entry_in_code = true;
	}
	if (!entry_in_code || header->e_entry % 2)
		return "the ELF file's entry point is outside its code";
	return NULL;
}

static const char *check_sections(struct elf *elf)
{
	const struct elf_header *header = elf->header;

	if (!header->e_shoff || !header->e_shnum)
		return NULL;
	if (header->e_shentsize != sizeof(*elf->sections) ||
	    header->e_shoff % 8 || header->e_shstrndx >= header->e_shnum)
		return damaged;
	if (!holds(elf, header->e_shoff,
		   header->e_shnum * sizeof(*elf->sections)))
		return truncated;
	elf->sections = (const void *)(elf->bytes + header->e_shoff);
	elf->section_count = header->e_shnum;
	if (elf->sections[header->e_shstrndx].sh_type == SHT_NOBITS)
		return damaged;
	for (size_t i = 0; i < elf->section_count; i++) {
		const struct elf_section *section = &elf->sections[i];

		if (section->sh_type != SHT_NOBITS &&
		    !holds(elf, section->sh_offset, section->sh_size))
			return truncated;
		if (section->sh_type == SHT_SYMTAB && section->sh_offset % 8)
			return damaged;
	}
	return NULL;
}

const char *elf_open(struct elf *elf, const void *bytes, size_t size,
		     const struct elf_demands *demands)
{
	const char *problem;

	*elf = (struct elf){ .bytes = bytes, .size = size, .header = bytes };
	problem = check_header(elf, demands->machine);
	if (!problem)
		problem = check_segments(elf, demands);
	return problem ? problem : check_sections(elf);
}

struct elf elf_of_ours(const void *bytes, size_t size)
{
	struct elf elf = { .bytes = bytes, .size = size, .header = bytes };

	check_sections(&elf);
	return elf;
}

uint32_t elf_identity(const struct elf *elf)
{
	return identity_of((const char *)elf->bytes);
}

const void *elf_section_named(const struct elf *elf, const char *name,
			      size_t *size)
{
	size_t length = strlen(name) + 1;

	for (size_t i = 0; i < elf->section_count; i++) {
		const struct elf_section *section = &elf->sections[i];
		const struct elf_section *names =
			&elf->sections[elf->header->e_shstrndx];

		if (section->sh_type == SHT_NOBITS ||
		    section->sh_name + length > names->sh_size ||
		    memcmp(elf->bytes + names->sh_offset + section->sh_name,
			   name, length) != 0)
			continue;
		*size = section->sh_size;
		return elf->bytes + section->sh_offset;
	}
	*size = 0;
	return NULL;
}

const struct elf_symbol *elf_symbols(const struct elf *elf, size_t *count)
{
	for (size_t i = 0; i < elf->section_count; i++) {
		const struct elf_section *section = &elf->sections[i];

		if (section->sh_type != SHT_SYMTAB)
			continue;
		*count = section->sh_size / sizeof(struct elf_symbol);
		return (const void *)(elf->bytes + section->sh_offset);
	}
	*count = 0;
	return NULL;
}
