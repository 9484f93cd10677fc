/* The format is chapter 5 of the Devicetree Specification. It is big-endian. */
#include "drivers/fdt.h"

#include "lib/base/bytes.h"

#define FDT_MAGIC 0xd00dfeed
#define FDT_VERSION 17
#define CELL ((size_t)4)

/* The header's cells. */
enum {
	MAGIC,
	TOTALSIZE,
	OFF_DT_STRUCT,
	OFF_DT_STRINGS,
	OFF_MEM_RSVMAP,
	VERSION,
	LAST_COMP_VERSION,
	BOOT_CPUID_PHYS,
	SIZE_DT_STRINGS,
	SIZE_DT_STRUCT,
};

enum {
	FDT_BEGIN_NODE = 1,
	FDT_END_NODE,
	FDT_PROP,
	FDT_NOP
};

static size_t cell(const uint8_t *cells, size_t index)
{
	return bytes_big_endian(cells + index * CELL, CELL);
}

bool fdt_open(struct fdt *fdt, const void *blob)
{
	const uint8_t *header = blob;

	if (!header || cell(header, MAGIC) != FDT_MAGIC ||
	    cell(header, VERSION) < FDT_VERSION ||
	    cell(header, LAST_COMP_VERSION) > FDT_VERSION)
		return false;
	fdt->size = cell(header, TOTALSIZE);
	fdt->structure_size = cell(header, SIZE_DT_STRUCT);
	fdt->strings_size = cell(header, SIZE_DT_STRINGS);
	if (cell(header, OFF_DT_STRUCT) + fdt->structure_size > fdt->size ||
	    cell(header, OFF_DT_STRINGS) + fdt->strings_size > fdt->size)
		return false;
	fdt->structure = header + cell(header, OFF_DT_STRUCT);
	fdt->strings = (const char *)header + cell(header, OFF_DT_STRINGS);
	/* This makes every string in the block safe to read. */
	return fdt->strings_size && !fdt->strings[fdt->strings_size - 1];
}

static bool is_node(const uint8_t *name, size_t size, const char *node)
{
	size_t length = strlen(node);

	return size >= length && memcmp(name, node, length) == 0 &&
	       (size == length || name[length] == '@');
}

struct fdt_value fdt_find(const struct fdt *fdt, const char *node,
			  const char *property)
{
	size_t end = fdt->structure_size;
	int wanted_depth = *node ? 2 : 1;
	bool inside = false;
	int depth = 0;

	for (size_t at = 0; at + CELL <= end; at = round_up(at, CELL)) {
		const uint8_t *token = fdt->structure + at;
		size_t size = 0;

		at += CELL;
		if (cell(token, 0) == FDT_BEGIN_NODE) {
			while (at + size < end && token[CELL + size])
				size++;
			inside = ++depth == wanted_depth &&
				 is_node(token + CELL, size, node);
			at += size + 1;
		} else if (cell(token, 0) == FDT_END_NODE) {
			/* A node's properties all come before its children. */
			inside = false;
			depth--;
		} else if (cell(token, 0) == FDT_PROP && at + 2 * CELL <= end) {
			size = cell(token, 1);
			at += 2 * CELL + size;
			if (inside && at <= end &&
			    cell(token, 2) < fdt->strings_size &&
			    !strcmp(fdt->strings + cell(token, 2), property))
				return (struct fdt_value){ token + 3 * CELL,
							   size };
		} else if (cell(token, 0) != FDT_NOP) {
			break;
		}
	}
	return (struct fdt_value){ NULL, 0 };
}

uint64_t fdt_number(const struct fdt *fdt, const char *node,
		    const char *property, uint64_t fallback)
{
	struct fdt_value value = fdt_find(fdt, node, property);

	if (value.size != CELL && value.size != 2 * CELL)
		return fallback;
	return bytes_big_endian(value.bytes, value.size);
}

const char *fdt_string(const struct fdt *fdt, const char *node,
		       const char *property)
{
	struct fdt_value value = fdt_find(fdt, node, property);

	if (!value.size || value.bytes[value.size - 1])
		return "";
	return (const char *)value.bytes;
}

bool fdt_memory(const struct fdt *fdt, uint64_t *base, uint64_t *size)
{
	uint64_t address_cells = fdt_number(fdt, "", "#address-cells", 2);
	uint64_t size_cells = fdt_number(fdt, "", "#size-cells", 1);
	struct fdt_value reg = fdt_find(fdt, "memory", "reg");

	if (!reg.bytes || address_cells > 2 || size_cells > 2 ||
	    reg.size < (address_cells + size_cells) * CELL)
		return false;
	*base = bytes_big_endian(reg.bytes, address_cells * CELL);
	*size = bytes_big_endian(reg.bytes + address_cells * CELL,
				 size_cells * CELL);
	return true;
}
