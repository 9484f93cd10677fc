/* Making a task from an ELF file: its segments, its stack and its arguments. */
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/linux/entry_stack.h"
#include "lib/log/log_writer.h"
#include "lib/task/task.h"

static unsigned int access_of(const struct elf_segment *segment)
{
	return MMU_READ | (segment->p_flags & PF_W ? MMU_WRITE : 0) |
	       (segment->p_flags & PF_X ? MMU_EXECUTE : 0);
}

static void *zeroed_pages(size_t size)
{
	return memset(pool_take_aligned(size, MMU_PAGE), 0, size);
}

static void load_segment(struct task *task, const struct elf_segment *segment)
{
	const uint8_t *bytes = task->program.elf.bytes + segment->p_offset;

	if (segment->p_memsz > pool_left())
		report_fatal(
			REPORT_INPUT,
			"a segment of %lu bytes does not fit in memory: %lu bytes are free",
			segment->p_memsz, pool_left());
	for (uint64_t done = 0, span; done < segment->p_memsz; done += span) {
		uint64_t address = segment->p_vaddr + done;
		uint64_t base = round_down(address, MMU_PAGE);
		/* Two segments may share a page. */
		uint8_t *page = mmu_page(&task->space, base);
		unsigned int access = access_of(segment) |
				      mmu_access(&task->space, base);

		if (!page)
			page = zeroed_pages(MMU_PAGE);
		if (!mmu_map(&task->space, base, page, access))
			report_fatal(
				REPORT_INPUT,
				"the program uses the supervisor's address 0x%lx; link it lower",
				address);
		span = task_span(address, segment->p_memsz - done);
		if (done < segment->p_filesz)
			memcpy(page + (address - base), bytes + done,
			       smaller(span, segment->p_filesz - done));
	}
	if (segment->p_flags & PF_X)
		step_scan(&task->aid, bytes, segment->p_filesz,
			  segment->p_vaddr);
}

/* Each task has a copy, since a breakpoint may be planted in it. */
static void map_vdso(struct task *task)
{
	struct bundle_part file = vdso_file();
	void *page = memcpy(zeroed_pages(VDSO_SIZE), file.bytes,
			    smaller(file.size, VDSO_SIZE));

	mmu_map(&task->space, VDSO_ADDRESS, page, MMU_READ | MMU_EXECUTE);
	elf_open(&task->vdso.elf, file.bytes, file.size, NULL);
	module_place(&task->vdso, 0);
	task->program.next = &task->vdso;
}

/* Decided early, so that the mode's own needs do not change it. */
static uint64_t heap_share(size_t tasks)
{
	return smaller(TASK_MAX_HEAP, pool_left() / 4 * 3 / tasks);
}

static void load(struct task *task, const struct bundle *bundle,
		 uint64_t stack_size)
{
	static const struct elf_demands demands = {
		.machine = CPU_ELF_MACHINE,
		.lowest = MMU_PAGE,
		.limit = VDSO_ADDRESS - TASK_MAX_HEAP - MMU_PAGE,
	};
	unsigned int stack_access = MMU_READ | MMU_WRITE;
	struct elf_segment segment;
	const char *problem;

	memset(task, 0, sizeof(*task));
	problem = elf_open(&task->program.elf, bundle->elf.bytes,
			   bundle->elf.size, &demands);
	if (problem)
		report_fatal(REPORT_INPUT, "%s", problem);
	module_place(&task->program, 0);

	mmu_create(&task->space);
	for (size_t i = 0; elf_segment(&task->program.elf, i, &segment); i++) {
		if (elf_is_loaded(&segment))
			load_segment(task, &segment);
		/* GCC's nested functions run trampolines on the stack. */
		if (segment.p_type == PT_GNU_STACK)
			stack_access |= access_of(&segment);
	}
	map_vdso(task);

	/* In one piece, so that walkers can read it as a plain array. */
	task->stack = zeroed_pages(stack_size);
	task->stack_low = TASK_STACK_HIGH - stack_size;
	for (uint64_t at = 0; at < stack_size; at += MMU_PAGE)
		mmu_map(&task->space, task->stack_low + at, task->stack + at,
			stack_access);
	task->view = mmu_view(&task->space, &task->context.regs);
	task->view.modules = &task->program;
	task->view.memory.low = task->stack_low;
	task->view.memory.high = TASK_STACK_HIGH;
	task->view.memory.window = task->stack;
	context_units_init(&task->units);
	task_create_thread(task, task->program.elf.header.e_entry,
			   entry_stack_build(task, bundle->arguments));
	task->input = bundle->input;
	task->tables = bundle->tables;

	task->heap.low = round_up(task->program.elf.high, MMU_PAGE);
	task->heap.brk = task->heap.low;
}

/* A small machine keeps half of its memory for everything else. */
static uint64_t stack_share(size_t tasks)
{
	return smaller(TASK_STACK_SIZE,
		       round_down(pool_left() / 2 / tasks, MMU_PAGE));
}

static void log_program(const struct task *task, struct bundle_part arguments)
{
	log_begin("program");
	log_put_number("task", task->number);
	log_put_text("name", arguments.size ? arguments.bytes : "");
	log_put_address("identity", elf_identity(task->program.elf.bytes,
						 task->program.elf.size));
	log_end();
}

static void log_vdso(void)
{
	log_begin("vdso");
	log_put_address("address", VDSO_ADDRESS);
	log_put_number("size", VDSO_SIZE);
	log_put_address("sigreturn", VDSO_SIGRETURN);
	log_end();
}

struct task *task_load_all(const void *initrd, size_t size,
			   const struct source *source, uint64_t max_steps)
{
	struct bundle parts[TASK_MAX];
	const char *problem = bundle_read_tasks(parts, TASK_MAX, initrd, size);
	unsigned int count = 1;
	uint64_t stack_size;
	struct task *tasks;

	if (problem)
		report_fatal(REPORT_INPUT, "%s", problem);
	while (parts[count - 1].next)
		count++;
	tasks = pool_take(count * sizeof(*tasks));
	stack_size = stack_share(count);
	if (stack_size < TASK_STACK_SIZE)
		report_notice("memory is short, so a stack has only %lu KB",
			      stack_size >> 10);
	for (unsigned int i = 0; i < count; i++) {
		struct task *task = &tasks[i];

		load(task, &parts[i], stack_size);
		task->first = tasks;
		task->next = i + 1 < count ? task + 1 : NULL;
		task->number = i;
		task->source = source;
		task->max_steps = max_steps;
		log_program(task, parts[i].arguments);
	}
	for (unsigned int i = 0; i < count; i++)
		tasks[i].heap.size = heap_share(count);
	log_vdso();
	return tasks;
}
