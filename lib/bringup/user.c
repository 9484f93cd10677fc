#include "lib/bringup/user.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/bringup/check.h"

static struct mmu_space space;
static uint64_t late_page = USER_LATE;

static void *add_page(uint64_t address, unsigned int access)
{
	void *page = pool_take_aligned(MMU_PAGE, MMU_PAGE);

	if (!mmu_map(&space, address, page, access))
		report_fatal(REPORT_PLATFORM,
			     "RAM covers 0x%lx, which user code needs",
			     address);
	return memset(page, 0, MMU_PAGE);
}

void user_create(void)
{
	mmu_create(&space);
	memcpy(add_page(USER_CODE, MMU_READ | MMU_EXECUTE), user_code,
	       user_address(user_code_end) - USER_CODE);
	add_page(USER_STACK, MMU_READ | MMU_WRITE);
	add_page(USER_DATA, MMU_READ | MMU_WRITE);
	add_page(USER_READ_ONLY, MMU_READ);
}

void user_activate(void)
{
	mmu_activate(&space);
}

void *user_memory(uint64_t address)
{
	return mmu_find(&space, address, MMU_READ);
}

void user_map(uint64_t address, void *page, unsigned int access)
{
	mmu_map(&space, address, page, access);
}

uint64_t user_late_page(void)
{
	return late_page;
}

void user_map_late_page(void)
{
	user_map(late_page, user_memory(USER_DATA), MMU_READ);
	late_page += MMU_PAGE;
	user_activate();
}

uint64_t user_address(const uint8_t *label)
{
	return USER_CODE + ((uintptr_t)label - (uintptr_t)user_code);
}

void user_start(struct context *context, const uint8_t *label,
		uint64_t argument)
{
	context_init(context, user_address(label), USER_STACK + MMU_PAGE);
	*user_argument(context, 0) = argument;
}

int user_spin_for(uint64_t laps)
{
	struct context context;

	user_start(&context, user_spin, laps);
	return context_run(&context);
}

bool user_expect(struct context *context, int trap, int wanted)
{
	static const char *const names[] = {
		[TRAP_DONE] = "no trap",
		[TRAP_INTERRUPT] = "an interrupt",
		[TRAP_SYSCALL] = "a system call",
		[TRAP_FAULT] = "a fault",
	};
	struct context_fault fault;

	if (trap == wanted)
		return true;
	if (trap != TRAP_FAULT)
		return check_fail(names[wanted], "%s, at pc 0x%lx", names[trap],
				  context->regs.pc);
	fault = context_take_fault(context);
	return check_fail(names[wanted], "%s (cause 0x%lx) at pc 0x%lx",
			  fault.name, fault.code, context->regs.pc);
}
