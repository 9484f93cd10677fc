#include "program/object.h"

#include "base/cleanup.h"
#include "log_format.h"

struct object *object_of_program(const struct program *program,
				 const struct files *files)
{
	struct object *object = zeroed(1, sizeof(*object));

	object->program = program;
	object->files = files;
	object->path = files ? files_program_path(files, program) : NULL;
	return object;
}

struct object *object_of_library(const struct isa *isa,
				 const struct files *files, const char *path)
{
	struct program *program = zeroed(1, sizeof(*program));
	struct object *object = object_of_program(program, NULL);

	object->is_dynamic = true;
	object->files = files;
	object->path = text_format("%s", path);
	program->isa = isa;
	program->name = path_name(object->path);
	program->path = files ? files_host_path(files, path) : NULL;
	return object;
}

/* A saved log may come from a run with another sysroot. */
static bool is_the_one_that_ran(const struct object *object,
				const struct buffer *image)
{
	return !object->size ||
	       (image->size == object->size &&
		log_module_head(image->bytes, image->size) == object->head);
}

static void fetch_library(struct object *object)
{
	struct program *program = (struct program *)object->program;
	struct buffer image;

	if (files_read(object->files, object->path, PROGRAM_MODULE_LIMIT,
		       &image) == BUNDLE_GIVEN &&
	    is_the_one_that_ran(object, &image)) {
		program->image = image;
		return;
	}
	free(image.bytes);
	image = files_read_carried(object->files, object->path);
	if (image.size && is_the_one_that_ran(object, &image)) {
		program->image = image;
		program->path =
			cleanup_scratch_path(text_format("library-%p", object));
		file_write(program->path, image.bytes, image.size);
		return;
	}
	free(image.bytes);
	message("%s: the %s that ran is not in the sysroot %s, so its code has no names; give the image, or the run's --sysroot and --file",
		program->isa->name, object->path, files_sysroot(object->files));
}

struct object *object_read(struct object *object)
{
	const struct program *program = object->program;
	struct buffer copy = { 0 };
	GElf_Phdr segment;

	if (object->is_read)
		return object;
	object->is_read = true;
	if (!program->image.size && object->files)
		fetch_library(object);
	if (program->image.size < sizeof(Elf64_Ehdr))
		return object;
	/* libdw expands compressed sections by rewriting their headers. */
	buffer_add(&copy, program->image.bytes, program->image.size);
	elf_version(EV_CURRENT);
	object->elf = elf_memory(copy.bytes, copy.size);
	if (object->elf && object->files)
		object->debug = debug_file_find(object);
	object_read_names(object);
	for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++)
		object->is_dynamic |= segment.p_type == PT_DYNAMIC;
	if (object->is_dynamic)
		unnamed_read(object);
	return object;
}

uint32_t object_key(struct object *object)
{
	GElf_Ehdr header;

	if (!object->path || !gelf_getehdr(object_read(object)->elf, &header) ||
	    header.e_type != ET_DYN)
		return 0;
	return log_crc(0, object->path, strlen(object->path));
}

/* Zeros are padding: on neither ISA does an instruction start with two. */
static uint64_t count_in(const struct isa *isa, const Elf_Data *code)
{
	const uint8_t *bytes = code->d_buf;
	uint64_t count = 0;

	for (size_t at = 0; at + 2 <= code->d_size;
	     at += isa->lengths[bytes[at] >> isa->length_shift & 3])
		count += bytes[at] || bytes[at + 1];
	return count;
}

uint64_t object_count_instructions(struct object *object)
{
	Elf *elf = object_read(object)->elf;
	uint64_t count = 0;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL;
	     elf && (section = elf_nextscn(elf, section));) {
		const Elf_Data *code = elf_rawdata(section, NULL);

		if (gelf_getshdr(section, &header) &&
		    header.sh_flags & SHF_EXECINSTR && code && code->d_buf)
			count += count_in(object->program->isa, code);
	}
	return count;
}
