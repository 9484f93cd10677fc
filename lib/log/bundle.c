/* Packs a bundle on the host, and unpacks it in the firmware. */
#include "bundle.h"

#define MAGIC 0x454c444e55425746u /* "FWBUNDLE" */

/* Offsets in the header, and in each part's entry. */
enum {
	HEADER_VERSION = 8,
	HEADER_COUNT = 12,
	HEADER_SIZE = 16
};
enum {
	ENTRY_TASK = 4,
	ENTRY_OFFSET = 8,
	ENTRY_LENGTH = 16,
	ENTRY_SIZE = 24
};

enum {
	KIND_ELF = 1,
	KIND_ARGUMENTS,
	KIND_INPUT,
	KINDS = KIND_INPUT
};

static uint64_t get(const uint8_t *at, size_t size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | at[size];
	return value;
}

static void put(uint8_t *at, size_t size, uint64_t value)
{
	for (size_t i = 0; i < size; i++, value >>= 8)
		at[i] = (uint8_t)value;
}

static size_t padded(size_t size)
{
	return (size + 7) / 8 * 8;
}

size_t bundle_size(const struct bundle *bundle)
{
	return HEADER_SIZE + KINDS * ENTRY_SIZE + padded(bundle->elf.size) +
	       padded(bundle->arguments.size) + padded(bundle->input.size);
}

void bundle_write(const struct bundle *bundle, void *image)
{
	const struct bundle_part parts[KINDS] = { bundle->elf,
						  bundle->arguments,
						  bundle->input };
	size_t offset = HEADER_SIZE + KINDS * ENTRY_SIZE;
	uint8_t *out = image;

	put(out, 8, MAGIC);
	put(out + HEADER_VERSION, 4, BUNDLE_VERSION);
	put(out + HEADER_COUNT, 4, KINDS);
	for (size_t i = 0; i < KINDS; i++) {
		uint8_t *entry = out + HEADER_SIZE + i * ENTRY_SIZE;
		const uint8_t *bytes = parts[i].bytes;

		put(entry, 4, KIND_ELF + i);
		put(entry + ENTRY_TASK, 4, 0);
		put(entry + ENTRY_OFFSET, 8, offset);
		put(entry + ENTRY_LENGTH, 8, parts[i].size);
		for (size_t at = 0; at < padded(parts[i].size); at++)
			out[offset++] = at < parts[i].size ? bytes[at] : 0;
	}
}

static const char *read_part(struct bundle *bundle, const uint8_t *image,
			     size_t size, const uint8_t *entry)
{
	uint64_t offset = get(entry + ENTRY_OFFSET, 8);
	uint64_t length = get(entry + ENTRY_LENGTH, 8);
	struct bundle_part part;

	if (offset > size || length > size - offset)
		return "the bundle is truncated";
	if (offset % 8)
		return "a part of the bundle is misaligned";
	if (get(entry + ENTRY_TASK, 4))
		return "the bundle holds more than one task";
	part = (struct bundle_part){ image + offset, length };
	switch (get(entry, 4)) {
	case KIND_ELF:
		bundle->elf = part;
		return NULL;
	case KIND_ARGUMENTS:
		if (length > BUNDLE_MAX_ARGUMENTS)
			return "the task's arguments are longer than 1 MB";
		if (length && image[offset + length - 1])
			return "the bundle's last argument has no end";
		bundle->arguments = part;
		return NULL;
	case KIND_INPUT:
		bundle->input = part;
		return NULL;
	default:
		return "the bundle has a part of an unknown kind";
	}
}

const char *bundle_read(struct bundle *bundle, const void *image, size_t size)
{
	static const char name[] = "task";
	const uint8_t *in = image;
	uint64_t count;

	*bundle = (struct bundle){ .arguments = { name, sizeof(name) } };
	if (size < HEADER_SIZE || get(in, 8) != MAGIC) {
		bundle->elf = (struct bundle_part){ image, size };
		return NULL;
	}
	if (get(in + HEADER_VERSION, 4) != BUNDLE_VERSION)
		return "the bundle's version is not 1";
	count = get(in + HEADER_COUNT, 4);
	if (count > (size - HEADER_SIZE) / ENTRY_SIZE)
		return "the bundle is truncated";
	for (size_t i = 0; i < count; i++) {
		const char *problem = read_part(
			bundle, in, size, in + HEADER_SIZE + i * ENTRY_SIZE);

		if (problem)
			return problem;
	}
	return bundle->elf.bytes ? NULL : "the bundle holds no ELF file";
}
