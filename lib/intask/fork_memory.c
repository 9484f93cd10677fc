/*
 * A fork's pages. It borrows those that it cannot write from the task, and gets a
 * copy of any other when it first touches it. The next walk will touch much the
 * same pages, so they stay in the page table, and are only brought up to date.
 */
#include "lib/base/pool.h"
#include "lib/intask/fork.h"

/* After so many walks, all pages go, so that those of past frames cost no more. */
#define WALKS_PER_SWEEP 64

#define POOL_LEFT_FREE (256u << 10) /* for page tables, and the results */

/* They are not the task's, so its limit does not apply. */
static void *take_page(void)
{
	return pool_pages_left() < POOL_LEFT_FREE ? NULL : pool_take_page();
}

static void hide(struct fork *fork, struct fork_page *page)
{
	mmu_map(&fork->copy.space, page->address, NULL, 0);
	page->is_shown = false;
}

/* QEMU translates code again after any store to it, so make none without need. */
static void copy_code(volatile uint64_t *to, const struct mapping *mapping,
		      uint64_t address)
{
	static uint64_t words[MMU_PAGE / sizeof(uint64_t)];

	task_read_untouched(mapping, address, (uint8_t *)words, MMU_PAGE);
	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (to[i] != words[i])
			to[i] = words[i];
}

/* Gives the page what its mapping holds. False if it has none, or no RAM is left. */
static bool show(struct fork *fork, struct fork_page *page)
{
	const struct mapping *mapping =
		task_mapping_at(&fork->copy, page->address);
	void *ram = NULL;

	if (!mapping)
		return false;
	if (mapping->origin && !(mapping->access & MMU_WRITE))
		ram = mmu_page(mapping->origin, page->address);
	if (!ram) {
		ram = page->own = page->own ?: take_page();
		if (!ram)
			return false;
		if (mapping->access & MMU_EXECUTE)
			copy_code(ram, mapping, page->address);
		else
			task_read_untouched(mapping, page->address, ram,
					    MMU_PAGE);
	}
	mmu_map(&fork->copy.space, page->address, ram, mapping->access);
	return page->is_shown = true;
}

static bool fill_kept(struct fork *fork, uint64_t address)
{
	const struct fork_range *range = fork->kept;
	const struct fork_range *end = range + fork->kept_count;
	void *ram;

	while (range < end && (address < range->low || address >= range->high))
		range++;
	ram = range < end ? take_page() : NULL;
	return ram && mmu_map(&fork->copy.space, address,
			      memset(ram, 0, MMU_PAGE), MMU_READ | MMU_WRITE);
}

static bool fill(struct memory_lender *lender, uint64_t address)
{
	struct fork *fork = (struct fork *)lender;
	size_t i = 0;

	if (address >= AREA_LOW && address < AREA_HIGH)
		return fill_kept(fork, address);
	while (i < fork->page_count && fork->pages[i].address != address)
		i++;
	if (i == FORK_MAX_PAGES)
		return false;
	fork->page_count = larger(fork->page_count, i + 1);
	fork->pages[i].address = address;
	return show(fork, &fork->pages[i]);
}

#define page_each_shown(page, fork)                                 \
	for (struct fork_page * (page) = (fork)->pages;             \
	     (page) < (fork)->pages + (fork)->page_count; (page)++) \
		if ((page)->is_shown)

static void empty(struct memory_lender *lender, uint64_t low, uint64_t high)
{
	struct fork *fork = (struct fork *)lender;

	page_each_shown(page, fork)
		if (page->address >= low && page->address < high)
			hide(fork, page);
}

void fork_return_borrowed(struct fork *fork)
{
	page_each_shown(page, fork)
		if (mmu_page(&fork->copy.space, page->address) != page->own)
			hide(fork, page);
}

void fork_keep(struct fork *fork, uint64_t low, uint64_t high)
{
	fork->kept[fork->kept_count++] = (struct fork_range){ low, high };
}

void fork_memory_init(struct fork *fork)
{
	fork->lender = (struct memory_lender){ fill, empty };
	mmu_create(&fork->copy.space);
	fork->copy.space.unprotected = fork->task->space.unprotected;
}

void fork_memory_reset(struct fork *fork)
{
	bool is_crowded = fork->page_count > FORK_MAX_PAGES / 4;
	bool sweeps = ++fork->walks % WALKS_PER_SWEEP == 0 || is_crowded;

	task_inherit_mappings(&fork->copy, fork->task);
	page_each_shown(page, fork)
		if (sweeps || !show(fork, page))
			hide(fork, page);
	if (is_crowded)
		fork->page_count = 0;
	task_map(&fork->copy,
		 (struct mapping){ AREA_LOW, AREA_HIGH,
				   .access = MMU_READ | MMU_WRITE });
	mmu_activate(&fork->copy.space);
}
