/*
 * A stripped file has lost most of its names, but not the bounds of its functions:
 * each has an FDE, and .eh_frame_hdr lists those in the order of their addresses.
 */
#include <dwarf.h>
#include <endian.h>

#include "base/phrase.h"
#include "program/object.h"

/* The only form of the header that linkers write: a version, and three encodings. */
static const char usual_form[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4,
				   DW_EH_PE_udata4,
				   DW_EH_PE_datarel | DW_EH_PE_sdata4 };

/* Offsets in the header, and in an FDE. */
#define HEADER_COUNT 8
#define HEADER_TABLE 12
#define FDE_START 8
#define FDE_SIZE 12

/* The four bytes at that offset of the file, as a signed number; or 0. */
static uint64_t read_word(const struct program *file, uint64_t offset)
{
	uint32_t word = 0;

	if (offset <= file->image.size - sizeof(word))
		memcpy(&word, file->image.bytes + offset, sizeof(word));
	return (uint64_t)(int32_t)(file->isa->elf_data == ELFDATA2MSB ?
					   be32toh(word) :
					   le32toh(word));
}

/* One segment loads both sections, so a distance is the same in the file. */
static void read_list(struct object *object, const GElf_Phdr *header)
{
	const struct program *file = object->program;
	uint64_t count = read_word(file, header->p_offset + HEADER_COUNT);

	if (header->p_offset > file->image.size - HEADER_TABLE ||
	    memcmp(file->image.bytes + header->p_offset, usual_form,
		   sizeof(usual_form)) != 0 ||
	    count > file->image.size / 8)
		return;
	for (uint64_t i = 0; i < count; i++) {
		uint64_t row = header->p_offset + HEADER_TABLE + 8 * i;
		uint64_t start = read_word(file, row);
		uint64_t fde = read_word(file, row + 4);
		uint64_t at = header->p_offset + fde;
		struct code_symbol function = { .start = header->p_vaddr +
							 start };

		function.end = function.start + read_word(file, at + FDE_SIZE);
		/* An FDE in another encoding does not agree with the list. */
		if (fde + FDE_START + read_word(file, at + FDE_START) !=
			    start ||
		    object_symbol(object, function.start))
			continue;
		function.name = function.readable =
			phrase("[%s+0x%" PRIx64 "]", phrase_utf8(file->name),
			       function.start);
		*array_add(&object->unnamed) = function;
	}
}

void unnamed_read(struct object *object)
{
	GElf_Phdr header;

	for (int i = 0; gelf_getphdr(object->elf, i, &header); i++)
		if (header.p_type == PT_GNU_EH_FRAME && !object->unnamed.count)
			read_list(object, &header);
}
