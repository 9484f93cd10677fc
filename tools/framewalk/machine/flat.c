#include "machine/flat.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

/* An ESA/390 PSW: 31-bit addresses, with every interruption off. */
#define IPL_PSW UINT64_C(0x0008000080000000)

/* With its tasks built in, it may be larger than file_read() allows. */
static struct buffer read_whole(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct buffer file = { 0 };
	ssize_t size = fd < 0 ? -1 : 1;

	while (size > 0)
		size = buffer_read(&file, fd);
	if (size < 0)
		message_fail(STATUS_RUN_FAILED, "%s: %m", path);
	close(fd);
	return file;
}

struct flat flat_read(const char *path)
{
	struct flat flat = { .elf = read_whole(path) };
	GElf_Phdr segment;
	GElf_Ehdr header;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_memory(flat.elf.bytes, flat.elf.size);
	if (!gelf_getehdr(elf, &header))
		message_fail(STATUS_RUN_FAILED, "%s: %s", path, elf_errmsg(-1));

	/* The entry point comes first, and the segments are in order. */
	flat.entry = header.e_entry;
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		if (segment.p_offset + segment.p_filesz > flat.elf.size)
			message_fail(STATUS_RUN_FAILED, "%s is cut short",
				     path);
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
