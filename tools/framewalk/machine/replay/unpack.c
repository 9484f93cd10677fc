#include "machine/replay/replay.h"

#include <sys/stat.h>

#include "base/cleanup.h"
#include "program/elf_check.h"

#define MAGIC "FWBUNDLE"

/* The firmware's own code has the magic too, with no bundle behind it. */
static bool find_bundle(struct bundle *tasks, const struct buffer *file)
{
	const char *at = file->bytes, *end = at + file->size;

	for (; (at = memmem(at, (size_t)(end - at), MAGIC, strlen(MAGIC)));
	     at++)
		if (!bundle_read_tasks(tasks, BUNDLE_MAX_TASKS, at,
				       (size_t)(end - at)) &&
		    tasks->elf.bytes != at)
			return true;
	return false;
}

/* Reports call a task by its file's name, so each has a folder of its own. */
static char *extract(const struct bundle *task, size_t number)
{
	const char *folder =
		cleanup_scratch_path(text_format("image%zu", number));
	const char *name = task->arguments.size ? task->arguments.bytes :
						  "task";
	char *path = text_format("%s/%s.elf", folder, path_stem(name));

	mkdir(folder, 0700);
	file_write(path, task->elf.bytes, task->elf.size);
	return path;
}

/* A file that holds no bundle must be a task, and not an image. */
static void refuse_image(const char *path, const struct buffer *file)
{
	const char *extension = path_extension(path);

	if (!file->size || elf_check_magic(file))
		return;
	if (text_equal(extension, ".bin"))
		fail_input("--elf %s: this image holds no task", path);
	if (text_equal(extension, ".hex"))
		fail_input(
			"--elf %s: a hex image cannot be read; give the task's ELF file, or the image as elf or bin",
			path);
}

struct words unpack_images(const struct words *files, struct buffer *answers)
{
	struct words paths = { 0 };

	words_each(path, files) {
		struct bundle tasks[BUNDLE_MAX_TASKS];
		struct buffer file = { 0 };
		struct stat status;

		/* A pipe can be read only once. */
		if (!stat(path, &status) && S_ISREG(status.st_mode))
			file = file_read(path);
		if (file.size && find_bundle(tasks, &file)) {
			if (tasks->answers.size)
				buffer_add(answers, tasks->answers.bytes,
					   tasks->answers.size);
			for (const struct bundle *task = tasks; task;
			     task = task->next)
				words_add(&paths, extract(task, paths.count));
		} else {
			refuse_image(path, &file);
			words_add(&paths, path);
		}
		free(file.bytes);
	}
	return paths;
}
