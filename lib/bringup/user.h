/*
 * The address space in which checks run user code, and that code.
 *
 * It lies far above any RAM, in one page table: the code, a stack, a page of
 * data, a hole after the data, a read-only page, a place for checks to map what they
 * need, and for each CPU a page that is mapped only once it has faulted.
 */
#ifndef USER_H
#define USER_H

#include "arch/context.h"
#include "arch/mmu.h"

#define USER_CODE (MMU_LIMIT / 2)
#define USER_STACK (USER_CODE + 2 * MMU_PAGE)
#define USER_DATA (USER_CODE + 4 * MMU_PAGE)
#define USER_HOLE (USER_DATA + MMU_PAGE)
#define USER_READ_ONLY (USER_HOLE + MMU_PAGE)
#define USER_MOVING (USER_READ_ONLY + 2 * MMU_PAGE)
#define USER_LATE (USER_MOVING + 2 * MMU_PAGE)

/*
 * ISA/user.S has the code. Each piece takes up to four arguments, and ends with
 * a system call.
 */
extern const uint8_t user_code[], user_code_end[];

/* Counts argument 0 down to zero, in laps of two instructions. */
extern const uint8_t user_spin[], user_spin_end[];

/*
 * Reads a clock until it has reached argument 1, then goes on into user_spin.
 * It gives up after argument 2 readings. The clock lacks argument 3 of 64 bits.
 */
extern const uint8_t user_poll[];

/*
 * Copies argument 2 doublewords from argument 0 to argument 1, and counts
 * argument 2 down as it goes. For machine_run_privileged().
 */
extern const uint8_t user_copy[];

/*
 * The code of a `struct fault_case` adds 1 to argument 1, has its faulting
 * instruction at this offset, and adds 2. That instruction takes its address
 * from argument 0, and loads or stores argument 2.
 */
#define FAULT_OFFSET 4

extern const uint8_t user_load[], user_store[], user_jump[];

/* A task with a known call graph: see check_chains.c. */
extern const uint8_t graph_root[], graph_left[], graph_right[], graph_middle[],
	graph_leaf[], graph_end[];
extern const uint8_t graph_after_left[], graph_after_right[],
	graph_after_middle[], graph_after_left_leaf[],
	graph_after_middle_leaf[];

/* Builds the space. */
void user_create(void);

/* Makes this CPU use it, and see what has changed in it. */
void user_activate(void);

/* The supervisor's view of a byte that is mapped. */
void *user_memory(uint64_t address);

/* Changes the page table, but no CPU's translations. */
void user_map(uint64_t address, void *page, unsigned int access);

/* Gives a page's address that is not mapped yet, and then maps the data there. */
uint64_t user_late_page(void);
void user_map_late_page(void);

/* Where the user sees a label of the code. */
uint64_t user_address(const uint8_t *label);

void user_start(struct context *context, const uint8_t *label,
		uint64_t argument);

static inline uint64_t *user_argument(struct context *context, int number)
{
	return &context->regs.reg[CPU_ARGUMENT + number];
}

/* Runs user_spin in a context of its own. Returns a TRAP_ value. */
int user_spin_for(uint64_t laps);

/* Fails the check, describing `trap`, unless that is `wanted`. */
bool user_expect(struct context *context, int trap, int wanted);

#endif
