/*
 * The walker `libgcc`: the toolchain's libgcc_eh.a, as it is, and what that needs
 * of a C library. It starts from its own frame, and crosses the signal frame.
 */
#include <unwind.h>

#include "lib/base/bytes.h"
#include "lib/elf/elf.h"
#include "lib/fwalk/fwalk.h"
#include "lib/linux/vdso.h"

#define MAX_OBJECTS 1024

#define DW_EH_PE_absptr 0
#define DW_EH_PE_omit 0xff

/* An .eh_frame_hdr with no table, so that libgcc searches .eh_frame from its start. */
struct bare_header {
	uint8_t version, eh_frame_encoding, count_encoding, table_encoding;
	uint64_t eh_frame;
} __attribute__((packed));

static struct object {
	uint64_t low, high;
	const void *eh_frame_hdr;
	struct bare_header bare;
} objects[MAX_OBJECTS];
static size_t object_count;

/* The first members of glibc's struct dl_find_object. */
struct found_object {
	uint64_t flags, map_start, map_end;
	const void *link_map, *eh_frame_hdr;
};

/* From direct.ld. */
extern const char direct_start[], direct_code_end[], direct_eh_frame_hdr[];

/* A static glibc program has no header: it registers its .eh_frame when it starts. */
static void add_file(const struct fwalk_file *file)
{
	struct object *object = &objects[object_count++];
	struct elf_segment segment;
	struct elf elf;

	elf_open(&elf, file->image.bytes, file->image.size, NULL);
	*object = (struct object){ .low = elf.code_low + file->bias,
				   .high = elf.code_high + file->bias };
	if (file->program && file->program->eh_frame.size) {
		object->bare = (struct bare_header){
			1, DW_EH_PE_absptr, DW_EH_PE_omit, DW_EH_PE_omit,
			file->program->eh_frame.address + file->bias
		};
		object->eh_frame_hdr = &object->bare;
	}
	for (size_t i = 0; elf_segment(&elf, i, &segment); i++)
		if (segment.p_type == PT_GNU_EH_FRAME && segment.p_memsz)
			object->eh_frame_hdr =
				(void *)(segment.p_vaddr + file->bias);
}

const char *fwalk_user_modules(struct fwalk_setup *setup)
{
	objects[0] = (struct object){ (uintptr_t)direct_start,
				      (uintptr_t)direct_code_end,
				      .eh_frame_hdr = direct_eh_frame_hdr };
	object_count = 1;
	for (const struct fwalk_file *file = setup->files; file;
	     file = file->next) {
		if (object_count == MAX_OBJECTS)
			return "the task has too many modules";
		add_file(file);
	}
	return NULL;
}

int _dl_find_object(uint64_t address, struct found_object *result);

int _dl_find_object(uint64_t address, struct found_object *result)
{
	for (const struct object *one = objects; one < objects + object_count;
	     one++) {
		if (address < one->low || address >= one->high)
			continue;
		*result = (struct found_object){ .map_start = one->low,
						 .map_end = one->high,
						 .eh_frame_hdr =
							 one->eh_frame_hdr };
		return 0;
	}
	return -1;
}

/* There is one thread here. */
int pthread_once(int *done, void (*function)(void));
int pthread_mutex_lock(void *mutex);
int pthread_mutex_unlock(void *mutex)
	__attribute__((alias("pthread_mutex_lock")));

int pthread_once(int *done, void (*function)(void))
{
	if (!*done)
		function();
	*done = 1;
	return 0;
}

int pthread_mutex_lock(void *mutex)
{
	(void)mutex;
	return 0;
}

/* Since GCC 13, for the lock on frames that were registered. None is, here. */
int pthread_cond_wait(void *condition, void *mutex);
int pthread_cond_broadcast(void *condition)
	__attribute__((alias("pthread_mutex_lock")));

int pthread_cond_wait(void *condition, void *mutex)
{
	(void)condition, (void)mutex;
	__builtin_trap();
}

struct trace {
	struct fwalk_chain *chain;
	bool is_in_task; /* past our own frames, and the signal frame */
	uint64_t pc, cfa; /* of the frame before */
	enum fwalk_stop stop;
};

/* As in glibc's backtrace(), the walk ends where it makes no progress. */
static _Unwind_Reason_Code take_frame(struct _Unwind_Context *context,
				      void *argument)
{
	uint64_t pc = _Unwind_GetIP(context), cfa = _Unwind_GetCFA(context);
	struct trace *trace = argument;

	if (!trace->is_in_task) {
		trace->is_in_task = pc == VDSO_RT_SIGRETURN;
		return _URC_NO_REASON;
	}
	if (trace->chain->count && pc == trace->pc && cfa == trace->cfa)
		trace->stop = FWALK_STOP_BACKWARD;
	else if (!pc)
		trace->stop = FWALK_STOP_END;
	else if (!fwalk_chain_add(trace->chain, pc))
		trace->stop = FWALK_STOP_FULL;
	trace->pc = pc;
	trace->cfa = cfa;
	return trace->stop == FWALK_STOP_NO_RULE ? _URC_NO_REASON :
						   _URC_NORMAL_STOP;
}

/* After a frame whose return address is undefined, libgcc reports one at address 0. */
enum fwalk_stop fwalk_user_walk(const struct fwalk_target *target,
				const struct fwalk_regs *regs,
				struct fwalk_chain *chain)
{
	struct trace trace = { chain, .stop = FWALK_STOP_NO_RULE };

	(void)target, (void)regs;
	_Unwind_Backtrace(take_frame, &trace);
	return trace.stop;
}
