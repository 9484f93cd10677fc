/*
 * Making a task from an ELF file: its segments, those of its loader, its stack and
 * its arguments. As on Linux, the loader does all the rest in user mode.
 */
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/linux/entry_stack.h"
#include "lib/log/log_writer.h"
#include "lib/task/host.h"
#include "lib/task/task.h"

/* Where a position-independent program goes: below any board's RAM. */
#define PIE_BIAS 0x10000000

static const struct elf_demands demands = {
	.machine = CPU_ELF_MACHINE,
	.lowest = MMU_PAGE,
	.limit = VDSO_ADDRESS - TASK_MAX_MEMORY - MMU_PAGE,
};

static unsigned int access_of(const struct elf_segment *segment)
{
	return MMU_READ | (segment->p_flags & PF_W ? MMU_WRITE : 0) |
	       (segment->p_flags & PF_X ? MMU_EXECUTE : 0);
}

/* Maps pages, and gives them RAM. They can be written through mmu_page(). */
static void map_now(struct task *task, struct mapping mapping)
{
	if (mapping.low >= mapping.high)
		return;
	if (mapping.high > TASK_STACK_HIGH ||
	    !mmu_is_for_tasks(mapping.low, mapping.high))
		report_fatal(
			REPORT_INPUT,
			"the program uses the supervisor's address 0x%lx; link it lower",
			mapping.low);
	if (!task_map(task, mapping) ||
	    !task_fill(task, mapping.low, mapping.high))
		report_fatal(REPORT_INPUT,
			     "the program does not fit in memory, at 0x%lx",
			     mapping.low);
}

static void load_segment(struct task *task, struct node *file, uint64_t bias,
			 const struct elf_segment *segment)
{
	uint64_t start = segment->p_vaddr + bias;
	uint64_t low = round_down(start, MMU_PAGE);
	uint64_t zeros = round_up(start + segment->p_filesz, MMU_PAGE);
	uint64_t end = round_up(start + segment->p_memsz, MMU_PAGE);
	unsigned int access = access_of(segment);
	/* Two segments may share a page. */
	unsigned int shared = mmu_access(&task->space, low);

	if (segment->p_memsz > pool_left())
		report_fatal(
			REPORT_INPUT,
			"a segment of %lu bytes does not fit in memory: %lu bytes are free",
			segment->p_memsz, pool_left());
	if (shared) {
		task_protect(task, low, low + MMU_PAGE, access | shared);
		low += MMU_PAGE;
	}
	map_now(task, (struct mapping){ low, zeros, access, file,
					.offset = segment->p_offset +
						  (low - start) });
	map_now(task,
		(struct mapping){ larger(low, zeros), end, .access = access });

	/* Those pages show the file, but must show nothing outside the segment. */
	for (uint64_t at = shared ? start : low, span; at < zeros; at += span) {
		uint8_t *to = mmu_find(&task->space, at, MMU_READ);
		uint64_t stop = start + segment->p_filesz;

		span = task_span(at, (at < start ? start :
				      at < stop	 ? stop :
						   zeros) -
					     at);
		if (at < start || at >= stop)
			memset(to, 0, span);
		else if (at < low)
			memcpy(to, file->bytes + segment->p_offset, span);
	}
	if (shared)
		task_note_code(task, low - MMU_PAGE, low);
}

/* Returns the access that the file wants for the stack. */
static unsigned int load_file(struct task *task, struct node *file,
			      const struct elf *elf, uint64_t bias)
{
	unsigned int stack_access = MMU_READ | MMU_WRITE;
	struct elf_segment segment;

	for (size_t i = 0; elf_segment(elf, i, &segment); i++) {
		if (elf_is_loaded(&segment))
			load_segment(task, file, bias, &segment);
		/* GCC's nested functions run trampolines on the stack. */
		if (segment.p_type == PT_GNU_STACK)
			stack_access |= access_of(&segment);
	}
	return stack_access;
}

static struct node *find_loader(struct task *task, const char *path)
{
	struct tree_place place;

	if (!tree_walk(task, task->tree.current, path, true, &place) &&
	    place.node && node_is(place.node, S_IFREG) &&
	    !tree_fetch(task, place.node))
		return place.node;
	task_log_missing(task, path);
	task_log_unloaded(task);
	report_fatal(REPORT_INPUT, "its loader %s cannot be read", path);
}

