#include "commands/record/elf_copies.h"

#include <ctype.h>

/* Whether a symbol marks a place in code, and is not the name that we give it. */
static bool is_inner_label(struct object *object,
			   const struct symtab_entry *symbol)
{
	const GElf_Sym *entry = &symbol->entry;
	const struct code_symbol *named;
	GElf_Shdr section;

	if (GELF_ST_TYPE(entry->st_info) != STT_NOTYPE ||
	    !gelf_getshdr(elf_getscn(object->elf, entry->st_shndx), &section) ||
	    !(section.sh_flags & SHF_EXECINSTR))
		return false;
	named = object_symbol(object, entry->st_value);
	return !named || named->name != symbol->name;
}

/*
 * perf would show such labels, riscv's "$x" among them, in place of the
 * functions that hold them. It passes over absolute symbols.
 */
static void hide_labels(struct object *object, struct buffer *image)
{
	bool big_endian = object->program->isa->elf_data == ELFDATA2MSB;

	array_each(symbol, &object->entries) {
		size_t at = symbol->file_offset + offsetof(Elf64_Sym, st_shndx);

		if (!symbol->file_offset || at + 2 > image->size ||
		    !is_inner_label(object, symbol))
			continue;
		image->bytes[at + big_endian] = (char)(SHN_ABS & 0xff);
		image->bytes[at + !big_endian] = (char)(SHN_ABS >> 8);
	}
}

static char *name_copy(const char *profile, const struct program *program,
		       const char *extension)
{
	uint64_t hash = intern_hash(program->image.bytes, program->image.size);
	char *stem = path_stem(program->name);

	/* perf hands the name to objdump through a shell. */
	for (char *at = stem; *at; at++)
		if (!isalnum((unsigned char)*at))
			*at = '_';
	return text_format("%s%.64s-%08" PRIx32 "%s",
			   path_folder(file_absolute(profile)), stem,
			   (uint32_t)hash, extension);
}

const char *elf_copies_keep(struct elf_copies *copies, const char *profile,
			    struct object *object, const char *extension)
{
	const struct program *program = object->program;
	char *path = name_copy(profile, program, extension);
	size_t known = copies->paths.count;
	struct buffer image = { 0 };
	struct output *output;

	if (intern_text(&copies->paths, path) < known)
		return path;
	copies->output = resize(copies->output, known + 1, sizeof(*output));
	output = &copies->output[known];
	*output = output_open(path, NULL, 0777);
	buffer_add(&image, program->image.bytes, program->image.size);
	hide_labels(object, &image);
	fwrite(image.bytes, 1, image.size, output->stream);
	output_check(output);
	free(image.bytes);
	return path;
}
