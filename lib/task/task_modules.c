/*
 * The list of a task's modules. The supervisor knows nothing of ld.so or dlopen():
 * an ELF file is a module for as long as its code is mapped.
 */
#include "lib/base/pool.h"
#include "lib/linux/tree.h"
#include "lib/log/log_writer.h"
#include "lib/task/task.h"

/* Any module but the program and the vDSO. */
struct library {
	struct module module; /* first, so that each leads to the other */
	const struct node *node;
	uint64_t code_offset; /* of module.code_low, in the file */
	bool is_listed;
	struct library *older;
};

static void log_module(const struct task *task, const struct module *module)
{
	log_begin("module");
	log_put_task(task->number);
	log_put_text("path", module->path);
	log_put_address("bias", module->bias);
	log_put_address("start", module->code_low);
	log_put_address("end", module->code_high);
	log_put_number("step", task->steps);
	if (module == &task->program)
		log_put_number("main", 1);
	else
		log_put_layout(task->view.module_version + 1);
	log_put_number("size", module->elf.size);
	log_put_address("head",
			log_module_head(module->elf.bytes, module->elf.size));
	if (module->is_written)
		log_put_number("written", 1);
	log_end();
}

/* Whether `address` shows that byte of the file. */
static bool shows(const struct task *task, uint64_t address,
		  const struct node *node, uint64_t offset)
{
	const struct mapping *mapping = task_mapping_at(task, address);

	return mapping && mapping->node == node &&
	       mapping->offset + (address - mapping->low) == offset;
}

static bool drop_unmapped(struct task *task)
{
	bool dropped = false;

	for (struct module **link = &task->vdso.next; *link;) {
		struct library *library = (struct library *)*link;

		if (shows(task, library->module.code_low, library->node,
			  library->code_offset)) {
			link = &library->module.next;
			continue;
		}
		*link = library->module.next;
		library->is_listed = false;
		dropped = true;
		log_begin("unmodule");
		log_put_task(task->number);
		log_put_address("start", library->module.code_low);
		log_put_number("step", task->steps);
		log_put_layout(task->view.module_version + 1);
		log_end();
	}
	return dropped;
}

static uint64_t code_offset_of(const struct elf *elf)
{
	struct elf_segment segment;

	for (size_t i = 0; elf_segment(elf, i, &segment); i++)
		if (elf_is_loaded(&segment) && segment.p_flags & PF_X)
			break;
	return segment.p_offset;
}

/* A library that is opened again has the same struct, and so the same tables. */
static struct library *library_of(struct task *task, struct node *node,
				  const struct elf *elf)
{
	struct library *library = task->libraries;

	for (; library; library = library->older)
		if (!library->is_listed && library->node == node &&
		    library->module.elf.bytes == elf->bytes)
			return library;
	library = pool_take(sizeof(*library));
	*library = (struct library){
		.module = { .elf = *elf,
			    .path = tree_keep_path(node),
			    .is_written = !node->is_hosts },
		.node = node,
		.code_offset = code_offset_of(elf),
		.older = task->libraries,
	};
	tree_freeze(node);
	return task->libraries = library;
}

/* Adds the file of an executable mapping, if its code starts there. */
static bool add_mapped(struct task *task, const struct mapping *mapping)
{
	struct module **link = &task->program.next;
	struct library *library;
	uint64_t start;
	struct elf elf;

	if (elf_open(&elf, mapping->node->bytes, mapping->node->size, NULL) ||
	    elf.swapped || elf.header.e_machine != CPU_ELF_MACHINE ||
	    !elf.code_high)
		return false;
	start = mapping->low + (code_offset_of(&elf) - mapping->offset);
	if (start < mapping->low || start >= mapping->high ||
	    elf.code_high - elf.code_low > MMU_LIMIT - start)
		return false;
	module_each(module, &task->program)
		if (start < module->code_high &&
		    module->code_low < start + (elf.code_high - elf.code_low))
			return false;

	library = library_of(task, mapping->node, &elf);
	module_place(&library->module, start - elf.code_low);
	library->module.next = NULL;
	library->is_listed = true;
	while (*link)
		link = &(*link)->next;
	*link = &library->module;
	log_module(task, &library->module);
	return true;
}

void task_update_modules(struct task *task)
{
	bool changed = drop_unmapped(task);

	task->memory.files_changed = false;
	task->view.code_version += changed;
	for (const struct mapping *one = task->memory.mappings; one;
	     one = one->next)
		if (one->node && one->access & MMU_EXECUTE)
			changed |= add_mapped(task, one);
	if (!changed)
		return;
	task->view.module_version++;
	for (struct task_watcher *one = task->watchers; one; one = one->next)
		one->modules_changed(one, task);
}

void task_start_modules(struct task *task)
{
	if (task->program.bias)
		log_module(task, &task->program);
	task_update_modules(task);
}
