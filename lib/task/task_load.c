/* Making a task from an ELF file: its segments, its stack and its arguments. */
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/task/task.h"

#define AT_NULL 0
#define AT_PAGESZ 6
#define AT_ENTRY 9

#define STACK_ALIGN 16

/* What stays free when the heap is claimed: page tables, and sites. */
#define POOL_RESERVE (UINT64_C(2) << 20)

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
	const uint8_t *bytes = task->elf.bytes + segment->p_offset;

	if (segment->p_memsz > pool_left())
		report_fatal(REPORT_INPUT,
			     "a segment of %lu bytes does not fit in memory",
			     segment->p_memsz);
	for (uint64_t done = 0, span; done < segment->p_memsz; done += span) {
		uint64_t address = segment->p_vaddr + done;
		uint64_t base = round_down(address, MMU_PAGE);
		/* Two segments may share a page. */
		uint8_t *page = mmu_find(&task->space, base, MMU_READ);

		if (!page)
			page = zeroed_pages(MMU_PAGE);
		if (!mmu_map(&task->space, base, page, access_of(segment)))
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

static void *on_stack(const struct task *task, uint64_t address)
{
	return task->stack + (address - TASK_STACK_LOW);
}

/*
 * Builds Linux's process-entry stack, and returns sp. From there up, it holds
 * argc, argv, an empty environment, the auxiliary vector, and the strings.
 */
static uint64_t push_arguments(struct task *task, struct bundle_part arguments)
{
	const uint64_t rest[] = { 0,	    0,	      AT_PAGESZ,
				  MMU_PAGE, AT_ENTRY, task->elf.header->e_entry,
				  AT_NULL,  0 };
	const char *text = arguments.bytes;
	uint64_t strings = TASK_STACK_HIGH - arguments.size;
	uint64_t count = 0;
	uint64_t *word;
	uint64_t sp;

	for (size_t at = 0; at < arguments.size; at += strlen(text + at) + 1)
		count++;
	sp = round_down(strings - sizeof(rest) - (1 + count) * sizeof(*word),
			STACK_ALIGN);
	if (TASK_STACK_HIGH - sp > TASK_STACK_SIZE / 2)
		report_fatal(REPORT_INPUT, "the task has too many arguments");

	memcpy(on_stack(task, strings), text, arguments.size);
	word = on_stack(task, sp);
	*word++ = count;
	for (size_t at = 0; at < arguments.size; at += strlen(text + at) + 1)
		*word++ = strings + at;
	memcpy(word, rest, sizeof(rest));
	return sp;
}

void task_load(struct task *task, const struct bundle *bundle)
{
	static const struct elf_demands demands = {
		.machine = CPU_ELF_MACHINE,
		.lowest = MMU_PAGE,
		.limit = TASK_GUARD_LOW - TASK_MAX_HEAP - MMU_PAGE,
	};
	unsigned int stack_access = MMU_READ | MMU_WRITE;
	const char *problem;

	memset(task, 0, sizeof(*task));
	problem = elf_open(&task->elf, bundle->elf.bytes, bundle->elf.size,
			   &demands);
	if (problem)
		report_fatal(REPORT_INPUT, "%s", problem);

	mmu_create(&task->space);
	for (size_t i = 0; i < task->elf.header->e_phnum; i++) {
		const struct elf_segment *segment = &task->elf.segments[i];

		if (elf_is_loaded(segment))
			load_segment(task, segment);
		/* GCC's nested functions run trampolines on the stack. */
		if (segment->p_type == PT_GNU_STACK)
			stack_access |= access_of(segment);
	}

	/* In one piece, so that walkers can read it as a plain array. */
	task->stack = zeroed_pages(TASK_STACK_SIZE);
	for (uint64_t at = 0; at < TASK_STACK_SIZE; at += MMU_PAGE)
		mmu_map(&task->space, TASK_STACK_LOW + at, task->stack + at,
			stack_access);
	context_init(&task->context, task->elf.header->e_entry,
		     push_arguments(task, bundle->arguments));
	task->input = bundle->input;

	/* Decided now, so that the mode's own needs do not change it. */
	task->heap.size = smaller(TASK_MAX_HEAP, pool_left() / 4 * 3);
	task->heap.low = round_up(task->elf.high, MMU_PAGE);
	task->heap.brk = task->heap.low;
}

void task_start(struct task *task, uint64_t checkpoint_interval)
{
	uint64_t spare = pool_left() - smaller(pool_left(), POOL_RESERVE);

	task->heap.size = round_down(smaller(task->heap.size, spare), MMU_PAGE);
	task->heap.memory = pool_take_aligned(task->heap.size, MMU_PAGE);
	task->checkpoint_interval =
		smaller(checkpoint_interval, SOURCE_MAX_DISTANCE);
	task->checkpoint = smaller(task->checkpoint_interval, task->max_steps);
	mmu_activate(&task->space);
}
