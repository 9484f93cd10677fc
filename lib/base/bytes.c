/* Only memset is tuned: it clears every page that a task is given. */
#include "lib/base/bytes.h"

typedef uint64_t __attribute__((may_alias)) word;

#define BLOCK_WORDS 32

void *memcpy(void *to, const void *from, size_t size)
{
	const uint8_t *in = from;
	uint8_t *out = to;

	if (((uintptr_t)in | (uintptr_t)out) % 8 == 0)
		for (; size >= 8; size -= 8, in += 8, out += 8)
			*(word *)out = *(const word *)in;
	while (size--)
		*out++ = *in++;
	return to;
}

void *memmove(void *to, const void *from, size_t size)
{
	/* Our memcpy goes upward, which is safe unless `to` is inside `from`. */
	if ((uintptr_t)to - (uintptr_t)from >= size)
		return memcpy(to, from, size);
	while (size--)
		((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
	return to;
}

void *memset(void *to, int value, size_t size)
{
	word pattern = (uint8_t)value * UINT64_C(0x0101010101010101);
	uint8_t *out = to;

	for (; size && (uintptr_t)out % 8; size--)
		*out++ = (uint8_t)value;
	for (; size >= sizeof(word[BLOCK_WORDS]);
	     size -= sizeof(word[BLOCK_WORDS])) {
#pragma GCC unroll 32
		for (int i = 0; i < BLOCK_WORDS; i++, out += 8)
			*(word *)out = pattern;
	}
	while (size--)
		*out++ = (uint8_t)value;
	return to;
}

int memcmp(const void *a, const void *b, size_t size)
{
	const uint8_t *left = a;
	const uint8_t *right = b;

	for (size_t i = 0; i < size; i++)
		if (left[i] != right[i])
			return left[i] - right[i];
	return 0;
}

size_t strlen(const char *text)
{
	size_t size = 0;

	while (text[size])
		size++;
	return size;
}

int strcmp(const char *a, const char *b)
{
	while (*a && *a == *b) {
		a++;
		b++;
	}
	return (uint8_t)*a - (uint8_t)*b;
}
