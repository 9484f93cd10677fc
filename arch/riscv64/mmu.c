/*
 * Sv39: three levels of 512 entries. Every space maps the gigabytes that hold
 * RAM at their physical addresses, for S-mode only, so a trap need not switch
 * page tables. The rest of the lower half is the task's.
 *
 * Tasks are linked in the first gigabyte. If the supervisor lies there too, each
 * space has its own table for it, and the task keeps what is below the supervisor.
 */
#include "arch/mmu.h"

#include "cpu.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"

#define PTE_V 0x01u
#define PTE_R 0x02u
#define PTE_W 0x04u
#define PTE_X 0x08u
#define PTE_U 0x10u
#define PTE_G 0x20u
#define PTE_A 0x40u
#define PTE_D 0x80u
#define PTE_PPN_SHIFT 10
#define PTE_HIGH_BITS 10 /* above the page number */
/* Hardware may trap instead of setting A and D, so they start out set. */
#define PTE_LEAF (PTE_V | PTE_R | PTE_A | PTE_D)
#define PTE_RAM (PTE_LEAF | PTE_W | PTE_X)

#define SATP_SV39 (UINT64_C(8) << 60)

#define ENTRIES 512
#define PAGE_SHIFT 12
#define MEGAPAGE_SHIFT 21
#define GIGAPAGE_SHIFT 30

/* The supervisor's part of every root table. Its entries are marked global. */
static uint64_t *supervisor_root;
/* Its first megapage, if that is in the first gigabyte; else ENTRIES. */
static uint64_t first_low_megapage;

uint64_t cpu_memory_type;

static uint64_t entry_for(uintptr_t physical, uint64_t flags)
{
	return physical >> PAGE_SHIFT << PTE_PPN_SHIFT | flags |
	       (flags & PTE_R ? cpu_memory_type : 0);
}

static void *target_of(uint64_t entry)
{
	return (void *)(entry << PTE_HIGH_BITS >>
			(PTE_HIGH_BITS + PTE_PPN_SHIFT) << PAGE_SHIFT);
}

static uint64_t flags_for(unsigned int access)
{
	return PTE_LEAF | PTE_U | (access & MMU_WRITE ? PTE_W : 0) |
	       (access & MMU_EXECUTE ? PTE_X : 0);
}

static uint64_t *new_table(void)
{
	return memset(pool_take_aligned(MMU_PAGE, MMU_PAGE), 0, MMU_PAGE);
}

/* The last-level entry for `address`, or NULL. `grow` adds missing tables. */
static inline uint64_t *find_entry(uint64_t *table, uint64_t address, bool grow)
{
	if (address >= MMU_LIMIT &&
	    !(grow && address - MMU_APART < MMU_APART_SIZE))
		return NULL;
	for (int shift = GIGAPAGE_SHIFT; shift > PAGE_SHIFT;
	     shift -= MEGAPAGE_SHIFT - PAGE_SHIFT) {
		uint64_t *entry = &table[(address >> shift) % ENTRIES];

		if (!*entry && grow)
			*entry = entry_for((uintptr_t)new_table(), PTE_V);
		if ((*entry & (PTE_V | PTE_R | PTE_G)) != PTE_V)
			return NULL;
		table = target_of(*entry);
	}
	return &table[(address >> PAGE_SHIFT) % ENTRIES];
}

/* An entry for a new table that shows RAM from `low` on, in pages of 2^shift. */
static uint64_t map_ram(uint64_t low, int shift)
{
	uint64_t *table = pool_take_aligned(MMU_PAGE, MMU_PAGE);

	for (uint64_t i = 0; i < ENTRIES; i++)
		table[i] = entry_for(low + (i << shift), PTE_RAM);
	return entry_for((uintptr_t)table, PTE_V | PTE_G);
}

