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
	fdt->blob = header;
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

/*
 * Moves `*at` past one token and all that belongs to it. Returns its kind, or 0
 * if it does not lie wholly within the block.
 */
static size_t skip_token(const struct fdt *fdt, size_t *at)
{
	size_t end = fdt->structure_size;
	size_t next = *at + CELL;
	size_t kind;

	if (next > end)
		return 0;
	kind = cell(fdt->structure + *at, 0);
	if (kind == FDT_BEGIN_NODE) {
		while (next < end && fdt->structure[next])
			next++;
		next++;
	} else if (kind == FDT_PROP) {
		next += 2 * CELL;
		if (next <= end)
			next += cell(fdt->structure + *at, 1);
	}
	*at = round_up(next, CELL);
	return next <= end ? kind : 0;
}

bool fdt_next_node(const struct fdt *fdt, struct fdt_node *node)
{
	for (;;) {
		size_t start = node->contents;
		size_t kind = skip_token(fdt, &node->contents);

		if (kind == FDT_BEGIN_NODE) {
			node->name =
				(const char *)fdt->structure + start + CELL;
			node->depth++;
			return true;
		}
		if (kind == FDT_END_NODE && node->depth)
			node->depth--;
		else if (kind != FDT_PROP && kind != FDT_NOP)
			return false;
	}
}

bool fdt_node_is(const struct fdt_node *node, const char *name)
{
	const char *own = node->name;

	for (; *name; name++, own++)
		if (*own != *name)
			return false;
	return !*own || *own == '@';
}

struct fdt_value fdt_property(const struct fdt *fdt,
			      const struct fdt_node *node, const char *name)
{
	/* A node's properties all come before its children. */
	for (size_t at = node->contents;;) {
		size_t start = at;
		size_t kind = skip_token(fdt, &at);
		const uint8_t *token;

		if (kind == FDT_NOP)
			continue;
		if (kind != FDT_PROP)
			return (struct fdt_value){ NULL, 0 };
		token = fdt->structure + start;
		if (cell(token, 2) < fdt->strings_size &&
		    strcmp(fdt->strings + cell(token, 2), name) == 0)
			return (struct fdt_value){ token + 3 * CELL,
						   cell(token, 1) };
	}
}

bool fdt_lists(struct fdt_value list, const char *name)
{
	const char *text = (const char *)list.bytes;

	if (!list.size || text[list.size - 1])
		return false;
	for (size_t at = 0; at < list.size; at += strlen(text + at) + 1)
		if (strcmp(text + at, name) == 0)
			return true;
	return false;
}

struct fdt_value fdt_find(const struct fdt *fdt, const char *node,
			  const char *property)
{
	struct fdt_value value = { NULL, 0 };
	struct fdt_node each = { 0 };

	while (!value.bytes && fdt_next_node(fdt, &each))
		if (each.depth == (*node ? 2 : 1) && fdt_node_is(&each, node))
			value = fdt_property(fdt, &each, property);
	return value;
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

bool fdt_range(const struct fdt *fdt, const struct fdt_node *node, size_t index,
	       uint64_t *base, uint64_t *size)
{
	uint64_t address_cells = fdt_number(fdt, "", "#address-cells", 2);
	uint64_t size_cells = fdt_number(fdt, "", "#size-cells", 1);
	size_t each = (address_cells + size_cells) * CELL;
	struct fdt_value reg = fdt_property(fdt, node, "reg");

	if (address_cells > 2 || size_cells > 2 || !each ||
	    index >= reg.size / each)
		return false;
	reg.bytes += index * each;
	*base = bytes_big_endian(reg.bytes, address_cells * CELL);
	*size = bytes_big_endian(reg.bytes + address_cells * CELL,
				 size_cells * CELL);
	return true;
}

bool fdt_reservation(const struct fdt *fdt, size_t index, uint64_t *base,
		     uint64_t *size)
{
	size_t at = cell(fdt->blob, OFF_MEM_RSVMAP) + index * 4 * CELL;

	if (at + 4 * CELL > fdt->size)
		return false;
	*base = bytes_big_endian(fdt->blob + at, 2 * CELL);
	*size = bytes_big_endian(fdt->blob + at + 2 * CELL, 2 * CELL);
	return *base || *size;
}
