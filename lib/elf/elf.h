/*
 * Reading a 64-bit ELF file of either byte order. elf_open() checks everything
 * that the other functions and the loader go on to trust.
 */
#ifndef ELF_H
#define ELF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if __STDC_HOSTED__
#include <elf.h>
#else
#define ET_EXEC 2
#define ET_DYN 3

#define PT_LOAD 1
#define PT_DYNAMIC 2
#define PT_INTERP 3
#define PT_TLS 7
#define PT_GNU_EH_FRAME 0x6474e550
#define PT_GNU_STACK 0x6474e551
#define PF_X 1u
#define PF_W 2u

#define SHT_SYMTAB 2
#define SHT_NOBITS 8
#define SHT_DYNSYM 11
#define STT_NOTYPE 0
#define STT_FUNC 2
#define STT_GNU_IFUNC 10
#define STB_LOCAL 0
#define SHN_UNDEF 0
#endif

/* The <elf.h> of Debian 12 lacks these. */
#define ELF_PT_GNU_SFRAME 0x6474e554
#define ELF_SHT_GNU_SFRAME 0x6ffffff4

struct elf_header {
	uint8_t e_ident[16];
	uint16_t e_type, e_machine;
	uint32_t e_version;
	uint64_t e_entry, e_phoff, e_shoff;
	uint32_t e_flags;
	uint16_t e_ehsize, e_phentsize, e_phnum;
	uint16_t e_shentsize, e_shnum, e_shstrndx;
};

struct elf_segment {
	uint32_t p_type, p_flags;
	uint64_t p_offset, p_vaddr, p_paddr, p_filesz, p_memsz, p_align;
};

struct elf_section {
	uint32_t sh_name, sh_type;
	uint64_t sh_flags, sh_addr, sh_offset, sh_size;
	uint32_t sh_link, sh_info;
	uint64_t sh_addralign, sh_entsize;
};

struct elf_symbol {
	uint32_t st_name;
	uint8_t st_info, st_other;
	uint16_t st_shndx;
	uint64_t st_value, st_size;
};

/* What the loader can accept. */
struct elf_demands {
	uint16_t machine;
	uint64_t lowest; /* unless the file can go anywhere */
	uint64_t limit;
};

struct elf {
	const uint8_t *bytes;
	size_t size;
	bool swapped; /* its byte order is not ours */
	struct elf_header header;
	struct elf_section symbols; /* .symtab, or else .dynsym, or zeros */
	const char *loader; /* the path of its ld.so, or NULL */
	/* From the first executable segment to the end of the last. */
	uint64_t code_low;
	uint64_t code_high;
	/* The end of the last segment. */
	uint64_t high;
};

/* Returns NULL, or what is wrong with the file. `demands` may be NULL. */
const char *elf_open(struct elf *elf, const void *bytes, size_t size,
		     const struct elf_demands *demands);

/* These return false past the last one. */
bool elf_segment(const struct elf *elf, size_t i, struct elf_segment *segment);
bool elf_symbol(const struct elf *elf, size_t i, struct elf_symbol *symbol);

/* The 8-byte word at `offset`, which lies in the file. */
uint64_t elf_word(const struct elf *elf, uint64_t offset);

/* A section with contents, or one of zeros if there is none of that name. */
struct elf_section elf_section_named(const struct elf *elf, const char *name);

/* The .sframe section, or else the PT_GNU_SFRAME segment as one; or zeros. */
struct elf_section elf_sframe(const struct elf *elf);

/* The section that holds the names of elf->symbols. The last may lack its zero byte. */
static inline struct elf_section elf_symbol_names(const struct elf *elf)
{
	return elf_section_named(elf, elf->symbols.sh_type == SHT_DYNSYM ?
					      ".dynstr" :
					      ".strtab");
}

static inline bool elf_is_loaded(const struct elf_segment *segment)
{
	return segment->p_type == PT_LOAD && segment->p_memsz;
}

/* Assembly often gives its functions no type. */
static inline bool elf_is_function(const struct elf_symbol *symbol)
{
	int type = symbol->st_info & 15;

	return symbol->st_shndx != SHN_UNDEF &&
	       (type == STT_FUNC || type == STT_GNU_IFUNC ||
		(type == STT_NOTYPE && symbol->st_info >> 4 != STB_LOCAL));
}

/* Whether its segments are those of linker/task.ld. */
bool elf_is_newlib_task(const struct elf *elf);

/*
 * The number by which a log says which program ran: a CRC-32 of what the file
 * loads, and where. A stripped copy is so the same program.
 */
uint32_t elf_identity(const void *bytes, size_t size);

#endif
