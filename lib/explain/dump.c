/* All of a task's registers and memory, for a core file. */
#include "arch/units.h"
#include "lib/base/bytes.h"
#include "lib/explain/explain.h"
#include "lib/log/log_writer.h"
#include "lib/linux/vdso.h"

/* A page's flags are those of an ELF segment. */
#define READABLE 4

/* How many bytes there are, less the zeros at the end. */
static size_t used_part(const uint64_t *page)
{
	size_t count = MMU_PAGE / sizeof(*page);

	while (count && !page[count - 1])
		count--;
	return count * sizeof(*page);
}

static void dump_page(const struct task *task, uint64_t address,
		      unsigned int access)
{
	static uint64_t page[MMU_PAGE / sizeof(uint64_t)];

	if (!task_read(task, address, page, sizeof(page)))
		return;
	log_begin("memory");
	log_put_address("address", address);
	log_put_number("flags", READABLE | (access & MMU_WRITE ? PF_W : 0) |
					(access & MMU_EXECUTE ? PF_X : 0));
	log_put_bytes("data", page, used_part(page));
	log_end();
}

/* Pages that were never touched are left out, unless they show a file. */
static void dump_mapping(const struct task *task, const struct mapping *mapping,
			 uint64_t low)
{
	const struct node *node = mapping->node;

	for (; node && low < mapping->high &&
	       mapping->offset + (low - mapping->low) < node->size;
	     low += MMU_PAGE)
		dump_page(task, low, mapping->access);
	mmu_each_page(at, &task->space, low, mapping->high)
		dump_page(task, at, mapping->access);
}

/* Like Linux's, the stack reaches down only as far as it has been used. */
static uint64_t stack_bottom(const struct task *task)
{
	uint64_t sp = task->context.regs.reg[CPU_SP];
	uint64_t low = task->stack_low;

	while (low < TASK_STACK_HIGH && sp - low >= 2 * MMU_PAGE &&
	       !used_part(
		       (const void *)(task->stack + (low - task->stack_low))))
		low += MMU_PAGE;
	return low;
}

static void put_thread(int id, const struct context *context,
		       const struct context_units *units)
{
	uint64_t access[COUNT_OF(units->access)];

	for (size_t i = 0; i < COUNT_OF(access); i++)
		access[i] = units->access[i];
	log_put_thread(id);
	log_put_address("pc", context->regs.pc);
	log_put_address("status", context->status);
	log_put_list("registers", context->regs.reg, FWALK_REGISTERS);
	log_put_list("floats", units->fpr, COUNT_OF(units->fpr));
	log_put_address("fp_control", units->fp_control);
	log_put_list("access", access, COUNT_OF(access));
}

void explain_dump(struct task *task)
{
	for (const struct mapping *one = task->memory.mappings; one;
	     one = one->next)
		dump_mapping(task, one,
			     one->high > task->stack_low ?
				     larger(one->low, stack_bottom(task)) :
				     one->low);

	for (const struct thread *one = thread_after(task, 0); one;
	     one = thread_after(task, one->id)) {
		if (one == task->thread)
			continue;
		log_begin("waiting");
		put_thread(one->id, &one->context, &one->units);
		log_end();
	}
	context_units_save(&task->units);
	log_begin("machine");
	put_thread(task->thread->id, &task->context, &task->units);
	log_put_address("vdso", VDSO_ADDRESS);
	log_end();
}
