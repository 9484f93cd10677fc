/*
 * malloc() and C++'s new, for a user's walker. A block's size is a power of two,
 * and one that is freed waits in the list of its size.
 */
#include "lib/base/bytes.h"
#include "lib/harness/own/own.h"

#define LEAST_ORDER 5

struct block {
	size_t order;
	struct block *next; /* while it is free */
	_Alignas(16) uint8_t bytes[];
};

struct fwalk_arena own_heap;
static struct block *spare[64];

static size_t room_in(size_t order)
{
	return ((size_t)1 << order) - sizeof(struct block);
}

PROVIDE(void *malloc(size_t size))
{
	size_t order = LEAST_ORDER;
	struct block *block;

	if (size > own_heap.size)
		return NULL;
	while (room_in(order) < size)
		order++;
	block = spare[order];
	if (block) {
		spare[order] = block->next;
		return block->bytes;
	}
	if ((size_t)1 << order > own_heap.size - own_heap.used)
		return NULL;
	block = (void *)((uint8_t *)own_heap.base + own_heap.used);
	own_heap.used += (size_t)1 << order;
	block->order = order;
	return block->bytes;
}

PROVIDE(void free(void *bytes))
{
	struct block *block;

	if (!bytes)
		return;
	block = (struct block *)bytes - 1;
	block->next = spare[block->order];
	spare[block->order] = block;
}

PROVIDE(void *calloc(size_t count, size_t size))
{
	void *bytes = __builtin_mul_overflow(count, size, &size) ? NULL :
								   malloc(size);

	return bytes ? memset(bytes, 0, size) : NULL;
}

PROVIDE(void *realloc(void *old, size_t size))
{
	size_t room = old ? room_in(((struct block *)old - 1)->order) : 0;
	void *new = old &&size <= room ? old : malloc(size);

	if (old && new &&new != old) {
		memcpy(new, old, room);
		free(old);
	}
	return new;
}

/* There are no exceptions, so a `new` that fails gives the verdict "crashed". */
static void *new_object(size_t size)
{
	void *bytes = malloc(size);

	if (!bytes)
		__builtin_trap();
	return bytes;
}

static void delete_object(void *bytes)
{
	free(bytes);
}

/* new, new[], delete and delete[], by their mangled names. The last two get a size too. */
#define OPERATOR(name, function) \
	extern typeof(function)(name) __attribute__((weak, alias(#function)))

OPERATOR(_Znwm, new_object);
OPERATOR(_Znam, new_object);
OPERATOR(_ZdlPv, delete_object);
OPERATOR(_ZdaPv, delete_object);
OPERATOR(_ZdlPvm, delete_object);
OPERATOR(_ZdaPvm, delete_object);
