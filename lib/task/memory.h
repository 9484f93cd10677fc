/*
 * A task's memory: a list of mappings, and the page table that follows it.
 *
 * A mapping says what a range of addresses holds, and costs no RAM. A page gets
 * RAM when it is first touched: the task faults, the supervisor fills the page,
 * and the instruction runs again. That fault is not a step.
 */
#ifndef MEMORY_H
#define MEMORY_H

#include "arch/mmu.h"

#define MEMORY_MAX_MAPPINGS 4096

struct task;

/* The whole pages [low, high). */
struct mapping {
	uint64_t low, high;
	unsigned int access;
	struct node *node; /* the file that it shows, or NULL for zeros */
	uint64_t offset; /* of `low` in that file */
	struct mapping *next;
	/* In a fork: the space whose pages it shows first, where that has any. */
	const struct mmu_space *origin;
};

/*
 * Something that must know of all changes to the memory. While a task has one, pages
 * are write-protected until their first write, which is handled as a first touch is.
 */
struct memory_watcher {
	void (*will_write)(struct memory_watcher *watcher, uint64_t page);
	void (*will_remap)(struct memory_watcher *watcher);
	/* What task_empty() and task_move() have done. */
	void (*emptied)(struct memory_watcher *watcher, uint64_t low,
			uint64_t high);
	void (*moved)(struct memory_watcher *watcher, uint64_t low,
		      uint64_t high, uint64_t to);
};

/* What gives a fork its pages, in place of the pool: see lib/intask/fork.h. */
struct memory_lender {
	bool (*fill)(struct memory_lender *lender, uint64_t page);
	void (*empty)(struct memory_lender *lender, uint64_t low,
		      uint64_t high);
};

struct task_memory {
	struct mapping *mappings; /* the lowest first */
	size_t mapping_count;
	uint64_t used, limit; /* RAM, apart from the stack */
	uint64_t heap_low, brk;
	bool files_changed; /* so its modules may have */
	struct memory_watcher *watcher; /* or NULL */
	struct memory_lender *lender; /* or NULL */
};

/* ---- task_memory.c: pages, and their bytes ---- */

/* The view of a task whose stack is in place. The caller adds the modules. */
struct view task_view(struct task *task);

/* How much more RAM it can have. */
uint64_t task_memory_left(const struct task *task);

/*
 * Where the task's byte is, in a page that gets RAM now if it has none. NULL if the
 * task may not access it so, or if no RAM is left.
 */
void *task_find(struct task *task, uint64_t address, unsigned int access);

/* mmu_map(), for a page that its mapping gives this access. */
void task_show_page(struct task *task, uint64_t address, void *page,
		    unsigned int access);

/* What a mapping gives at first: its file's bytes, and zeros past their end. */
void task_read_untouched(const struct mapping *mapping, uint64_t address,
			 uint8_t *buffer, size_t size);

/* Gives RAM to all pages of a range that is mapped. False if too little is left. */
bool task_fill(struct task *task, uint64_t low, uint64_t high);

/* Takes their RAM away, so that they hold what their mappings first gave them. */
void task_empty(struct task *task, uint64_t low, uint64_t high);

/* Whether the page is open to the task, but has no RAM yet. */
bool task_is_untouched(const struct task *task, uint64_t address);

/* Whether the task may write to the page, but its watcher must be told first. */
bool task_is_watched(const struct task *task, uint64_t address);

/* Whether the task itself could access all these bytes so. */
bool task_may_access(const struct task *task, uint64_t address, uint64_t size,
		     unsigned int access);

/* Both copy nothing, and return false, unless the task could do it all. */
bool task_read(const struct task *task, uint64_t address, void *buffer,
	       size_t size);
bool task_write(struct task *task, uint64_t address, const void *bytes,
		size_t size);

/* How many of `size` bytes at `address` lie in its page. */
static inline uint64_t task_span(uint64_t address, uint64_t size)
{
	return smaller(size, MMU_PAGE - address % MMU_PAGE);
}

/* The task may have written code at these addresses. `low` is even. */
void task_note_code(struct task *task, uint64_t low, uint64_t high);

/* ---- task_map.c: mappings. Ranges are whole pages, below MMU_LIMIT ---- */

/* The mapping that holds `address`, or NULL. */
const struct mapping *task_mapping_at(const struct task *task,
				      uint64_t address);

/* The same, as its bounds. */
bool task_mapping(const struct task *task, uint64_t address, uint64_t *low,
		  uint64_t *high);

bool task_is_mapped(const struct task *task, uint64_t low, uint64_t high);
bool task_is_free(const struct task *task, uint64_t low, uint64_t high);

/* The highest free place for `size` bytes, or 0. */
uint64_t task_find_room(const struct task *task, uint64_t size);

/* These return false if they would pass a limit. A mapping replaces any others. */
bool task_map(struct task *task, struct mapping wanted);
bool task_unmap(struct task *task, uint64_t low, uint64_t high);
bool task_protect(struct task *task, uint64_t low, uint64_t high,
		  unsigned int access);
bool task_discard(struct task *task, uint64_t low, uint64_t high);

/* Moves the pages of [low, high) to a new mapping at `to`, and unmaps them. */
bool task_move(struct task *task, uint64_t low, uint64_t high, uint64_t to);

/* Replaces a fork's list of mappings by one that shows what `origin` has. */
void task_inherit_mappings(struct task *task, const struct task *origin);

/* Moves the heap's end, if it can. Returns the end, as Linux's brk does. */
uint64_t task_brk(struct task *task, uint64_t end);

#endif
