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

static void dump_pages(const struct task *task, uint64_t low, uint64_t high)
{
	const struct mmu_space *space = &task->space;

	for (uint64_t at = round_down(low, MMU_PAGE); at < high;
	     at += MMU_PAGE) {
		const uint64_t *page = mmu_find(space, at, MMU_READ);

		if (!page)
			continue;
		log_begin("memory");
		log_put_address("address", at);
		log_put_number(
			"flags",
			READABLE | (mmu_find(space, at, MMU_WRITE) ? PF_W : 0) |
				(mmu_find(space, at, MMU_EXECUTE) ? PF_X : 0));
		log_put_bytes("data", page, used_part(page));
		log_end();
	}
}

/* Segments may lie far apart, and two may share a page. */
static void dump_module(const struct task *task, const struct module *module)
{
	struct elf_segment segment;
	uint64_t done = 0;

	for (size_t i = 0; elf_segment(&module->elf, i, &segment); i++) {
		uint64_t low = segment.p_vaddr + module->bias;
		uint64_t high = low + segment.p_memsz;

		if (!elf_is_loaded(&segment))
			continue;
		if (round_down(low, MMU_PAGE) + MMU_PAGE == done)
			low = done;
		dump_pages(task, low, high);
		done = round_up(high, MMU_PAGE);
	}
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

void explain_dump(struct task *task)
{
	const struct context *context = &task->context;
	struct context_units *units = &task->units;
	uint64_t access[COUNT_OF(units->access)];

	module_each(module, &task->program) {
		dump_module(task, module);
		if (module != &task->program)
			continue;
		dump_pages(task, task->heap.low, task->heap.brk);
		dump_pages(task, TASK_MAP_HIGH - task->heap.mapped,
			   TASK_MAP_HIGH);
	}
	dump_pages(task, stack_bottom(task), TASK_STACK_HIGH);

	context_units_save(units);
	for (size_t i = 0; i < COUNT_OF(access); i++)
		access[i] = units->access[i];
	log_begin("machine");
	log_put_address("pc", context->regs.pc);
	log_put_address("status", context->status);
	log_put_list("registers", context->regs.reg, FWALK_REGISTERS);
	log_put_list("floats", units->fpr, COUNT_OF(units->fpr));
	log_put_address("fp_control", units->fp_control);
	log_put_list("access", access, COUNT_OF(access));
	log_put_address("vdso", VDSO_ADDRESS);
	log_end();
}