void mmu_init(uint64_t low, uint64_t high)
{
	supervisor_root = new_table();
	for (uint64_t i = low >> GIGAPAGE_SHIFT; i << GIGAPAGE_SHIFT < high;
	     i++)
		supervisor_root[i] =
			map_ram(i << GIGAPAGE_SHIFT, MEGAPAGE_SHIFT);
	first_low_megapage = smaller(low >> MEGAPAGE_SHIFT, ENTRIES);
}

/* Brings a space's copy of the supervisor's part of that gigabyte up to date. */
static void copy_low_megapages(const uint64_t *root)
{
	uint64_t *to = target_of(root[0]);
	const uint64_t *from = target_of(supervisor_root[0]);

	for (uint64_t i = first_low_megapage; i < ENTRIES; i++)
		to[i] = from[i];
}

void mmu_create(struct mmu_space *space)
{
	space->root = memcpy(pool_take_aligned(MMU_PAGE, MMU_PAGE),
			     supervisor_root, MMU_PAGE);
	if (supervisor_root[0])
		space->root[0] = entry_for((uintptr_t)new_table(), PTE_V);
	copy_low_megapages(space->root);
}

bool mmu_map(struct mmu_space *space, uint64_t address, void *page,
	     unsigned int access)
{
	uint64_t *entry = find_entry(space->root, address, true);

	if (entry)
		*entry = entry_for((uintptr_t)page,
				   access ? flags_for(access) : 0);
	return entry != NULL;
}

void *mmu_page(const struct mmu_space *space, uint64_t address)
{
	const uint64_t *entry = find_entry(space->root, address, false);

	return entry ? target_of(*entry) : NULL;
}

uint64_t mmu_next_page(const struct mmu_space *space, uint64_t address,
		       uint64_t end)
{
	while (address < end && !mmu_page(space, address)) {
		int shift = PAGE_SHIFT;

		if (!find_entry(space->root, address, false))
			shift = space->root[address >> GIGAPAGE_SHIFT] ?
					MEGAPAGE_SHIFT :
					GIGAPAGE_SHIFT;
		address = round_up(address + 1, UINT64_C(1) << shift);
	}
	return address;
}

bool mmu_is_for_tasks(uint64_t low, uint64_t high)
{
	for (uint64_t i = low >> GIGAPAGE_SHIFT; i << GIGAPAGE_SHIFT < high;
	     i++)
		if (supervisor_root[i] &&
		    (i || high > first_low_megapage << MEGAPAGE_SHIFT))
			return false;
	return true;
}

void *mmu_find(const struct mmu_space *space, uint64_t address,
	       unsigned int access)
{
	const uint64_t *entry = find_entry(space->root, address, false);

	if (!entry || (*entry & flags_for(access)) != flags_for(access))
		return NULL;
	return (uint8_t *)target_of(*entry) + address % MMU_PAGE;
}

void mmu_activate(const struct mmu_space *space)
{
	copy_low_megapages(space->root);
	cpu_set_paging(SATP_SV39 | (uintptr_t)space->root >> PAGE_SHIFT);
	__asm__ volatile("fence.i" : : : "memory");
}

void mmu_add_fence(void *page)
{
	uintptr_t address = (uintptr_t)page;
	const uint64_t *active = (void *)(csr_read(satp) << PAGE_SHIFT);
	uint64_t *table = target_of(supervisor_root[address >> GIGAPAGE_SHIFT]);
	uint64_t *entry = &table[(address >> MEGAPAGE_SHIFT) % ENTRIES];

	if (*entry & PTE_R)
		*entry = map_ram((uintptr_t)target_of(*entry), PAGE_SHIFT);
	table = target_of(*entry);
	table[(address >> PAGE_SHIFT) % ENTRIES] = 0;
	if (active)
		copy_low_megapages(active);
	__asm__ volatile("sfence.vma" : : : "memory");
}

/* The supervisor runs on the task's page table, so its fences are always up. */
void mmu_raise_fences(void)
{
}

void mmu_lower_fences(void)
{
}
