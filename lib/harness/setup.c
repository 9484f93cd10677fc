#include "lib/harness/setup.h"

#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"
#include "lib/harness/guard.h"
#include "lib/harness/tables.h"

/* On a small machine, the scratch memory is a share of what is free. */
#define SCRATCH_SIZE (UINT64_C(32) << 20)
#define SCRATCH_SHARE 8

/* The instructions that the hook may take before it is said to hang. */
#define PATIENCE (UINT64_C(1) << 30)

struct call {
	struct fwalk_setup setup; /* first, so that find_section() finds us */
	struct fwalk_memory memory;
	const struct elf *elf;
	const struct walker_kind *kind;
	char complaint[200];
	bool failed;
};

static bool find_section(const struct fwalk_setup *setup, const char *name,
			 struct fwalk_region *region)
{
	const struct elf *elf = ((const struct call *)setup)->elf;
	struct elf_section section = elf_section_named(elf, name);

	*region = (struct fwalk_region){ 0 };
	/* That one is part of the truth. */
	if (!section.sh_type || !strcmp(name, ".framewalk.switch"))
		return false;
	*region = (struct fwalk_region){ section.sh_addr,
					 elf->bytes + section.sh_offset,
					 section.sh_size };
	return true;
}

/* Its complaint may be a bad pointer too, so that is read under the guard. */
static void run_hook(void *argument)
{
	struct call *call = argument;
	const char *complaint = call->kind->init(&call->setup);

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

void *setup_walker(const struct walker_kind *kind, const struct task *task,
		   const struct fwalk_memory *memory)
{
	struct call *call = pool_take_zeroed(sizeof(*call));
	struct walk_failure failure;
	struct guard guard;

	call->memory = *memory;
	call->elf = &task->program.elf;
	call->kind = kind;
	call->setup.memory = &call->memory;
	call->setup.section = find_section;
	tables_insist(tables_program(&call->setup.program, task), kind->name);
	call->setup.arena = take_scratch();

	guard_init(&guard, task->source, PATIENCE);
	mmu_activate(&task->space);
	if (guard_call_rarely(&guard, run_hook, call)) {
		if (call->failed)
			report_fatal(REPORT_USAGE,
				     "fwalk_user_init of %s failed: %s",
				     kind->name, call->complaint);
		return call->setup.state;
	}
	failure = guard_take_failure(&guard);
	report_error(REPORT_USAGE, "fwalk_user_init of %s crashed: %s",
		     kind->name, failure.cause);
	log_put_address("pc", failure.pc);
	report_abandon();
}
