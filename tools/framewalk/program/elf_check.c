#include "program/elf_check.h"

bool elf_check_magic(const struct buffer *file)
{
	return file->size >= SELFMAG && !memcmp(file->bytes, ELFMAG, SELFMAG);
}

static _Noreturn void reject_damaged(const char *name)
{
	fail_input("%s is damaged: %s", name, elf_errmsg(-1));
}

Elf *elf_check_open(const char *name, const struct buffer *file)
{
	Elf *elf;

	elf_version(EV_CURRENT);
	if (elf_check_magic(file) && file->size < sizeof(Elf64_Ehdr))
		fail_input("%s is truncated: it ends inside the ELF header",
			   name);
	elf = elf_memory(file->bytes, file->size);
	if (!elf)
		reject_damaged(name);
	return elf;
}

static const char *machine_name(unsigned int machine)
{
	switch (machine) {
	case EM_X86_64:
		return "x86-64";
	case EM_AARCH64:
		return "AArch64";
	case EM_PPC64:
		return "PowerPC";
	default:
		return text_format("ELF machine %u", machine);
	}
}

static const struct isa *check_header(const char *name, Elf *elf,
				      GElf_Ehdr *header)
{
	const struct isa *isa;

	if (!gelf_getehdr(elf, header))
		fail_input("%s has a damaged ELF header", name);
	if (header->e_ident[EI_CLASS] != ELFCLASS64)
		fail_input(
			"%s is a 32-bit ELF file; only 64-bit ones are supported",
			name);
	isa = isa_by_machine(header->e_machine);
	if (!isa)
		fail_input(
			"%s is for another machine (%s), not riscv64 or s390x",
			name, machine_name(header->e_machine));
	if (header->e_ident[EI_DATA] != isa->elf_data)
		fail_input("%s has the wrong byte order for %s", name,
			   isa->name);
	return isa;
}

const struct isa *elf_check_object(const char *name, const struct buffer *file)
{
	Elf *elf = elf_check_open(name, file);
	Elf_Cmd next = ELF_C_READ_MMAP;
	GElf_Ehdr header;
	Elf *member;

	if (elf_kind(elf) == ELF_K_ELF)
		return check_header(name, elf, &header);
	if (elf_kind(elf) != ELF_K_AR)
		return NULL; /* the linker knows more formats than we do */
	while ((member = elf_begin(-1, next, elf))) {
		if (elf_kind(member) == ELF_K_ELF)
			return check_header(name, member, &header);
		next = elf_next(member);
		elf_end(member);
	}
	return NULL;
}

static bool has_executable_note(Elf *elf)
{
	GElf_Shdr note;

	return elf_check_section(elf, ".note.GNU-stack", &note) &&
	       note.sh_flags & SHF_EXECINSTR;
}

bool elf_check_executable_stack(const char *name, const struct buffer *file)
{
	Elf *elf = elf_check_open(name, file);
	bool asks = has_executable_note(elf);
	Elf_Cmd next = ELF_C_READ_MMAP;
	Elf *member;

	while (elf_kind(elf) == ELF_K_AR &&
	       (member = elf_begin(-1, next, elf))) {
		asks |= has_executable_note(member);
		next = elf_next(member);
		elf_end(member);
	}
	elf_end(elf);
	return asks;
}

bool elf_check_writable(Elf *elf, uint64_t address)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD &&
		    address - segment.p_vaddr < segment.p_memsz)
			return segment.p_flags & PF_W;
	return false;
}

static void check_extent(const char *name, const struct buffer *file,
			 const char *part, uint64_t offset, uint64_t size)
{
	if (size && (offset > file->size || size > file->size - offset))
		fail_input(
			"%s is truncated: it has %zu bytes, and ends before %s does",
			name, file->size, part);
}

static void check_header_tables(const char *name, const struct buffer *file,
				const GElf_Ehdr *header)
{
	check_extent(name, file, "the program header table", header->e_phoff,
		     header->e_phnum * sizeof(Elf64_Phdr));
	check_extent(name, file, "the section header table", header->e_shoff,
		     header->e_shnum * sizeof(Elf64_Shdr));
}

/* Returns whether the entry point is in an executable segment. */
static bool check_segments(const char *name, const struct buffer *file,
			   Elf *elf, const GElf_Ehdr *header)
{
	bool has_entry = false;
	GElf_Phdr segment;

	for (int i = 0; i < header->e_phnum; i++) {
		if (!gelf_getphdr(elf, i, &segment))
			reject_damaged(name);
		if (segment.p_type != PT_LOAD)
			continue;
		check_extent(name, file, "a segment", segment.p_offset,
			     segment.p_filesz);
		if ((segment.p_flags & PF_X) &&
		    header->e_entry - segment.p_vaddr < segment.p_filesz)
			has_entry = true;
	}
	return has_entry;
}

