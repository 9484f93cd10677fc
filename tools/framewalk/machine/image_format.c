#include "machine/image.h"

/* Intel HEX. A record's own address has 16 bits; the rest is given apart. */
#define HEX_DATA 0
#define HEX_END 1
#define HEX_UPPER_ADDRESS 4
#define HEX_ENTRY 5
#define HEX_LINE 16

#define MAX_PADDING_MB 64

static void write_record(FILE *stream, unsigned int type, uint16_t address,
			 const void *data, size_t size)
{
	size_t sum = size + (address >> 8) + address + type;

	fprintf(stream, ":%02zX%04X%02X", size, address, type);
	for (const uint8_t *byte = data; size--; sum += *byte++)
		fprintf(stream, "%02X", *byte);
	fprintf(stream, "%02X\n", (uint8_t)-sum);
}

static void write_number(FILE *stream, unsigned int type, uint64_t value,
			 size_t size)
{
	char bytes[sizeof(value)];

	flat_store(bytes, value, size);
	write_record(stream, type, 0, bytes, size);
}

static void write_hex(FILE *stream, const struct isa *isa,
		      const struct flat *flat)
{
	if (flat->end > UINT32_MAX)
		fail_input(
			"Intel HEX has no addresses beyond 4 GB; use --format elf or bin");
	if (isa->starts_from_psw)
		write_number(stream, HEX_DATA, flat_psw(flat),
			     sizeof(uint64_t));
	for (size_t at = 0; at < flat->bytes.size; at += HEX_LINE) {
		uint64_t address = flat->entry + at;
		size_t left = flat->bytes.size - at;

		if (!at || !(uint16_t)address)
			write_number(stream, HEX_UPPER_ADDRESS, address >> 16,
				     sizeof(uint16_t));
		write_record(stream, HEX_DATA, (uint16_t)address,
			     flat->bytes.bytes + at,
			     left < HEX_LINE ? left : HEX_LINE);
	}
	write_number(stream, HEX_ENTRY, flat->entry, sizeof(uint32_t));
	write_record(stream, HEX_END, 0, NULL, 0);
}

static void write_binary(FILE *stream, const struct isa *isa,
			 const struct flat *flat)
{
	if (isa->starts_from_psw) {
		char psw[sizeof(uint64_t)];

		if (flat->entry > MAX_PADDING_MB << 20)
			fail_input(
				"a binary for %s begins at address 0, so --base can be at most %d MB; use --format elf or hex",
				isa->name, MAX_PADDING_MB);
		flat_store(psw, flat_psw(flat), sizeof(psw));
		fwrite(psw, 1, sizeof(psw), stream);
		for (size_t at = sizeof(psw); at < flat->entry; at++)
			fputc(0, stream);
	}
	fwrite(flat->bytes.bytes, 1, flat->bytes.size, stream);
}

void image_format_write(FILE *stream, const char *format, const struct isa *isa,
			const struct flat *flat)
{
	if (text_equal(format, "hex"))
		write_hex(stream, isa, flat);
	else if (text_equal(format, "bin"))
		write_binary(stream, isa, flat);
	else
		fwrite(flat->elf.bytes, 1, flat->elf.size, stream);
}
