#include "commands/record/elf_copies.h"

#include <ctype.h>

/* Whether a symbol marks a place in code, and is not the name that we give it. */
static bool is_inner_label(const struct symbols *symbols,
			   const struct symtab_entry *symbol)
{
	const GElf_Sym *entry = &symbol->entry;
	GElf_Shdr section;

	return GELF_ST_TYPE(entry->st_info) == STT_NOTYPE &&
	       gelf_getshdr(elf_getscn(symbols_elf(symbols), entry->st_shndx),
			    &section) &&
	       (section.sh_flags & SHF_EXECINSTR) &&
	       symbols_place(symbols, entry->st_value, false).function !=
		       symbol->name;
}

/*
 * perf would show such labels, riscv's "$x" among them, in place of the
 * functions that hold them. It passes over absolute symbols.
 */
static void hide_labels(const struct symbols *symbols, struct buffer *image)
{
	bool big_endian = symbols_program(symbols)->isa->elf_data ==
			  ELFDATA2MSB;

	array_each(symbol, symbols_entries(symbols)) {
		size_t at = symbol->file_offset + offsetof(Elf64_Sym, st_shndx);

		if (at + 2 > image->size || !is_inner_label(symbols, symbol))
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
			    const struct symbols *symbols,
			    const char *extension)
{
	const struct program *program = symbols_program(symbols);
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
	hide_labels(symbols, &image);
	fwrite(image.bytes, 1, image.size, output->stream);
	output_check(output);
	free(image.bytes);
	return path;
}
