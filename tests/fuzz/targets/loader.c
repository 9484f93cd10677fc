/* The input is a task's ELF file, checked for all that the loader trusts. */
#include "fuzz.h"

#include "lib/elf/elf.h"

static const struct elf_demands demands = { .machine = EM_RISCV,
					    .lowest = 0x1000,
					    .limit = 0x80000000 };

static void check_segments(const struct elf *elf)
{
	uint64_t high = demands.lowest;
	struct elf_segment segment;

	for (size_t i = 0; elf_segment(elf, i, &segment); i++) {
		if (!elf_is_loaded(&segment))
			continue;
		REQUIRE(segment.p_offset <= elf->size &&
			segment.p_filesz <= elf->size - segment.p_offset);
		REQUIRE(segment.p_filesz <= segment.p_memsz);
		REQUIRE(segment.p_vaddr >= high);
		high = segment.p_vaddr + segment.p_memsz;
		REQUIRE(high > segment.p_vaddr && high <= demands.limit);
	}
	REQUIRE(high == elf->high);
	REQUIRE(elf->code_low <= elf->header.e_entry &&
		elf->header.e_entry < elf->code_high);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct elf_section section;
	struct elf_symbol symbol;
	struct elf elf;

	/* This takes files of any machine and either byte order. */
	elf_identity(data, size);
	if (elf_open(&elf, data, size, &demands))
		return 0;
	check_segments(&elf);
	section = elf_section_named(&elf, ".eh_frame");
	REQUIRE(section.sh_offset <= size &&
		section.sh_size <= size - section.sh_offset);
	for (size_t i = 0; elf_symbol(&elf, i, &symbol); i++)
		elf_is_function(&symbol);
	return 0;
}