/* Returns whether the entry point is in a code section, if there are any. */
static bool check_sections(const char *name, const struct buffer *file,
			   Elf *elf, const GElf_Ehdr *header)
{
	bool has_entry = !header->e_shnum;
	Elf_Scn *each = NULL;
	GElf_Shdr section;

	while ((each = elf_nextscn(elf, each))) {
		if (!gelf_getshdr(each, &section))
			reject_damaged(name);
		if (section.sh_type != SHT_NOBITS)
			check_extent(name, file, "a section", section.sh_offset,
				     section.sh_size);
		if ((section.sh_flags & SHF_EXECINSTR) &&
		    header->e_entry - section.sh_addr < section.sh_size)
			has_entry = true;
	}
	return has_entry;
}

const struct isa *elf_check_task(const char *name, const struct buffer *file)
{
	Elf *elf = elf_check_open(name, file);
	GElf_Ehdr header;
	const struct isa *isa = check_header(name, elf, &header);
	bool in_segment, in_section;

	check_header_tables(name, file, &header);
	in_segment = check_segments(name, file, elf, &header);
	in_section = check_sections(name, file, elf, &header);
	elf_end(elf);

	if (header.e_type == ET_REL)
		fail_input(
			"%s is an object file; give it a name that ends in .o, and it will be linked",
			name);
	if (header.e_type == ET_DYN && !in_section &&
	    elf_check_is_library(name, file))
		fail_input("%s is a shared library, and not a program", name);
	if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
		fail_input("%s is not an executable ELF file", name);
	if (!in_segment || !in_section)
		fail_input("%s has its entry point, 0x%" PRIx64
			   ", outside its code",
			   name, header.e_entry);
	if (header.e_entry % 2)
		fail_input(
			"%s has its entry point at an odd address, 0x%" PRIx64,
			name, header.e_entry);
	return isa;
}

const struct isa *elf_check_whole(const char *name, const struct buffer *file)
{
	const struct isa *isa;
	GElf_Ehdr header;
	Elf *elf;

	if (!elf_check_magic(file))
		fail_input("%s is not an ELF file", name);
	elf = elf_check_open(name, file);
	isa = check_header(name, elf, &header);
	check_header_tables(name, file, &header);
	check_sections(name, file, elf, &header);
	elf_end(elf);
	return isa;
}

const struct isa *elf_check_module(const char *name, const struct buffer *file)
{
	const struct isa *isa = elf_check_whole(name, file);
	Elf *elf = elf_check_open(name, file);
	GElf_Ehdr header;

	gelf_getehdr(elf, &header);
	if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
		fail_input("%s is neither an executable nor a shared object",
			   name);
	elf_end(elf);
	return isa;
}

static bool has_pie_flag(Elf *elf)
{
	GElf_Shdr section;
	Elf_Data *data = NULL;
	GElf_Dyn entry;

	if (elf_check_section(elf, ".dynamic", &section))
		data = elf_getdata_rawchunk(elf, (int64_t)section.sh_offset,
					    section.sh_size, ELF_T_DYN);
	for (int i = 0; data && gelf_getdyn(data, i, &entry); i++)
		if (entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE)
			return true;
	return false;
}

bool elf_check_is_library(const char *name, const struct buffer *file)
{
	Elf *elf = elf_check_open(name, file);
	GElf_Ehdr header;
	bool is_library = gelf_getehdr(elf, &header) &&
			  header.e_type == ET_DYN && !has_pie_flag(elf);

	elf_end(elf);
	return is_library;
}

bool elf_check_section(Elf *elf, const char *name, GElf_Shdr *section)
{
	Elf_Scn *each = NULL;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return false;
	while ((each = elf_nextscn(elf, each)) && gelf_getshdr(each, section)) {
		const char *own = elf_strptr(elf, names, section->sh_name);

		if (own && text_equal(own, name))
			return true;
	}
	return false;
}

bool elf_check_compressed_cfi(Elf *elf)
{
	GElf_Shdr section;

	return elf_check_section(elf, ".zdebug_frame", &section) ||
	       (elf_check_section(elf, ".debug_frame", &section) &&
		(section.sh_flags & SHF_COMPRESSED));
}
