/* Reading a file to be checked. Objects and archives are linked first, each alone. */
#include <ar.h>

#include "base/cleanup.h"
#include "base/phrase.h"
#include "base/process.h"
#include "commands/check/findings.h"
#include "program/elf_check.h"

static bool needs_linking(const char *path, const struct buffer *file)
{
	GElf_Ehdr header;

	if (file->size >= SARMAG && !memcmp(file->bytes, ARMAG, SARMAG))
		return true;
	return elf_check_magic(file) &&
	       gelf_getehdr(elf_check_open(path, file), &header) &&
	       header.e_type == ET_REL;
}

static void provide_hidden(struct buffer *script, Elf *elf)
{
	GElf_Shdr header;
	GElf_Sym symbol;

	for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));) {
		if (!gelf_getshdr(each, &header) ||
		    header.sh_type != SHT_SYMTAB)
			continue;
		for (int i = 0;
		     gelf_getsym(elf_getdata(each, NULL), i, &symbol); i++) {
			const char *name =
				elf_strptr(elf, header.sh_link, symbol.st_name);

			if (symbol.st_shndx != SHN_UNDEF ||
			    !GELF_ST_VISIBILITY(symbol.st_other) || !name ||
			    strchr(name, '"'))
				continue;
			name = phrase("PROVIDE(\"%s\" = 0);\n", name);
			buffer_add(script, name, strlen(name));
		}
	}
}

/* ld lets no hidden symbol, such as __dso_handle, stay undefined. */
static const char *write_script(const char *path, const struct buffer *file)
{
	const char *script_path = cleanup_scratch_path("hidden.ld");
	Elf *elf = elf_check_open(path, file), *member;
	Elf_Cmd next = ELF_C_READ_MMAP;
	struct buffer script = { 0 };

	buffer_add(&script, "\n", 1);
	if (elf_kind(elf) == ELF_K_ELF)
		provide_hidden(&script, elf);
	while (elf_kind(elf) == ELF_K_AR &&
	       (member = elf_begin(-1, next, elf))) {
		provide_hidden(&script, member);
		next = elf_next(member);
		elf_end(member);
	}
	file_write(script_path, script.bytes, script.size);
	return script_path;
}

/* Until it is linked, an object has neither its jumps' targets nor its FDEs' ranges. */
static const char *link_alone(const char *path, const struct buffer *file,
			      size_t number)
{
	const struct isa *isa = elf_check_object(path, file);
	char *input = cleanup_scratch_path(phrase("input%zu", number));
	char *linked = cleanup_scratch_path(phrase("linked%zu", number));
	struct words command = { 0 };
	struct buffer said = { 0 };

	if (!isa)
		fail_input("%s has no ELF member", path);
	file_write(input, file->bytes, file->size);
	WORDS_ADD(&command, isa_tool(isa, "ld"), "--whole-archive", input,
		  write_script(path, file), "--unresolved-symbols=ignore-all",
		  "--allow-multiple-definition", "--noinhibit-exec",
		  "--no-relax", "--entry=0", "-o", linked);
	if (!process_run(&command, &said, true)) {
		message_relay(said.bytes, said.size);
		fail_input("%s must be linked to be checked, and ld refuses it",
			   path);
	}
	return linked;
}

const struct program *check_load(const char *path, size_t number)
{
	struct buffer file = file_read_up_to(path, PROGRAM_MODULE_LIMIT);
	struct program *program = program_of_module(
		needs_linking(path, &file) ? link_alone(path, &file, number) :
					     path);

	free(file.bytes);
	program->name = path_name(path);
	return program;
}
