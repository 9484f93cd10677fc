/*
 * Finding a separate debug file, in the places where gdb looks, but only among
 * the task's files. libdw reads the build id and the links. Its own search is
 * not used: that would try the host's /usr/lib/debug, and then the network.
 */
#include <elfutils/libdwelf.h>
#include <limits.h>
#include <unistd.h>

#include "log_format.h"
#include "program/object.h"

#define DEBUG_ROOT "/usr/lib/debug"
#define MOST_LINKS 40

/* What the right file has: this build id, or if its size is 0, this CRC. */
struct wanted {
	const void *id;
	size_t id_size;
	GElf_Word crc;
};

static bool fits(Elf *elf, const struct buffer *file,
		 const struct wanted *wanted)
{
	const void *id;

	if (!wanted->id_size)
		return log_crc(0, file->bytes, file->size) == wanted->crc;
	return dwelf_elf_gnu_build_id(elf, &id) == (ssize_t)wanted->id_size &&
	       !memcmp(id, wanted->id, wanted->id_size);
}

/* Follows links as the task would, so none leads out. NULL if they never end. */
static char *resolve(const struct files *files, const char *path)
{
	char *rest = text_format("%s", path), *real = text_format("%s", "");
	char target[PATH_MAX];
	int links = 0;

	for (const char *name; (name = strsep(&rest, "/"));) {
		char *next = text_format("%s/%s", real, name);
		ssize_t length;

		if (text_equal(name, ".."))
			*(strrchr(real, '/') ?: real) = '\0';
		if (!*name || text_equal(name, ".") || text_equal(name, ".."))
			continue;
		length = readlink(files_host_path(files, next), target,
				  sizeof(target));
		if (length <= 0) {
			real = next;
			continue;
		}
		if (++links > MOST_LINKS)
			return NULL;
		if (*target == '/')
			*real = '\0';
		rest = text_format("%.*s/%s", (int)length, target, rest ?: "");
	}
	return real;
}

static Elf *try(const struct object *object, const struct wanted *wanted,
		const char *path)
{
	char *real = resolve(object->files, path);
	struct buffer file = { 0 };
	Elf *elf = NULL;

	if (real && !text_equal(real, object->path) &&
	    files_read(object->files, real, PROGRAM_MODULE_LIMIT, &file) ==
		    BUNDLE_GIVEN)
		elf = elf_memory(file.bytes, file.size);
	free(real);
	if (elf && fits(elf, &file, wanted))
		return elf;
	elf_end(elf);
	free(file.bytes);
	return NULL;
}

static Elf *try_build_id(const struct object *object,
			 const struct wanted *wanted)
{
	const uint8_t *id = wanted->id;
	char *path;
	FILE *stream;

	if (!wanted->id_size)
		return NULL;
	stream = text_stream(&path);
	fputs(DEBUG_ROOT "/.build-id/", stream);
	for (size_t i = 0; i < wanted->id_size; i++)
		fprintf(stream, i ? "%02x" : "%02x/", id[i]);
	fputs(".debug", stream);
	fclose(stream);
	return try(object, wanted, path);
}

Elf *debug_file_find(const struct object *object)
{
	struct wanted wanted = { 0 };
	ssize_t size = dwelf_elf_gnu_build_id(object->elf, &wanted.id);
	const char *link = dwelf_elf_gnu_debuglink(object->elf, &wanted.crc);
	const char *folder = path_folder(object->path);
	Elf *found;

	wanted.id_size = size > 0 ? (size_t)size : 0;
	found = try_build_id(object, &wanted);
	if (found || !link)
		return found;
	found = try(object, &wanted, text_format("%s%s", folder, link));
	if (!found)
		found = try(object, &wanted,
			    text_format("%s.debug/%s", folder, link));
	return found ?:
		       try(object, &wanted,
			   text_format(DEBUG_ROOT "%s%s", folder, link));
}

/* dwz moves what the debug files of one package share into one more file. */
Elf *debug_file_find_shared(const struct object *object, Dwarf *dwarf)
{
	struct wanted wanted = { 0 };
	const char *link;
	ssize_t size = dwelf_dwarf_gnu_debugaltlink(dwarf, &link, &wanted.id);

	if (size <= 0 || !object->files)
		return NULL;
	wanted.id_size = (size_t)size;
	if (*link != '/')
		link = text_format("%s%s", path_folder(object->path), link);
	return try_build_id(object, &wanted) ?: try(object, &wanted, link);
}
