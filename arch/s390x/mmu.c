/*
 * Dynamic address translation with three levels: a region-third table, segment
 * tables and page tables. Only tasks run with DAT on, so a space holds nothing
 * of the supervisor, not even lowcore. Without instruction-execution
 * protection, which came with z14, any readable page is executable.
 */
#include "arch/mmu.h"

#include "arch/s390x/lowcore.h"
#include "cpu.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"

#define TYPE_REGION_THIRD 0x04u
#define FULL_LENGTH 0x03u
#define TABLE_INVALID 0x20u /* in region and segment entries */
#define PAGE_INVALID 0x400u
#define PAGE_PROTECT 0x200u
#define PAGE_NO_EXECUTE 0x100u

#define FACILITY_NO_EXECUTE 130

#define TABLE_ENTRIES 2048
#define PAGE_ENTRIES 256
#define PAGE_TABLE_SIZE (PAGE_ENTRIES * sizeof(uint64_t))
#define REGION_SHIFT 31
#define SEGMENT_SHIFT 20

#define LOWCORE_SIZE (2 * MMU_PAGE)
#define PSW_HOME_SPACE 0x0000c00000000000

static uint64_t ram_high;
static uint64_t no_execute; /* PAGE_NO_EXECUTE, if this machine has it */

/* All of RAM at its own addresses, but for lowcore and the fences. */
static struct mmu_space fenced;

static uintptr_t new_table(size_t entries, uint64_t invalid)
{
	size_t size = entries * sizeof(uint64_t);
	uint64_t *table = pool_take_aligned(size, smaller(size, MMU_PAGE));

	for (size_t i = 0; i < entries; i++)
		table[i] = invalid;
	return (uintptr_t)table;
}

/* The page-table entry for `address`, or NULL. `grow` adds missing tables. */
static inline uint64_t *find_entry(uint64_t *root, uint64_t address, bool grow)
{
	uint64_t *entry;

	if (address >= MMU_LIMIT &&
	    !(grow && address - MMU_APART < MMU_APART_SIZE))
		return NULL;
	entry = &root[address >> REGION_SHIFT];
	if (*entry & TABLE_INVALID) {
		if (!grow)
			return NULL;
		*entry = new_table(TABLE_ENTRIES, TABLE_INVALID) |
			 TYPE_REGION_THIRD | FULL_LENGTH;
	}
	entry = (uint64_t *)round_down(*entry, MMU_PAGE) +
		(address >> SEGMENT_SHIFT) % TABLE_ENTRIES;
	if (*entry & TABLE_INVALID) {
		if (!grow)
			return NULL;
		*entry = new_table(PAGE_ENTRIES, PAGE_INVALID | PAGE_PROTECT);
	}
	return (uint64_t *)round_down(*entry, PAGE_TABLE_SIZE) +
	       address / MMU_PAGE % PAGE_ENTRIES;
}

void mmu_init(uint64_t low, uint64_t high)
{
	(void)low;
	ram_high = high;
	no_execute = cpu_has_facility(FACILITY_NO_EXECUTE) ? PAGE_NO_EXECUTE :
							     0;
}

void mmu_create(struct mmu_space *space)
{
	space->root = (uint64_t *)new_table(TABLE_ENTRIES,
					    TABLE_INVALID | TYPE_REGION_THIRD);
}

bool mmu_map(struct mmu_space *space, uint64_t address, void *page,
	     unsigned int access)
{
	uint64_t *entry = find_entry(space->root, address, true);

	if (entry)
		*entry = (uintptr_t)page | (access ? 0 : PAGE_INVALID) |
			 (access & MMU_WRITE ? 0 : PAGE_PROTECT) |
			 (access & MMU_EXECUTE || space->unprotected ?
				  0 :
				  no_execute);
	return entry != NULL;
}

void *mmu_page(const struct mmu_space *space, uint64_t address)
{
	const uint64_t *entry = find_entry(space->root, address, false);

	return entry ? (void *)round_down(*entry, MMU_PAGE) : NULL;
}

uint64_t mmu_next_page(const struct mmu_space *space, uint64_t address,
		       uint64_t end)
{
	while (address < end && !mmu_page(space, address)) {
		uint64_t unit = MMU_PAGE;

		if (space->root[address >> REGION_SHIFT] & TABLE_INVALID)
			unit = UINT64_C(1) << REGION_SHIFT;
		else if (!find_entry(space->root, address, false))
			unit = UINT64_C(1) << SEGMENT_SHIFT;
		address = round_up(address + 1, unit);
	}
	return address;
}

bool mmu_is_for_tasks(uint64_t low, uint64_t high)
{
	(void)low;
	(void)high;
	return true;
}

void *mmu_find(const struct mmu_space *space, uint64_t address,
	       unsigned int access)
{
	const uint64_t *entry = find_entry(space->root, address, false);
	uint64_t refusal = PAGE_INVALID |
			   (access & MMU_WRITE ? PAGE_PROTECT : 0) |
			   (access & MMU_EXECUTE ? PAGE_NO_EXECUTE : 0);

	if (!entry || *entry & refusal)
		return NULL;
	return (void *)(round_down(*entry, MMU_PAGE) + address % MMU_PAGE);
}

static uint64_t asce_of(const struct mmu_space *space)
{
	return (uintptr_t)space->root | TYPE_REGION_THIRD | FULL_LENGTH;
}

void mmu_activate(const struct mmu_space *space)
{
	uint64_t asce = asce_of(space);

	/* The secondary space too: at zero, its tables would be lowcore. */
	__asm__ volatile("lctlg 1, 1, %0\n\tlctlg 7, 7, %0\n\tptlb"
			 :
			 : "Q"(asce)
			 : "memory");
}

static void create_fenced(void)
{
	uint64_t address = LOWCORE_SIZE;

	mmu_create(&fenced);
	while (address < ram_high) {
		uint64_t *entry = find_entry(fenced.root, address, true);
		uint64_t end = round_up(address + 1, PAGE_ENTRIES * MMU_PAGE);

		for (; address < end; address += MMU_PAGE)
			*entry++ = address;
	}
}

/* It is the home space, so the tasks' primary space need not be changed. */
void mmu_add_fence(void *page)
{
	uint64_t asce;

	if (!fenced.root)
		create_fenced();
	*find_entry(fenced.root, (uintptr_t)page, false) = PAGE_INVALID;
	asce = asce_of(&fenced);
	__asm__ volatile("lctlg 13, 13, %0\n\tptlb" : : "Q"(asce) : "memory");
}

/* Goes on at the next instruction, with this mask and interruptions off. */
static void load_psw_mask(uint64_t mask)
{
	uint64_t psw[2] = { mask };

	__asm__ volatile("larl %%r1, 1f\n\tstg %%r1, %1\n\tlpswe %0\n1:"
			 : "+Q"(psw[0]), "=Q"(psw[1])
			 :
			 : "r1", "cc", "memory");
}

void mmu_raise_fences(void)
{
	load_psw_mask(PSW_DAT | PSW_HOME_SPACE | PSW_64BIT);
}

void mmu_lower_fences(void)
{
	load_psw_mask(PSW_64BIT);
}
