#include "walker/host/space.h"

#include "lib/base/bytes.h"
#include "recording_format.h"

/* Far more than the firmware gives a task. */
#define MAX_PAGES ((1u << 30) / EVENT_PAGE)

const struct space_mapping *space_mapping_at(const struct space *space,
					     uint64_t address)
{
	size_t low = 0, high = space->mappings.count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		const struct space_mapping *one = &space->mappings.item[middle];

		if (address < one->low)
			high = middle;
		else if (address >= one->high)
			low = middle + 1;
		else
			return one;
	}
	return NULL;
}

/* Where a byte is kept, or NULL if its page has not been written. */
static uint8_t *find(const struct space *space, uint64_t address)
{
	uint64_t page = round_down(address, EVENT_PAGE);
	const struct interned *entry;

	if (address >= space->stack_low && address < space->stack_high)
		return space->stack + (address - space->stack_low);
	entry = intern_find(&space->pages, &page, sizeof(page));
	return entry && entry->value ?
		       (uint8_t *)entry->value + (address - page) :
		       NULL;
}

static void read_unwritten(const struct space_mapping *mapping,
			   uint64_t address, uint8_t *to, size_t size)
{
	uint64_t offset = mapping->offset + (address - mapping->low);
	const struct buffer *file = mapping->file;
	size_t count = 0;

	if (file && offset < file->size) {
		count = smaller(size, file->size - offset);
		memcpy(to, file->bytes + offset, count);
	}
	memset(to + count, 0, size - count);
}

bool space_read(void *space, uint64_t address, void *buffer, size_t size)
{
	for (uint8_t *to = buffer; size;) {
		const struct space_mapping *mapping =
			space_mapping_at(space, address);
		size_t span = smaller(size, EVENT_PAGE - address % EVENT_PAGE);
		const uint8_t *from = find(space, address);

		if (!mapping || !mapping->readable)
			return false;
		if (from)
			memcpy(to, from, span);
		else
			read_unwritten(mapping, address, to, span);
		address += span;
		to += span;
		size -= span;
	}
	return true;
}

/* `bytes` may be NULL. Frees what was there. */
static void set_page(struct space *space, uint64_t page, uint8_t *bytes)
{
	uint64_t *value = intern_value(&space->pages, &page, sizeof(page));

	space->page_count += (size_t)(!!bytes - !!*value);
	free((void *)*value);
	*value = (uintptr_t)bytes;
}

bool space_write(struct space *space, uint64_t address, const void *bytes,
		 size_t size)
{
	uint64_t page = round_down(address, EVENT_PAGE);
	uint8_t *to = find(space, address);

	if (size > EVENT_PAGE - (address - page))
		return false;
	if (!to) {
		const struct space_mapping *mapping =
			space_mapping_at(space, address);

		if (!mapping || space->page_count == MAX_PAGES)
			return false;
		to = resize(NULL, EVENT_PAGE, 1);
		read_unwritten(mapping, page, to, EVENT_PAGE);
		set_page(space, page, to);
		to += address - page;
	}
	memcpy(to, bytes, size);
	return true;
}

/* The written pages of a range. It may be far larger than they are, or far smaller. */
static struct numbers list_pages(const struct space *space, uint64_t low,
				 uint64_t high)
{
	uint64_t count = (high - low) / EVENT_PAGE;
	bool by_address = count < space->pages.count;
	struct numbers list = { 0 };

	for (size_t i = 0; i < smaller(count, space->pages.count); i++) {
		uint64_t page =
			by_address ? low + i * EVENT_PAGE :
				     *(uint64_t *)space->pages.entry[i].bytes;
		const struct interned *entry =
			intern_find(&space->pages, &page, sizeof(page));

		if (entry && entry->value && page >= low && page < high)
			*array_add(&list) = page;
	}
	return list;
}

void space_empty(struct space *space, uint64_t low, uint64_t high)
{
	struct numbers pages = list_pages(space, low, high);

	array_each(page, &pages)
		set_page(space, *page, NULL);
	free(pages.item);
	low = larger(low, space->stack_low);
	high = smaller(high, space->stack_high);
	if (low < high)
		memset(find(space, low), 0, high - low);
}

void space_move(struct space *space, uint64_t low, uint64_t high, uint64_t to)
{
	struct numbers pages = list_pages(space, low, high);

	array_each(page, &pages) {
		uint64_t *value =
			intern_value(&space->pages, page, sizeof(*page));
		uint8_t *bytes = (uint8_t *)*value;

		*value = 0;
		space->page_count--;
		set_page(space, to + (*page - low), bytes);
	}
	free(pages.item);
}

void space_free(struct space *space)
{
	for (size_t i = 0; i < space->pages.count; i++)
		free((void *)space->pages.entry[i].value);
	intern_free(&space->pages);
	free(space->mappings.item);
	free(space->stack);
}
