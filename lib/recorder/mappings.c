#include "lib/recorder/mappings.h"

#include "lib/base/pool.h"
#include "lib/linux/tree.h"
#include "lib/log/log_writer.h"

/* One state of one file. */
struct logged_file {
	const uint8_t *bytes;
	uint64_t size;
	uint64_t hash; /* 0 unless the task can change the bytes in place */
	uint64_t number;
	struct logged_file *older;
};

static uint64_t add_file(struct mappings *mappings, struct logged_file file)
{
	file.older = mappings->files;
	file.number = file.older ? file.older->number + 1 : EVENT_PROGRAM_FILE;
	mappings->files = memcpy(pool_take(sizeof(file)), &file, sizeof(file));
	return file.number;
}

static struct logged_file module_file(const struct module *module)
{
	return (struct logged_file){ module->elf.bytes,
				     .size = module->elf.size };
}

void mappings_init(struct mappings *mappings, struct task *task,
		   struct events *events)
{
	*mappings = (struct mappings){ task, events, .changed = true };
	add_file(mappings, module_file(&task->program));
	add_file(mappings, module_file(&task->vdso));
}

/* EVENT_NO_FILE if it has not been logged. */
static uint64_t find_file(const struct mappings *mappings,
			  struct logged_file file)
{
	for (const struct logged_file *one = mappings->files; one;
	     one = one->older)
		if (one->bytes == file.bytes && one->size == file.size &&
		    one->hash == file.hash)
			return one->number;
	return EVENT_NO_FILE;
}

/* The host has its own files, so only those that the task wrote are sent. */
static uint64_t log_file(struct mappings *mappings, struct logged_file file,
			 const char *path, bool is_written)
{
	log_begin("file");
	log_put_task(mappings->task->number);
	log_put_text("path", path);
	if (is_written)
		log_put_bytes("data", file.bytes, file.size);
	log_end();
	return add_file(mappings, file);
}

static uint64_t number_node(struct mappings *mappings, const struct node *node)
{
	struct logged_file file = { node->bytes, .size = node->size };

	for (size_t i = 0; node->capacity && i < node->size; i++)
		file.hash = file.hash * 1021 + node->bytes[i];
	return find_file(mappings, file) ?:
		       log_file(mappings, file, tree_path(node) ?: node->name,
				!node->is_hosts);
}

void mappings_record(struct mappings *mappings)
{
	if (!mappings->changed)
		return;
	mappings->changed = false;
	events_begin(mappings->events, EVENT_MAPPINGS);
	for (const struct mapping *one = mappings->task->memory.mappings; one;
	     one = one->next)
		EVENTS_ADD(mappings->events, EVENT_MAPPING, one->low, one->high,
			   one->access & MMU_READ,
			   one->node ? number_node(mappings, one->node) :
				       EVENT_NO_FILE,
			   one->node ? one->offset : 0);
}

void mappings_record_modules(struct mappings *mappings,
			     const struct fwalk_target *target)
{
	const struct view *view = &mappings->task->view;

	EVENTS_ADD(mappings->events, EVENT_MODULES, view->module_version,
		   target->text_low, target->text_high, target->outermost_low,
		   target->outermost_high);
	module_each(module, view->modules)
		EVENTS_ADD(mappings->events, EVENT_MODULE,
			   find_file(mappings, module_file(module)) ?:
				   log_file(mappings, module_file(module),
					    module->path, module->is_written),
			   module->bias, module->code_low, module->code_high);
}
