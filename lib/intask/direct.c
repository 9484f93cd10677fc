#include "lib/intask/direct.h"

#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/harness/guarded.h"
#include "lib/harness/setup.h"
#include "lib/intask/direct_call.h"

#define STACK_SIZE (256u << 10)
#define IN_CALL(member) (AREA_CALL + offsetof(struct direct_call, member))

struct direct {
	const char *name;
	struct fork *fork;
	uint64_t entry;
	struct fwalk_target target;
	bool has_started;
	uint64_t module_version; /* the task's, when the hooks last ran */
};

extern const struct direct_walker direct_walkers[], direct_walkers_end[];

const struct direct_walker *direct_find(const char *name)
{
	size_t size = (uintptr_t)direct_walkers_end - (uintptr_t)direct_walkers;

	for (size_t i = 0; i < size / sizeof(direct_walkers[0]); i++)
		if (strcmp(direct_walkers[i].name, name) == 0)
			return &direct_walkers[i];
	return NULL;
}

/* linker/direct.ld starts each segment on a page. The rest of .bss comes as it is touched. */
static void load_segment(struct fork *fork, const struct elf *elf,
			 const struct elf_segment *segment)
{
	uint64_t size = round_up(segment->p_filesz, MMU_PAGE);
	uint8_t *ram = memset(pool_take_aligned(size, MMU_PAGE), 0, size);

	memcpy(ram, elf->bytes + segment->p_offset, segment->p_filesz);
	for (uint64_t at = 0; at < size; at += MMU_PAGE)
		mmu_map(&fork->copy.space, segment->p_vaddr + at, ram + at,
			MMU_READ | (segment->p_flags & PF_W ? MMU_WRITE :
							      MMU_EXECUTE));
}

struct direct *direct_open(const struct direct_walker *walker,
			   struct fork *fork)
{
	static const struct elf_demands demands = {
		CPU_ELF_MACHINE, AREA_PROGRAM, AREA_PROGRAM + AREA_PART_SIZE
	};
	static const uint64_t parts[] = { AREA_CALL, AREA_ARENA, AREA_HEAP,
					  AREA_DESCRIPTIONS };
	struct direct *direct = pool_take_zeroed(sizeof(*direct));
	struct elf_segment segment;
	struct elf elf;
	const char *problem =
		elf_open(&elf, walker->file,
			 (size_t)(walker->file_end - walker->file), &demands);

	if (problem)
		report_fatal(REPORT_INPUT, "the walker %s: %s", walker->name,
			     problem);
	for (size_t i = 0; elf_segment(&elf, i, &segment); i++)
		if (elf_is_loaded(&segment))
			load_segment(fork, &elf, &segment);
	fork_keep(fork, AREA_PROGRAM, elf.high);
	fork_keep(fork, AREA_STACK, AREA_STACK + STACK_SIZE);
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		fork_keep(fork, parts[i], parts[i] + AREA_PART_SIZE);
	direct->name = walker->name;
	direct->fork = fork;
	direct->entry = elf.header.e_entry;
	return direct;
}

/* Shows a file's bytes from the page `*next` on. Returns the address of the first. */
static uint64_t show_file(struct direct *direct, const struct elf *elf,
			  uint64_t *next)
{
	uint64_t skip = (uintptr_t)elf->bytes % MMU_PAGE, start = *next + skip;

	if (elf->size > AREA_HIGH - start)
		report_fatal(REPORT_INPUT,
			     "the task's files are too large for the walker %s",
			     direct->name);
	for (const uint8_t *at = elf->bytes - skip; *next < start + elf->size;
	     at += MMU_PAGE, *next += MMU_PAGE)
		mmu_map(&direct->fork->copy.space, *next, (void *)at, MMU_READ);
	return start;
}

static void list_files(struct direct *direct)
{
	struct task *copy = &direct->fork->copy;
	uint64_t at = IN_CALL(files), next_page = AREA_FILES;

	module_each(module, direct->fork->task->view.modules) {
		size_t length = module->path ? strlen(module->path) + 1 : 0;
		uint64_t path = at + sizeof(struct fwalk_file);
		uint64_t next = round_up(path + length, sizeof(uint64_t));
		struct fwalk_file file = {
			.path = length ? (void *)path : NULL,
			.bias = module->bias,
			.image = { 0,
				   (void *)show_file(direct, &module->elf,
						     &next_page),
				   module->elf.size },
			.next = module->next ? (void *)next : NULL,
		};

		task_write(copy, at, &file, sizeof(file));
		task_write(copy, path, module->path, length);
		at = next;
	}
	mmu_activate(&copy->space);
}

/* The task's stack may be small or in use, and the walker's frames are no part of it. */
static void use_own_stack(struct fork *fork)
{
	fork->thread.signals.stack =
		(struct signal_stack){ .base = AREA_STACK, .size = STACK_SIZE };
}

static void run_hooks(struct direct *direct, const struct source *watchdog)
{
	struct fork *fork = direct->fork;
	const struct walk_failure *failure;
	struct direct_hooks hooks;
	const char *hook;

	list_files(direct);
	failure = fork_call(fork, direct->entry, (uint64_t[2]){ 0 }, watchdog,
			    SETUP_PATIENCE);
	task_read(&fork->copy, IN_CALL(hooks), &hooks, sizeof(hooks));
	hooks.complaint[sizeof(hooks.complaint) - 1] = '\0';
	hook = hooks.last == DIRECT_INIT ? "fwalk_user_init" :
					   "fwalk_user_modules";
	if (failure || hooks.failed)
		report_fatal(REPORT_USAGE, "%s of %s %s: %s", hook,
			     direct->name, failure ? "crashed" : "failed",
			     failure ? failure->cause : hooks.complaint);
}

static void describe_step(struct direct *direct)
{
	const struct task *task = direct->fork->task;
	const struct fwalk_memory *memory = thread_memory(task);
	struct task *copy = &direct->fork->copy;

	direct->target.memory = (struct fwalk_memory){
		.low = memory->low,
		.high = memory->high,
		.window = (void *)memory->low,
		.read = (void *)AREA_READ,
	};
	task_write(copy, IN_CALL(target), &direct->target,
		   sizeof(direct->target));
	task_write(copy, IN_CALL(regs), &task->context.regs,
		   sizeof(task->context.regs));
	use_own_stack(direct->fork);
}

uint64_t direct_prepare(struct direct *direct, const struct source *watchdog)
{
	struct task *task = direct->fork->task;

	if (!direct->has_started ||
	    direct->module_version != task->view.module_version) {
		direct->has_started = true;
		direct->module_version = task->view.module_version;
		walker_describe_task(&direct->target, task);
		describe_step(direct);
		run_hooks(direct, watchdog);
		fork_end(direct->fork);
		fork_begin(direct->fork);
	}
	describe_step(direct);
	return direct->entry;
}

const char *direct_take_walk(const struct direct *direct, struct walk *walk)
{
	const struct task *copy = &direct->fork->copy;
	struct direct_answer answer;
	const char *mistake;

	task_read(copy, IN_CALL(answer), &answer, sizeof(answer));
	walk->stop = answer.stop;
	walk->chain.count = answer.chain.count;
	mistake = guarded_mistake(walk);
	if (!mistake &&
	    (answer.chain.capacity != walk->chain.capacity ||
	     !task_read(copy, (uintptr_t)answer.chain.entry, walk->chain.entry,
			walk->chain.count * sizeof(uint64_t))))
		mistake = "it changed its chain's entry or capacity";
	if (mistake)
		walk->chain.count = 0;
	return mistake;
}
