/*
 * The file's bytes stay where they are, and these are appended:
 *
 *	program headers | .sframe | section names | section headers
 *	\-- a new PT_LOAD -------/
 *
 * The old program headers have no room for two more. ld.so, and Linux before 5.18,
 * take the new ones to be loaded e_phoff bytes after the ELF header. So the file is
 * first padded to the end of its .bss.
 */
#include "program/sframe_elf.h"

#include "lib/elf/elf.h"
#include "program/elf_check.h"
#include "program/sframe.h"

#define PAGE 4096
#define ALIGNMENT 8

struct copy {
	const struct program *program;
	Elf *elf;
	Elf64_Ehdr header;
	ARRAY(Elf64_Phdr) segments;
	struct buffer bytes;
};

static uint64_t aligned(uint64_t number, uint64_t unit)
{
	return (number + unit - 1) / unit * unit;
}

static void pad(struct copy *copy, uint64_t size)
{
	size_t more = size - copy->bytes.size;
	void *zeros = zeroed(more + 1, 1);

	buffer_add(&copy->bytes, zeros, more);
	free(zeros);
}

/* Puts structures into the file's byte order, in place. */
static void *translated(const struct copy *copy, void *items, size_t size,
			Elf_Type type)
{
	Elf_Data data = { items, type, EV_CURRENT, .d_size = size };

	elf64_xlatetof(&data, &data, copy->header.e_ident[EI_DATA]);
	return items;
}

/* Returns where the new segment goes, and leaves out any old PT_GNU_SFRAME. */
static Elf64_Phdr read_segments(struct copy *copy)
{
	uint64_t base = UINT64_MAX, end = 0, offset;
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(copy->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && base == UINT64_MAX)
			base = segment.p_vaddr - segment.p_offset;
		if (segment.p_type == PT_LOAD &&
		    segment.p_vaddr + segment.p_memsz > end)
			end = segment.p_vaddr + segment.p_memsz;
		if (segment.p_type != ELF_PT_GNU_SFRAME)
			*array_add(&copy->segments) = segment;
	}
	if (end - base > PROGRAM_MODULE_LIMIT)
		fail_input(
			"%s spans more than %zu MB of addresses, and a copy with a loaded .sframe would be as large",
			copy->program->path, PROGRAM_MODULE_LIMIT >> 20);
	offset = aligned(end - base > copy->bytes.size ? end - base :
							 copy->bytes.size,
			 PAGE);
	return (Elf64_Phdr){ PT_LOAD,	    PF_R,	   offset,
			     base + offset, base + offset, .p_align = PAGE };
}

/* The part of `load` that has `size` bytes, after the first `skipped`. */
static Elf64_Phdr part_of(const Elf64_Phdr *load, uint32_t type,
			  uint64_t skipped, uint64_t size)
{
	return (Elf64_Phdr){ .p_type = type,
			     .p_flags = PF_R,
			     .p_offset = load->p_offset + skipped,
			     .p_vaddr = load->p_vaddr + skipped,
			     .p_paddr = load->p_paddr + skipped,
			     .p_filesz = size,
			     .p_memsz = size,
			     .p_align = ALIGNMENT };
}

/* Returns the PT_GNU_SFRAME. */
static Elf64_Phdr add_segments(struct copy *copy,
			       const struct fwalk_table *table)
{
	Elf64_Phdr load = read_segments(copy), sframe;
	size_t size = (copy->segments.count + 2) * sizeof(load);
	struct fwalk_region section = sframe_from_table(
		copy->program->isa, table, load.p_vaddr + size);

	load.p_filesz = load.p_memsz = size + section.size;
	sframe = part_of(&load, ELF_PT_GNU_SFRAME, size, section.size);
	array_each(segment, &copy->segments)
		if (segment->p_type == PT_PHDR)
			*segment = part_of(&load, PT_PHDR, 0, size);
	*array_add(&copy->segments) = load;
	*array_add(&copy->segments) = sframe;
	copy->header.e_phoff = load.p_offset;
	copy->header.e_phnum = (uint16_t)copy->segments.count;

	pad(copy, load.p_offset);
	buffer_add(&copy->bytes,
		   translated(copy, copy->segments.item, size, ELF_T_PHDR),
		   size);
	buffer_add(&copy->bytes, section.bytes, section.size);
	return sframe;
}

/* The header of an old .sframe is used again, so that no index changes. */
static void add_section(struct copy *copy, const Elf64_Phdr *sframe)
{
	size_t count = copy->header.e_shnum, index = count;
	Elf64_Shdr *sections = zeroed(count + 1, sizeof(*sections));
	Elf64_Shdr *names = &sections[copy->header.e_shstrndx];

	for (size_t i = 0; i < count; i++) {
		const char *name;

		gelf_getshdr(elf_getscn(copy->elf, i), &sections[i]);
		name = elf_strptr(copy->elf, copy->header.e_shstrndx,
				  sections[i].sh_name);
		if (name && text_equal(name, ".sframe"))
			index = i;
	}
	sections[index] = (Elf64_Shdr){ .sh_name = (uint32_t)names->sh_size,
					.sh_type = ELF_SHT_GNU_SFRAME,
					.sh_flags = SHF_ALLOC,
					.sh_addr = sframe->p_vaddr,
					.sh_offset = sframe->p_offset,
					.sh_size = sframe->p_filesz,
					.sh_addralign = ALIGNMENT };
	buffer_add(&copy->bytes, copy->program->image.bytes + names->sh_offset,
		   names->sh_size);
	names->sh_offset = copy->bytes.size - names->sh_size;
	buffer_add(&copy->bytes, ".sframe", sizeof(".sframe"));
	names->sh_size += sizeof(".sframe");

	pad(copy, aligned(copy->bytes.size, ALIGNMENT));
	count += index == count;
	copy->header.e_shoff = copy->bytes.size;
	copy->header.e_shnum = (uint16_t)count;
	buffer_add(&copy->bytes,
		   translated(copy, sections, count * sizeof(*sections),
			      ELF_T_SHDR),
		   count * sizeof(*sections));
}

struct buffer sframe_elf_copy(const struct program *program,
			      const struct fwalk_table *table, size_t *size)
{
	struct copy copy = { .program = program };
	Elf64_Phdr sframe;

	buffer_add(&copy.bytes, program->image.bytes, program->image.size);
	copy.elf = elf_check_open(program->path, &program->image);
	gelf_getehdr(copy.elf, &copy.header);
	sframe = add_segments(&copy, table);
	if (elf_strptr(copy.elf, copy.header.e_shstrndx, 0) &&
	    copy.header.e_shstrndx < copy.header.e_shnum)
		add_section(&copy, &sframe);
	memcpy(copy.bytes.bytes,
	       translated(&copy, &copy.header, sizeof(copy.header), ELF_T_EHDR),
	       sizeof(copy.header));
	*size = sframe.p_filesz;
	return copy.bytes;
}
