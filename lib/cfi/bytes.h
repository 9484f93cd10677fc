/* Reading numbers in either byte order. Past the end they are zero, and `failed` is set. */
#ifndef CFI_BYTES_H
#define CFI_BYTES_H

#include "lib/base/bytes.h"

struct cfi_bytes {
	const uint8_t *at;
	size_t left;
	uint64_t address; /* of `at`, in the file's own terms */
	bool is_big_endian;
	bool failed;
};

/* Splits off the next `size` bytes. */
static inline struct cfi_bytes cfi_take(struct cfi_bytes *bytes, uint64_t size)
{
	struct cfi_bytes part;

	bytes->failed |= size > bytes->left;
	part = *bytes;
	part.left = smaller(size, bytes->left);
	bytes->at += part.left;
	bytes->address += part.left;
	bytes->left -= part.left;
	return part;
}

static inline uint64_t cfi_extend(uint64_t value, unsigned int bits)
{
	uint64_t sign = UINT64_C(1) << ((bits - 1) & 63);

	return (value ^ sign) - sign;
}

static inline uint64_t cfi_number(struct cfi_bytes *bytes, unsigned int size)
{
	struct cfi_bytes part = cfi_take(bytes, size);
	uint64_t value = 0;

	for (size_t i = 0; !part.failed && i < size; i++)
		value = value << 8 |
			part.at[part.is_big_endian ? i : size - 1 - i];
	return value;
}

uint64_t cfi_leb(struct cfi_bytes *bytes, bool is_signed);

/* An address, in one of the encodings DW_EH_PE_*. */
uint64_t cfi_pointer(struct cfi_bytes *bytes, unsigned int encoding);

#endif
