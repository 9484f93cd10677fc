/* Reading a file to be checked. Objects and archives are linked first, each alone. */
#include <stddef.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/phrase.h"
#include "base/process.h"
#include "commands/check/archive.h"
#include "commands/check/findings.h"
#include "program/elf_check.h"

#define BITCODE_MAGIC "BC\xc0\xde"
#define RISCV_SET_ULEB128 60
#define RISCV_SUB_ULEB128 61

/* What the objects of one file need of the linker. */
struct link {
	const struct isa *isa;
	const char *first; /* the object that gave the ISA */
	struct buffer script;
	bool is_changed; /* ld must read our bytes, and not the file's */
};

static _Noreturn void refuse_lto(const char *name)
{
	fail_input(
		"%s was compiled with -flto, so it has no machine code yet: check the linked file, or add -ffat-lto-objects",
		name);
}

static void read_symbols(struct link *link, const char *object, Elf *elf,
			 Elf_Scn *table, size_t strings)
{
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(elf_getdata(table, NULL), i, &symbol);
	     i++) {
		const char *name = elf_strptr(elf, strings, symbol.st_name);

		if (name && text_equal(name, "__gnu_lto_slim"))
			refuse_lto(object);
		/* ld lets no hidden symbol, such as __dso_handle, stay undefined. */
		if (symbol.st_shndx != SHN_UNDEF ||
		    !GELF_ST_VISIBILITY(symbol.st_other) || !name ||
		    strchr(name, '"'))
			continue;
		name = phrase("PROVIDE(\"%s\" = 0);\n", name);
		buffer_add(&link->script, name, strlen(name));
	}
}

/*
 * Clang's -g makes two relocations on which ld 2.40 crashes. They give distances in the
 * code, which the assembler has filled in, and which we do not relax.
 */
static void drop_distances(struct link *link, char *bytes,
			   const GElf_Shdr *table)
{
	for (size_t i = 0; i < table->sh_size / sizeof(Elf64_Rela); i++) {
		char *type = bytes + table->sh_offset + i * sizeof(Elf64_Rela) +
			     offsetof(Elf64_Rela, r_info);

		if (*type == RISCV_SET_ULEB128 || *type == RISCV_SUB_ULEB128) {
			*type = R_RISCV_NONE;
			link->is_changed = true;
		}
	}
}

static void add_object(struct link *link, const char *name, char *bytes,
		       size_t size)
{
	struct buffer aligned = { 0 };
	const struct isa *isa;
	GElf_Shdr header;
	Elf *elf;

	buffer_add(&aligned, bytes, size);
	if (text_starts(aligned.bytes, BITCODE_MAGIC))
		refuse_lto(name);
	isa = elf_check_whole(name, &aligned);
	if (link->isa && link->isa != isa)
		fail_input("%s is for %s, but %s is for %s", link->first,
			   link->isa->name, name, isa->name);
	link->isa = isa;
	link->first = link->first ?: name;
	elf = elf_check_open(name, &aligned);
	for (Elf_Scn *each = NULL;
	     (each = elf_nextscn(elf, each)) && gelf_getshdr(each, &header);) {
		if (header.sh_type == SHT_SYMTAB)
			read_symbols(link, name, elf, each, header.sh_link);
		if (header.sh_type == SHT_RELA && isa->elf_machine == EM_RISCV)
			drop_distances(link, bytes, &header);
	}
	elf_end(elf);
	free(aligned.bytes);
}

static void add_archive(struct link *link, const char *path,
			const struct buffer *file)
{
	struct archive archive = { .path = path, .file = file };

	for (struct archive_member member; archive_next(&archive, &member);)
		add_object(link, member.name, member.bytes, member.size);
	if (!link->isa)
		fail_input("%s has no ELF member", path);
	link->is_changed &= !archive_is_thin(file);
}

static void relay_with_name(const struct buffer *said, const char *path,
			    const char *name)
{
	const char *rest = said->size ? said->bytes : "", *next;

	for (; (next = strstr(rest, path)); rest = next + strlen(path)) {
		message_relay(rest, (size_t)(next - rest));
		message_relay(name, strlen(name));
	}
	message_relay(rest, strlen(rest));
}

/* Until it is linked, an object has neither its jumps' targets nor its FDEs' ranges. */
static const char *link_alone(struct link *link, const char *name,
			      const char *path, size_t number)
{
	const char *script = cleanup_scratch_path("hidden.ld");
	const char *linked = cleanup_scratch_path(phrase("linked%zu", number));
	struct words command = { 0 };
	struct buffer said = { 0 };

	buffer_add(&link->script, "\n", 1);
	file_write(script, link->script.bytes, link->script.size);
	free(link->script.bytes);
	WORDS_ADD(&command, isa_tool(link->isa, "ld"), "--whole-archive", path,
		  script, "--unresolved-symbols=ignore-all",
		  "--allow-multiple-definition", "--noinhibit-exec",
		  "--no-warn-mismatch", "--no-relax", "--entry=0", "-o",
		  linked);
	/* ld passes over the rest of a section after a relocation that it lacks. */
	if (!process_run(&command, &said, true) ||
	    (said.size && strstr(said.bytes, "unsupported relocation"))) {
		relay_with_name(&said, path, name);
		fail_input("%s must be linked to be checked, and ld %s it",
			   name, said.size ? "refuses" : "crashes on");
	}
	return linked;
}

static bool is_object(const char *path, const struct buffer *file)
{
	GElf_Ehdr header;

	return text_starts(file->bytes, BITCODE_MAGIC) ||
	       (elf_check_magic(file) &&
		gelf_getehdr(elf_check_open(path, file), &header) &&
		header.e_type == ET_REL);
}

/* A path for binutils. They cannot read a pipe again, and take some names for options. */
static const char *lasting_path(const char *path, const struct buffer *file,
				bool is_changed, size_t number)
{
	struct stat status;

	if (!is_changed && !stat(path, &status) && S_ISREG(status.st_mode) &&
	    !text_starts(path, "/dev/"))
		return strchr("-@=$", *path) ? phrase("./%s", path) : path;
	path = cleanup_scratch_path(phrase("copy%zu", number));
	file_write(path, file->bytes, file->size);
	return path;
}

const struct program *check_load(const char *name, size_t number)
{
	struct buffer file = file_read_up_to(name, PROGRAM_MODULE_LIMIT);
	struct link link = { 0 };
	struct program *program;
	const char *path;

	if (!file.size)
		fail_input("%s is empty", name);
	if (archive_has_magic(&file))
		add_archive(&link, name, &file);
	else if (is_object(name, &file))
		add_object(&link, name, file.bytes, file.size);
	else
		elf_check_module(name, &file);
	path = lasting_path(name, &file, link.is_changed, number);
	free(file.bytes);
	program = program_of_module(
		link.isa ? link_alone(&link, name, path, number) : path);
	program->name = path_name(name);
	return program;
}
