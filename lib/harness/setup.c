#include "lib/harness/setup.h"

#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"
#include "lib/harness/guard.h"
#include "lib/harness/setup_section.h"
#include "lib/harness/tables.h"

/* On a small machine, the scratch memory is a share of what is free. */
#define SCRATCH_SIZE (UINT64_C(32) << 20)
#define SCRATCH_SHARE 8

struct setup {
	struct fwalk_setup setup; /* first, so that find_section() finds us */
	struct fwalk_memory memory;
	const struct elf *elf;
	struct walker_runtime *runtime;
	struct file_entry {
		struct fwalk_file file;
		struct file_entry *next;
	} * entries; /* room for setup.files */
	struct guard guard;
	walker_hook *hook;
	char complaint[200];
	bool failed;
};

static bool find_section(const struct fwalk_setup *setup, const char *name,
			 struct fwalk_region *region)
{
	return setup_section(((const struct setup *)setup)->elf, name, region);
}

/* Its complaint may be a bad pointer too, so that is read under the guard. */
static void run_hook(void *argument)
{
	struct setup *call = argument;
	const char *complaint = call->hook(&call->setup);

	call->failed = complaint != NULL;
	if (complaint)
		memcpy(call->complaint, complaint,
		       smaller(strlen(complaint), sizeof(call->complaint) - 1));
}

static struct fwalk_arena take_scratch(void)
{
	size_t size = round_down(
		smaller(SCRATCH_SIZE, pool_left() / SCRATCH_SHARE), MMU_PAGE);

	return (struct fwalk_arena){
		.base = memset(guard_take_fenced(size), 0, size), .size = size
	};
}

static void list_files(struct setup *call, const struct task *task)
{
	const struct fwalk_file **link = &call->setup.files;
	struct file_entry **entry = &call->entries;

	module_each(module, task->view.modules) {
		struct fwalk_file *file;

		if (!*entry)
			*entry = pool_take_zeroed(sizeof(**entry));
		*link = file = &(*entry)->file;
		*file = (struct fwalk_file){
			.path = module->path,
			.bias = module->bias,
			.image = { 0, module->elf.bytes, module->elf.size },
		};
		if (tables_describe(&file->program, module) != FWALK_OK)
			file->program = NULL;
		link = &file->next;
		entry = &(*entry)->next;
	}
}

static void pass_on_notices(const struct walker *walker, char *notices)
{
	char *line = notices;

	for (char *at = notices; *at; at++)
		if (*at == '\n') {
			*at = '\0';
			report_notice("%s: %s", walker->name, line);
			line = at + 1;
		}
	*notices = '\0';
}

static void call_hook(struct walker *walker, walker_hook *hook,
		      const char *name)
{
	struct setup *call = walker->setup;
	struct walk_failure failure;

	call->hook = hook;
	if (!hook || guard_call_rarely(&call->guard, run_hook, call)) {
		if (call->failed)
			report_fatal(REPORT_USAGE, "%s of %s failed: %s", name,
				     walker->name, call->complaint);
		if (call->runtime->notices)
			pass_on_notices(walker, call->runtime->notices);
		walker->target.state = call->setup.state;
		return;
	}
	failure = guard_take_failure(&call->guard);
	report_error(REPORT_USAGE, "%s of %s crashed: %s", name, walker->name,
		     failure.cause);
	log_put_address("pc", failure.pc);
	report_abandon();
}

static const char *construct(struct fwalk_setup *setup)
{
	return walker_construct(((struct setup *)setup)->runtime);
}

void setup_walker(struct walker *walker, const struct task *task)
{
	const struct walker_kind *kind = walker->kind;
	struct walker_runtime *runtime = kind->runtime;
	struct setup *call;

	guard_saves_units |= runtime->has_objects != NULL;
	if (runtime->heap && !runtime->heap->base)
		*runtime->heap = take_scratch();
	if (!kind->init && !kind->modules && runtime->next == runtime->end)
		return;
	call = walker->setup = pool_take_zeroed(sizeof(*call));
	call->runtime = runtime;
	call->memory = walker->target.memory;
	call->elf = &task->program.elf;
	call->setup.memory = &call->memory;
	call->setup.section = find_section;
	tables_insist(tables_program(&call->setup.program, task), walker->name);
	call->setup.arena = take_scratch();
	list_files(call, task);

	guard_init(&call->guard, task->source, SETUP_PATIENCE);
	mmu_activate(&task->space);
	call_hook(walker, construct, "a constructor");
	call_hook(walker, kind->init, "fwalk_user_init");
	setup_follow_modules(walker, task);
}

void setup_follow_modules(struct walker *walker, const struct task *task)
{
	list_files(walker->setup, task);
	call_hook(walker, walker->kind->modules, "fwalk_user_modules");
}
