#include "lib/harness/walker.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"
#include "lib/harness/setup.h"
#include "lib/harness/tables.h"
#include "lib/linux/syscall.h"

WALKER_KIND(frame, .name = "frame", .walk = fwalk_frame);
WALKER_KIND(exact, .name = "exact", .walk = fwalk_exact, .needs_table = true,
	    .evidence = FWALK_CODE_AND_CFI);
WALKER_KIND(cfi, .name = "cfi", .walk = fwalk_exact, .needs_table = true,
	    .evidence = FWALK_CFI_ALONE);
WALKER_KIND(code, .name = "code", .walk = fwalk_exact, .needs_table = true,
	    .evidence = FWALK_CODE_AND_CFI, .without_cfi = true);

extern const struct walker_kind walker_kinds[], walker_kinds_end[];

/* Where no symbol gives the size of glibc's _start, its call is within this many bytes. */
#define ENTRY_CODE 72

const struct walker_kind *walker_find(const char *name)
{
	size_t size = (uintptr_t)walker_kinds_end - (uintptr_t)walker_kinds;

	for (size_t i = 0; i < size / sizeof(walker_kinds[0]); i++)
		if (strcmp(walker_kinds[i].name, name) == 0)
			return &walker_kinds[i];
	report_fatal(REPORT_USAGE, "%s has no walker named %s", CPU_NAME, name);
}

/* From the lowest code of any file to the highest. */
static void span_text(struct fwalk_target *target, const struct task *task)
{
	target->text_low = task->program.code_low;
	target->text_high = task->program.code_high;
	module_each(module, task->vdso.next) {
		target->text_low = smaller(target->text_low, module->code_low);
		target->text_high =
			larger(target->text_high, module->code_high);
	}
}

static void follow_modules(struct task_watcher *watcher, struct task *task)
{
	struct walker *walker = (struct walker *)watcher;
	struct fwalk_target *target = &walker->target;

	span_text(target, task);
	tables_update(walker, task);
	if (walker->setup)
		setup_follow_modules(walker, task);
	if (target->cache)
		fwalk_cache_clear(target->cache);
	if (target->frame_cache)
		memset(target->frame_cache, 0, sizeof(*target->frame_cache));
}

void walker_describe_task(struct fwalk_target *target, struct task *task)
{
	const struct fwalk_program *program;

	target->memory = task->view.memory;
	target->address_limit = MMU_LIMIT;
	target->vlenb = task->units.vectors_size / 32;
	target->vdso_low = VDSO_ADDRESS;
	target->vdso_high = VDSO_ADDRESS + VDSO_SIZE;
	span_text(target, task);
	if (!elf_is_newlib_task(&task->program.elf)) {
		target->outermost_low =
			task->program.elf.header.e_entry + task->program.bias;
		target->outermost_high = target->outermost_low + ENTRY_CODE;
	}
	if (tables_program(&program, task) != FWALK_OK)
		return;
	for (size_t i = 0; i < program->symbol_count; i++) {
		const struct fwalk_symbol *symbol = &program->symbols[i];

		if (symbol->address == program->entry && symbol->size) {
			target->outermost_low =
				symbol->address + task->program.bias;
			target->outermost_high =
				target->outermost_low + symbol->size;
		}
	}
}

/* NULL for a program with writable code, which may change unnoticed. */
static struct fwalk_frame_cache *frame_cache_of(struct task *task)
{
	struct elf_segment segment;

	for (size_t i = 0; elf_segment(&task->program.elf, i, &segment); i++)
		if (elf_is_loaded(&segment) && segment.p_flags & PF_W &&
		    segment.p_flags & PF_X)
			return NULL;
	if (!task->frame_cache)
		task->frame_cache =
			pool_take_zeroed(sizeof(*task->frame_cache));
	return task->frame_cache;
}

static enum fwalk_error try_open(struct walker *walker, const char *name,
				 struct task *task)
{
	const struct walker_kind *kind = walker_find(name);
	struct fwalk_target *target = &walker->target;
	enum fwalk_error error;

