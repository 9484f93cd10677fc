#include "machine/flat.h"

#include <gelf.h>

#include "base/file.h"

/* An ESA/390 PSW: 31-bit addresses, with every interruption off. */
#define IPL_PSW UINT64_C(0x0008000080000000)

struct flat flat_read(const char *path)
{
	/* With its tasks built in, it may be larger than file_read() allows. */
	struct flat flat = { .elf = file_read_up_to(path, SIZE_MAX) };
	GElf_Phdr segment;
	GElf_Ehdr header;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_memory(flat.elf.bytes, flat.elf.size);
	if (!gelf_getehdr(elf, &header))
		fail_run("%s: %s", path, elf_errmsg(-1));

	/* The entry point comes first, and the segments are in order. */
	flat.entry = header.e_entry;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		if (segment.p_offset + segment.p_filesz > flat.elf.size)
			fail_run("%s is cut short", path);
		while (flat.entry + flat.bytes.size < segment.p_paddr)
			buffer_add(&flat.bytes, "", 1);
		buffer_add(&flat.bytes, flat.elf.bytes + segment.p_offset,
			   segment.p_filesz);
		flat.end = segment.p_paddr + segment.p_memsz;
	}
	elf_end(elf);
	return flat;
}

void flat_free(struct flat *flat)
{
	free(flat->elf.bytes);
	free(flat->bytes.bytes);
}

uint64_t flat_psw(const struct flat *flat)
{
	return IPL_PSW | flat->entry;
}

void flat_store(char *to, uint64_t value, size_t size)
{
	for (; size--; value >>= 8)
		to[size] = (char)value;
}
