/*
 * Makes one of Linux's entry points a walker. The shim and the tree's source
 * files are put in front of this one: see tools/framewalk/walker/linux_tree.c.
 */
#include "files.h"

#if defined(CONFIG_HAVE_UNWIND_USER_SFRAME) || \
	defined(CONFIG_HAVE_UNWIND_USER_EH_FRAME)
#include "readers.h"
#else
#define shim_tell_readers(known, files) true
#endif

/* It fills the arena. */
struct shim_task {
	struct task_struct task;
	struct mm_struct mm;
	struct shim_known *known;
	struct vm_area_struct areas[];
};

const char *fwalk_user_init(struct fwalk_setup *setup)
{
	const struct fwalk_region *code = &setup->program->code;
	struct shim_task *shim = setup->arena.base;

	shim->task.mm = &shim->mm;
	shim->task.pid = 1;
	shim->mm.start_code = code->address + setup->files->bias;
	shim->mm.end_code = shim->mm.start_code + code->size;
	shim->mm.shim_areas = shim->areas;
	shim_vdso_code = setup->program->next->code.address % PAGE_SIZE;
	setup->state = shim;
	return NULL;
}

const char *fwalk_user_modules(struct fwalk_setup *setup)
{
	struct shim_task *shim = setup->state;
	size_t room =
		(setup->arena.size - sizeof(*shim)) / sizeof(*shim->areas);

	current = &shim->task;
	if (shim_list_areas(&shim->mm, setup->files, room) &&
	    shim_tell_readers(&shim->known, setup->files))
		return NULL;
	return "the task has too many files for the memory that is left";
}

/* The rest of the layout comes with the first walk. */
static void shim_describe(struct mm_struct *mm,
			  const struct fwalk_target *target)
{
	mm->shim_areas[0] =
		(struct vm_area_struct){ target->memory.low,
					 target->memory.high,
					 VM_READ | VM_WRITE | VM_GROWSDOWN };
	mm->context.vdso = (void *)target->vdso_low;
	mm->context.vdso_base = target->vdso_low;
	mm->context.asce_limit = mm->task_size = target->address_limit;
	mm->start_stack = target->memory.high;
}

/* Each shim_enter() returns whether the chain was cut, as far as it can tell. */
#if defined(SHIM_ENTRY_perf_callchain_user)

static bool shim_enter(struct perf_callchain_entry_ctx *entry)
{
	perf_callchain_user(entry, shim_regs);
	return entry->nr == entry->max_stack;
}

#elif defined(SHIM_ENTRY_unwind_user)

static bool shim_enter(struct perf_callchain_entry_ctx *entry)
{
	struct unwind_stacktrace trace = { .entries = entry->chain->entry };

	unwind_user(&trace, entry->max_stack);
	entry->chain->count = trace.nr;
	return trace.nr == entry->max_stack;
}

#else

/* As perf's does, it takes addresses until one more is offered than fits. */
static bool shim_consume(void *cookie, unsigned long address)
{
	struct perf_callchain_entry_ctx *entry = cookie;

	if (!perf_callchain_store(entry, address))
		return true;
	entry->nr++;
	return false;
}

static bool shim_enter(struct perf_callchain_entry_ctx *entry)
{
	arch_stack_walk_user(shim_consume, entry, shim_regs);
	return entry->nr > entry->max_stack;
}

#endif

enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
				const struct fwalk_regs *regs,
				struct fwalk_chain *chain)
{
	struct perf_callchain_entry_ctx entry = { .max_stack = chain->capacity,
						  .chain = chain };
	struct shim_task *shim = target->state;
	struct pt_regs saved = { 0 };

	if (!shim->mm.task_size)
		shim_describe(&shim->mm, target);
	shim_fill(&saved, regs);
	shim_target = target;
	shim_regs = &saved;
	current = &shim->task;
	return shim_enter(&entry) ? FWALK_STOP_FULL : FWALK_STOP_UNSTATED;
}
