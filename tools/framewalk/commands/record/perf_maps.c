/*
 * The records of a perf.data file that describe threads and mappings, and its
 * list of build ids. perf finds names in the files that the mappings give.
 */
#include <elfutils/libdwelf.h>

#include "base/phrase.h"
#include "commands/record/perf_event.h"

#define COMM_LENGTH 15
#define KERNEL_PID UINT32_MAX
#define HOST_PID UINT32_MAX /* a build id is not of a virtual machine's file */
#define BUILD_ID_HAS_SIZE 0x8000

struct mmap_event {
	struct thread_id thread;
	uint64_t start;
	uint64_t length;
	uint64_t file_offset;
};

struct build_id_event {
	uint32_t pid;
	uint8_t id[20];
	uint8_t size;
	uint8_t unused[3];
};

static void write_mmap(struct perf_data *file, uint16_t misc,
		       struct mmap_event event, const char *path)
{
	perf_event_write(file->output.stream,
			 (struct perf_event_header){ PERF_RECORD_MMAP, misc,
						     0 },
			 &event, sizeof(event), path);
}

/* Maps a module's code into a task, or with KERNEL_PID into all. */
static void map_code(struct perf_data *file, struct thread_id thread,
		     const struct loaded_module *module)
{
	bool is_kernel = thread.pid == KERNEL_PID;
	struct object *object = object_read(module->object);
	const char *path;
	GElf_Phdr segment;

	if (!object->elf)
		return;
	path = elf_copies_keep(&file->copies, file->output.path, module,
			       is_kernel ? ".ko" : ".elf");
	if (!is_kernel)
		*intern_text_value(&file->files, path) = (uintptr_t)object;
	for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
			write_mmap(file,
				   is_kernel ? PERF_RECORD_MISC_KERNEL :
					       PERF_RECORD_MISC_USER,
				   (struct mmap_event){
					   thread,
					   segment.p_vaddr + module->bias,
					   segment.p_memsz, segment.p_offset },
				   path);
}

struct thread_id perf_maps_thread(struct perf_data *file, size_t task,
				  uint64_t thread)
{
	struct thread_id id = { session_thread_id(file->run, task, 0),
				session_thread_id(file->run, task, thread) };
	const char *name = file->run->task[task].program->name;

	if (!(*intern_value(&file->threads, &id, sizeof(id)))++)
		perf_event_write(
			file->output.stream,
			(struct perf_event_header){ .type = PERF_RECORD_COMM },
			&id, sizeof(id),
			phrase_printable(phrase("%.*s", COMM_LENGTH, name)));
	return id;
}

static bool holds(const struct symbols *symbols,
		  const struct loaded_module *module)
{
	return symbols && symbols_module(symbols, module->start) == module;
}

/* perf has no record for an unmapping: a later mapping replaces an earlier one. */
void perf_maps_layout(struct perf_data *file, size_t task,
		      const struct symbols *symbols)
{
	const struct symbols *old = file->layout[task];
	struct thread_id thread;

	if (old == symbols)
		return;
	file->layout[task] = symbols;
	thread = perf_maps_thread(file, task, 0);
	for (size_t i = 0; old && i < old->modules.count; i++) {
		const struct loaded_module *module = old->modules.item[i];

		if (!holds(symbols, module))
			write_mmap(file, PERF_RECORD_MISC_USER,
				   (struct mmap_event){
					   thread, module->start,
					   module->end - module->start, 0 },
				   "//anon");
	}
	array_each(module, &symbols->modules)
		if (!holds(old, *module) &&
		    ((*module)->is_library || *module == symbols->program))
			map_code(file, thread, *module);
}

void perf_maps_vdso(struct perf_data *file, const struct sample *sample,
		    uint64_t address)
{
	const struct loaded_module *module;

	if (file->has_vdso[sample->task])
		return;
	module = symbols_module(sample->symbols, address);
	if (!module || module->is_library || module == sample->symbols->program)
		return;
	file->has_vdso[sample->task] = true;
	map_code(file, perf_maps_thread(file, sample->task, 0), module);
}

/*
 * perf would look for a kernel's names in the host's own /proc/kallsyms, but
 * reads a module's from its file. So the supervisor is given as a module of a
 * kernel that is empty.
 */
void perf_maps_kernel(struct perf_data *file, struct symbols *kernel)
{
	struct thread_id thread = { KERNEL_PID, 0 };
	uint64_t unused = UINT64_C(0xffffffff80000000);

	file->has_kernel = true;
	write_mmap(file, PERF_RECORD_MISC_KERNEL,
		   (struct mmap_event){ thread, unused, 1, unused },
		   "[kernel.kallsyms]_text");
	map_code(file, thread, kernel->program);
}

void perf_maps_build_ids(const struct perf_data *file, FILE *stream)
{
	for (size_t i = 0; i < file->files.count; i++) {
		const struct interned *entry = &file->files.entry[i];
		const struct object *object = (void *)(uintptr_t)entry->value;
		struct build_id_event event = { .pid = HOST_PID };
		const void *id;
		ssize_t size = dwelf_elf_gnu_build_id(object->elf, &id);

		if (size <= 0 || (size_t)size > sizeof(event.id))
			continue;
		memcpy(event.id, id, (size_t)size);
		event.size = (uint8_t)size;
		perf_event_write(stream,
				 (struct perf_event_header){
					 .misc = PERF_RECORD_MISC_USER |
						 BUILD_ID_HAS_SIZE },
				 &event, sizeof(event), entry->bytes);
	}
}
