#include "lib/intask/intask.h"

#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/harness/guarded.h"
#include "lib/intask/direct.h"

/* Nothing lasts from one walk to the next, so each may have to load a library. */
#define PATIENCE_FACTOR 4

/* A function also lists the trampoline, and perhaps frames of its own. */
#define OWN_ENTRIES 16

const char *intask_functions;

bool intask_is_known(const char *name)
{
	size_t length = strlen(name);

	for (const char *at = intask_functions; at && *at; at++)
		if ((at == intask_functions || at[-1] == ',') &&
		    !memcmp(at, name, length) &&
		    (!at[length] || at[length] == ','))
			return true;
	return direct_find(name);
}

struct intask *intask_open(const char *name, struct task *task,
			   size_t max_stack)
{
	const struct direct_walker *direct = direct_find(name);
	struct intask *one;
	uint64_t end;

	if (!intask_is_known(name))
		return NULL;
	one = pool_take_zeroed(sizeof(*one));
	one->name = name;
	one->fork = fork_open(task);
	one->room = max_stack + (direct ? 0 : OWN_ENTRIES);
	one->walk.chain = walker_new_chain(one->room);
	one->walk.chain.capacity = max_stack;

	/* One entry too many faults at once. */
	end = AREA_CHAIN + round_up(one->room * sizeof(uint64_t), MMU_PAGE);
	one->buffer = end - one->room * sizeof(uint64_t);
	fork_keep(one->fork, AREA_CHAIN, end);
	if (direct)
		one->direct = direct_open(direct, one->fork);
	return one;
}

/* Where the module has a function of that name, or 0. */
static uint64_t find_in(const struct module *module, const char *name)
{
	struct elf_section names = elf_symbol_names(&module->elf);
	const uint8_t *text = module->elf.bytes + names.sh_offset;
	size_t size = strlen(name) + 1;
	struct elf_symbol symbol;

	for (size_t i = 0; elf_symbol(&module->elf, i, &symbol); i++)
		if (elf_is_function(&symbol) &&
		    (symbol.st_info & 15) != STT_GNU_IFUNC &&
		    symbol.st_name + size <= names.sh_size &&
		    !memcmp(text + symbol.st_name, name, size))
			return symbol.st_value + module->bias;
	return 0;
}

/* The program comes first, then its libraries in the order of their loading. */
static uint64_t find_function(const struct task *task, const char *name)
{
	uint64_t address = 0;

	module_each(module, task->view.modules)
		address = address ?: find_in(module, name);
	if (!address)
		report_fatal(
			REPORT_USAGE, "the task has no function named %s: %s",
			name,
			task->program.elf.loader ?
				"if it is in a library, give that to --preload" :
				"a static program has only what it calls, or what --cflags -Wl,-u,SYMBOL adds");
	return address;
}

/* A static glibc relocates itself and sets the thread pointer, as a loader would. */
uint64_t intask_first_pc(const struct task *task)
{
	const struct module *program = &task->program;
	const char *place = "main()";
	uint64_t pc = 0;

	if (intask_functions && program->elf.loader) {
		pc = program->elf.header.e_entry + program->bias;
		place = "the program's entry point";
	} else if (intask_functions && find_in(program, "__libc_setup_tls")) {
		pc = find_in(program, "main");
	}
	if (pc)
		report_notice(
			"judging starts at %s: no function of the task can be called before",
			place);
	return pc;
}

/* How many entries at the start of a function's list are not the task's. */
static size_t count_own(const uint64_t *entry, size_t count, uint64_t pc)
{
	for (size_t i = 0; i < smaller(count, OWN_ENTRIES); i++) {
		bool pc_follows = i + 1 < count && entry[i + 1] == pc;

		/* The task itself may have been interrupted at the trampoline. */
		if (entry[i] == VDSO_RT_SIGRETURN &&
		    (entry[i] != pc || pc_follows))
			return i + 1;
		if (entry[i] == pc)
			return i;
	}
	return 0;
}

/* A function does not say why it stopped, so it never claims a whole chain. */
static const char *take_list(struct intask *one, int result)
{
	struct fwalk_chain *chain = &one->walk.chain;
	size_t count = (size_t)result, own;

	if (count > one->room)
		return "it returned a count that its buffer cannot hold";
	task_read(&one->fork->copy, one->buffer, chain->entry,
		  count * sizeof(uint64_t));
	own = count_own(chain->entry, count, one->fork->task->context.regs.pc);
	chain->count = smaller(count - own, chain->capacity);
	memmove(chain->entry, chain->entry + own,
		chain->count * sizeof(uint64_t));
	one->walk.stop = count - own > chain->capacity ? FWALK_STOP_FULL :
							 FWALK_STOP_UNSTATED;
	return NULL;
}

static struct walk_failure call(struct intask *one,
				const struct source *watchdog)
{
	const uint64_t arguments[] = { one->buffer, one->room };
	uint64_t end = one->buffer + one->room * sizeof(uint64_t);
	const struct task *copy = &one->fork->copy;
	const struct walk_failure *failed;
	struct walk_failure failure;

	if (one->direct)
		one->function = direct_prepare(one->direct, watchdog);
	else if (!one->function)
		one->function = find_function(one->fork->task, one->name);
	failed = fork_call(one->fork, one->function, arguments, watchdog,
			   PATIENCE_FACTOR * guarded_patience(one->room));
	if (!failed) {
		int result = (int)copy->context.regs.reg[CPU_ARGUMENT];

		return (struct walk_failure){
			.cause = one->direct ? direct_take_walk(one->direct,
								&one->walk) :
					       take_list(one, result)
		};
	}
	failure = *failed;
	if (failure.address - end < MMU_PAGE)
		failure.cause = "it ran past the end of its chain";
	return failure;
}

void intask_walk(struct intask *one, const struct source *watchdog)
{
	struct walk *walk = &one->walk;

	walk->verdict = VERDICT_CRASHED;
	walk->failure = (struct walk_failure){ 0 };
	walk->chain.count = 0;
	if (one->hangs >= WALK_MAX_HANGS)
		return;
	fork_begin(one->fork);
	walk->failure = call(one, watchdog);
	fork_end(one->fork);
	if (!walk->failure.cause)
		walk->verdict = VERDICT_EXACT;
	one->hangs += walk->failure.hung;
	if (walk->failure.hung)
		task_log_progress(one->fork->task);
}
