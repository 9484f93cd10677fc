#include "commands/record/elf_copies.h"

#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands/record/symtab.h"

#define LIBRARIES "libraries"

/* perf hands the name to objdump through a shell. */
static char *make_safe(char *name, const char *allowed)
{
	for (char *at = name; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr(allowed, *at))
			*at = '_';
	return name;
}

/* A library keeps its own name, by which perf shows it, so it needs a folder. */
static char *name_copy(const char *folder, const struct loaded_module *module,
		       const struct buffer *image, const char *extension)
{
	uint32_t hash = (uint32_t)intern_hash(image->bytes, image->size);
	const char *name = module->object->program->name;
	char *own;

	if (!module->is_library)
		return text_format("%.64s-%08" PRIx32 "%s",
				   make_safe(path_stem(name), ""), hash,
				   extension);
	own = text_format(LIBRARIES "/%08" PRIx32, hash);
	mkdir(text_format("%s" LIBRARIES, folder), 0777);
	mkdir(text_format("%s%s", folder, own), 0777);
	return text_format("%s/%.128s", own,
			   make_safe(text_format("%s", name), ".+-"));
}

static char *write_copy(struct elf_copies *copies, const char *folder,
			const struct loaded_module *module,
			const char *extension)
{
	struct buffer image = symtab_replace(module->object);
	char *name = name_copy(folder, module, &image, extension);
	char *path = text_format("%s%s", folder, name);
	size_t count = copies->names.count;
	struct output *output;

	/* Two tasks may have one file. */
	if (intern_text(&copies->names, name) == count) {
		copies->output =
			resize(copies->output, count + 1, sizeof(*output));
		output = &copies->output[count];
		*output = output_open(path, NULL, 0777);
		fwrite(image.bytes, 1, image.size, output->stream);
		output_check(output);
	}
	free(image.bytes);
	return path;
}

const char *elf_copies_keep(struct elf_copies *copies, const char *profile,
			    const struct loaded_module *module,
			    const char *extension)
{
	uintptr_t key = (uintptr_t)module->object;
	uint64_t *path = intern_value(&copies->known, &key, sizeof(key));

	/* If the folder is gone, the profile itself fails, after the report. */
	if (!*path && access(text_format("%s.", path_folder(profile)), F_OK))
		return module->name;
	if (!*path)
		*path = (uintptr_t)write_copy(
			copies, path_folder(file_absolute(profile)), module,
			extension);
	return (const char *)(uintptr_t)*path;
}