	*walker = (struct walker){ .kind = kind,
				   .name = kind->name,
				   .walk = kind->walk,
				   .is_own = kind->is_own };
	walker_describe_task(target, task);
	if (kind->runtime)
		setup_walker(walker, task);
	if (kind->walk == fwalk_frame)
		target->frame_cache = frame_cache_of(task);
	if (!kind->needs_table)
		return FWALK_OK;

	error = tables_update(walker, task);
	if (error == FWALK_OK) {
		target->cache = pool_take(sizeof(*target->cache));
		fwalk_cache_clear(target->cache);
		target->extras = fwalk_exact_extras;
	}
	return error;
}

void walker_open(struct walker *walker, const char *name, struct task *task)
{
	tables_insist(try_open(walker, name, task), name);
	walker->watcher =
		(struct task_watcher){ follow_modules, task->watchers };
	task->watchers = &walker->watcher;
}

struct fwalk_chain walker_new_chain(size_t capacity)
{
	return (struct fwalk_chain){
		.entry = pool_take(capacity * sizeof(uint64_t)),
		.capacity = capacity,
	};
}

static bool in_code(const struct task *task, uint64_t address)
{
	module_each(module, task->view.modules)
		if (module != &task->vdso && address >= module->code_low &&
		    address < module->code_high)
			return true;
	return false;
}

/*
 * Whether the task faulted on arriving outside its code. An s390x before z14 can
 * execute any page that it can read, so there the sign is a register that holds the pc.
 */
static bool jumped_astray(const struct task *task)
{
	const struct fwalk_regs *regs = &task->context.regs;

	if (!mmu_find(&task->space, regs->pc, MMU_EXECUTE))
		return true;
	for (size_t i = 0; i < COUNT_OF(regs->reg); i++)
		if (regs->reg[i] == regs->pc)
			return !in_code(task, regs->pc);
	return false;
}

/*
 * Nothing describes the target of a call through a bad pointer. But nothing has
 * run there either, so its caller is found by undoing the call.
 */
static enum fwalk_stop walk_fault(const struct walker *walker,
				  const struct task *task,
				  struct fwalk_chain *chain)
{
	struct fwalk_regs regs = task->context.regs;
	struct fwalk_chain callers = { chain->entry + 1, chain->capacity - 1,
				       0 };
	enum fwalk_stop stop;

	if (!callers.capacity || !jumped_astray(task) ||
	    !in_code(task, regs.reg[CPU_LINK]))
		return walker->walk(&walker->target, &regs, chain);

	chain->entry[0] = regs.pc;
	regs.pc = regs.reg[CPU_LINK];
	stop = walker->walk(&walker->target, &regs, &callers);
	chain->count = callers.count + 1;
	return stop;
}

static void log_fault(struct walker *walker, const struct task *task,
		      struct fwalk_chain *chain)
{
	enum fwalk_stop stop;

	walker_update(walker, task);
	stop = walk_fault(walker, task, chain);

	log_begin("fault");
	log_put_task(task->number);
	log_put_thread(task->thread->id);
	log_put_text("cause", task->fault.name);
	log_put_number("code", task->fault.code);
	log_put_address("pc", task->context.regs.pc);
	if (task->fault.has_address)
		log_put_address("address", task->fault.address);
	if (task->thread->state == THREAD_WAITING)
		log_put_word("call", task->thread->call.kind->name);
	log_put_word("walker", walker->name);
	log_put_word("stop", fwalk_stop_name(stop));
	log_put_list("chain", chain->entry, chain->count);
	log_end();
}

void walker_log_fault(struct task *task, size_t max_stack)
{
	struct fwalk_chain chain = walker_new_chain(max_stack);
	struct walker walker;

	if (try_open(&walker, "exact", task) != FWALK_OK)
		try_open(&walker, "frame", task);
	if (!task->threads.deadlocked) {
		log_fault(&walker, task, &chain);
		return;
	}
	for (struct thread *one = thread_after(task, 0); one;
	     one = thread_after(task, one->id)) {
		thread_switch(task, one);
		log_fault(&walker, task, &chain);
	}
}
