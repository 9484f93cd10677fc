#include "lib/base/pool.h"

#include "lib/base/bytes.h"
#include "lib/base/report.h"

#define MIN_ALIGN 16
#define PAGE 4096

static uint8_t *next;
static size_t left;

/* Pages that were given back. Each starts with the address of the next. */
static void **spare_pages;
static size_t spare_count;

static size_t padding(size_t align)
{
	return round_up((uintptr_t)next, align) - (uintptr_t)next;
}

void pool_init(void *base, size_t size)
{
	next = base;
	left = size;
	pool_take(0);
}

void *pool_take_aligned(size_t size, size_t align)
{
	size_t skip = padding(align);
	size_t total = skip + round_up(size, MIN_ALIGN);
	uint8_t *block = next + skip;

	if (size > left || total > left)
		report_fatal(REPORT_PLATFORM,
			     "out of memory: %lu bytes wanted, %lu left", size,
			     left);
	next += total;
	left -= total;
	return block;
}

void *pool_take(size_t size)
{
	return pool_take_aligned(size, MIN_ALIGN);
}

void *pool_take_zeroed(size_t size)
{
	return memset(pool_take(size), 0, size);
}

void *pool_next(void)
{
	return next;
}

size_t pool_left(void)
{
	return left;
}

size_t pool_pages_left(void)
{
	uintptr_t end = round_down((uintptr_t)next + left, PAGE);

	return spare_count * PAGE +
	       round_down(end - smaller(end, (uintptr_t)next), PAGE);
}

void *pool_take_page(void)
{
	void **page = spare_pages;

	if (page) {
		spare_pages = *page;
		spare_count--;
		return page;
	}
	left = round_down((uintptr_t)next + left, PAGE) - PAGE -
	       (uintptr_t)next;
	return next + left;
}

void pool_give_page(void *page)
{
	*(void **)page = spare_pages;
	spare_pages = page;
	spare_count++;
}
