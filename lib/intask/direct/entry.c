/* The entry point of a direct walker's program. It runs in user mode, in a fork. */
#include "lib/base/bytes.h"
#include "lib/harness/own/own.h"
#include "lib/harness/setup_section.h"
#include "lib/intask/direct_call.h"

#define PART(address) \
	((struct fwalk_arena){ (void *)(address), .size = AREA_PART_SIZE })

static struct direct_call *const call = (void *)AREA_CALL;
static struct fwalk_setup setup;
static struct elf program_file;

/* An absent one is at address 0, which is too far for code to name. */
static const volatile struct {
	walker_hook *init, *modules;
	struct fwalk_arena *heap;
} optional = { fwalk_user_init, fwalk_user_modules, &own_heap };

static struct walker_runtime runtime = { .next = own_constructors,
					 .end = own_constructors_end };

static bool find_section(const struct fwalk_setup *unused, const char *name,
			 struct fwalk_region *region)
{
	(void)unused;
	return setup_section(&program_file, name, region);
}

/* The program and the vDSO are first, so their descriptions never move. */
static void describe_files(void)
{
	struct fwalk_arena arena = PART(AREA_DESCRIPTIONS);

	for (struct fwalk_file *file = call->files; file;
	     file = (struct fwalk_file *)file->next) {
		struct fwalk_program *program =
			(void *)((char *)arena.base + arena.used);

		arena.used += sizeof(*program);
		if (fwalk_program_from_elf(program, file->image.bytes,
					   file->image.size,
					   &arena) == FWALK_OK)
			file->program = program;
		arena.used = round_up(arena.used, sizeof(uint64_t));
	}
}

static const char *start(void)
{
	const struct fwalk_file *first = call->files;
	static struct fwalk_program program;

	if (!first->program)
		return "the task's program cannot be described";
	program = *first->program;
	program.next = first->next->program;
	elf_open(&program_file, first->image.bytes, first->image.size, NULL);
	setup = (struct fwalk_setup){ .memory = &call->target.memory,
				      .program = &program,
				      .section = find_section,
				      .arena = PART(AREA_ARENA),
				      .files = first };
	if (optional.heap)
		*optional.heap = PART(AREA_HEAP);
	walker_construct(&runtime);
	return optional.init ? optional.init(&setup) : NULL;
}

static void run_hooks(void)
{
	struct direct_hooks *hooks = &call->hooks;
	const char *complaint;

	describe_files();
	complaint = setup.files ? NULL : start();
	if (!complaint) {
		hooks->last = DIRECT_MODULES;
		complaint = optional.modules ? optional.modules(&setup) : NULL;
	}
	hooks->failed = complaint != NULL;
	if (complaint)
		memcpy(hooks->complaint, complaint,
		       smaller(strlen(complaint), sizeof(hooks->complaint)));
}

void direct_entry(uint64_t *buffer, size_t room);

void direct_entry(uint64_t *buffer, size_t room)
{
	struct direct_answer *answer = &call->answer;

	if (!buffer) {
		run_hooks();
		return;
	}
	call->target.state = setup.state;
	answer->chain = (struct fwalk_chain){ buffer, room, 0 };
	answer->stop =
		fwalk_user_walk(&call->target, &call->regs, &answer->chain);
}
