/* DWARF's ways of writing a number. */
#include "reader.h"
#include "recipe.h"

#define DW_EH_PE_uleb128 0x01
#define DW_EH_PE_signed 0x08
#define DW_EH_PE_pcrel 0x10

uint64_t fwalk_read_number(struct reader *reader, unsigned int size)
{
	uint64_t number = 0;

	region_read(&reader->rest, reader->rest.address, size, &number);
	reader_skip(reader, size);
	return number;
}

static uint64_t read_leb(struct reader *reader, bool is_signed)
{
	uint64_t number = 0, byte;
	unsigned int bits = 0;

	do {
		byte = fwalk_read_number(reader, 1);
		if (bits < 64) {
			number |= (byte & 0x7f) << bits;
			bits += 7;
		}
	} while (byte & 0x80);
	return is_signed && bits < 64 ? (uint64_t)sign_extend(number, bits) :
					number;
}

uint64_t fwalk_read_uleb(struct reader *reader)
{
	return read_leb(reader, false);
}

uint64_t fwalk_read_sleb(struct reader *reader)
{
	return read_leb(reader, true);
}

uint64_t fwalk_read_dwarf_constant(struct reader *reader, unsigned int op)
{
	unsigned int size = 1u << (op - DW_OP_const1u) / 2;

	if (op > DW_OP_const8s)
		return read_leb(reader, op == DW_OP_consts);
	return widen(fwalk_read_number(reader, size), size, op & 1);
}

/*
 * Neither ABI defines a text or data base for the other relative encodings, so
 * they fail.
 */
uint64_t fwalk_read_pointer(struct reader *reader, unsigned int encoding)
{
	static const uint8_t sizes[8] = { 8, 0, 2, 4, 8 };
	unsigned int origin = encoding & ~(unsigned int)DW_EH_PE_FORMAT;
	unsigned int size = sizes[encoding & 7];
	bool is_signed = encoding & DW_EH_PE_signed;
	uint64_t base = 0;

	if (origin == DW_EH_PE_aligned)
		reader_skip(reader, -reader->rest.address % 8);
	else if (origin == DW_EH_PE_pcrel)
		base = reader->rest.address;
	else if (origin != DW_EH_PE_absptr)
		reader->failed = true;

	if (size)
		return base +
		       widen(fwalk_read_number(reader, size), size, is_signed);
	if ((encoding & 7) != DW_EH_PE_uleb128)
		reader->failed = true;
	return base + read_leb(reader, is_signed);
}