/* Returns the address of its first instruction. */
static uint64_t load_loader(struct task *task, const char *path, uint64_t *bias)
{
	struct node *file = find_loader(task, path);
	struct elf elf;
	const char *problem = elf_open(&elf, file->bytes, file->size, &demands);

	if (!problem && elf.header.e_type == ET_DYN)
		*bias = task_find_room(task, round_up(elf.high, MMU_PAGE));
	if (!problem && !*bias)
		problem = "the ELF file cannot be moved to a free place";
	if (problem)
		report_fatal(REPORT_INPUT, "its loader %s: %s", path, problem);
	load_file(task, file, &elf, *bias);
	task->notes.is_loading = true;
	return elf.header.e_entry + *bias;
}

/* Each task has a copy, since a breakpoint may be planted in it. */
static void map_vdso(struct task *task)
{
	struct bundle_part file =
		vdso_file(elf_is_newlib_task(&task->program.elf));

	map_now(task, (struct mapping){ VDSO_ADDRESS, VDSO_ADDRESS + VDSO_SIZE,
					.access = MMU_READ | MMU_EXECUTE });
	memcpy(mmu_page(&task->space, VDSO_ADDRESS), file.bytes,
	       smaller(file.size, VDSO_SIZE));
	elf_open(&task->vdso.elf, file.bytes, file.size, NULL);
	module_place(&task->vdso, 0);
	task->program.next = &task->vdso;
}

/* Decided early, so that the mode's own needs do not change it. */
static uint64_t memory_share(size_t tasks)
{
	return smaller(TASK_MAX_MEMORY, pool_left() / 4 * 3 / tasks);
}

static void load(struct task *task, const struct bundle *bundle,
		 uint64_t stack_size)
{
	struct module *program = &task->program;
	const char *problem = elf_open(&program->elf, bundle->elf.bytes,
				       bundle->elf.size, &demands);
	uint64_t entry, loader_bias = 0;
	unsigned int stack_access;

	if (problem)
		report_fatal(REPORT_INPUT, "%s", problem);
	module_place(program,
		     program->elf.header.e_type == ET_DYN ? PIE_BIAS : 0);
	tree_init(task, bundle);
	file_init(task);
	program->path = tree_keep_path(task->tree.program);

	/* In one piece, so that walkers can read it as a plain array. */
	task->stack = pool_take_aligned(stack_size, MMU_PAGE);
	task->stack_low = TASK_STACK_HIGH - stack_size;
	task->memory.limit = UINT64_MAX;
	mmu_create(&task->space);
	/* Release 0.2.0's tasks could run any page, and do not say which they need. */
	task->space.unprotected =
		elf_is_newlib_task(&program->elf) &&
		!elf_section_named(&program->elf, ".framewalk.task").sh_size;
	task->view = task_view(task);
	task->view.modules = program;

	stack_access = load_file(task, task->tree.program, &program->elf,
				 program->bias);
	entry = program->elf.loader ?
			load_loader(task, program->elf.loader, &loader_bias) :
			program->elf.header.e_entry + program->bias;
	map_vdso(task);
	map_now(task, (struct mapping){ task->stack_low, TASK_STACK_HIGH,
					.access = stack_access });
	task->memory.heap_low = task->memory.brk =
		round_up(program->elf.high + program->bias, MMU_PAGE);

	context_units_init(&task->units);
	task_create_thread(task, entry,
			   entry_stack_build(task, bundle, loader_bias));
	task->input = bundle->input;
	task->tables = bundle->tables;
	task->syscall_work = 0;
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
	log_put_address("sigreturn", VDSO_RT_SIGRETURN);
	if (signal_frame_can_be_plain)
		log_put_address("plain_sigreturn", VDSO_SIGRETURN);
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
	host_init(parts[0].answers);
	tasks = pool_take_zeroed(count * sizeof(*tasks));
	stack_size = stack_share(count);
	if (stack_size < TASK_STACK_SIZE)
		report_notice("memory is short, so a stack has only %lu KB",
			      stack_size >> 10);
	for (unsigned int i = 0; i < count; i++) {
		struct task *task = &tasks[i];

		task->first = tasks;
		task->next = i + 1 < count ? task + 1 : NULL;
		task->number = i;
		task->source = source;
		task->max_steps = max_steps;
		load(task, &parts[i], stack_size);
		log_program(task, parts[i].arguments);
		task_start_modules(task);
	}
	for (unsigned int i = 0; i < count; i++)
		tasks[i].memory.limit = memory_share(count);
	log_vdso();
	return tasks;
}
