/* The input is a task's ELF file, checked for all that the loader trusts. */
#include "fuzz.h"

#include "lib/elf/elf.h"

#define EM_RISCV 243

static const struct elf_demands demands = { .machine = EM_RISCV,
					    .lowest = 0x1000,
					    .limit = 0x80000000 };

static void check_segments(const struct elf *elf)
{
	uint64_t high = demands.lowest;

	for (size_t i = 0; i < elf->header->e_phnum; i++) {
		const struct elf_segment *segment = &elf->segments[i];

		if (!elf_is_loaded(segment))
			continue;
		REQUIRE(segment->p_offset <= elf->size &&
			segment->p_filesz <= elf->size - segment->p_offset);
		REQUIRE(segment->p_filesz <= segment->p_memsz);
		REQUIRE(segment->p_vaddr >= high);
		high = segment->p_vaddr + segment->p_memsz;
		REQUIRE(high > segment->p_vaddr && high <= demands.limit);
	}
	REQUIRE(high == elf->high);
	REQUIRE(elf->code_low <= elf->header->e_entry &&
		elf->header->e_entry < elf->code_high);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const void *part;
	struct elf elf;
	size_t count;

	if (elf_open(&elf, data, size, &demands))
		return 0;
	check_segments(&elf);
	elf_identity(&elf);
	part = elf_section_named(&elf, ".eh_frame", &count);
	REQUIRE(fuzz_inside(part, count, data, size));
	part = elf_symbols(&elf, &count);
	REQUIRE(fuzz_inside(part, count * sizeof(struct elf_symbol), data,
			    size));
	REQUIRE((uintptr_t)part % 8 == 0);
	return 0;
}
