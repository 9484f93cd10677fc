#include "program/symbols.h"

#include "base/phrase.h"
#include "program/disassembly.h"

struct loaded_module *symbols_new_module(struct object *object,
					 const char *name)
{
	struct loaded_module *module = zeroed(1, sizeof(*module));

	module->object = object;
	module->name = name;
	module->code = zeroed(1, sizeof(*module->code));
	return module;
}

/* The program or the vDSO, at the addresses that it was linked for. */
static struct loaded_module *module_of(struct object *object, const char *name)
{
	struct loaded_module *module = symbols_new_module(object, name);
	GElf_Phdr header;

	for (int i = 0; gelf_getphdr(object_read(object)->elf, i, &header);
	     i++) {
		if (header.p_type != PT_LOAD || !(header.p_flags & PF_X))
			continue;
		if (!module->end)
			module->start = header.p_vaddr;
		module->end = header.p_vaddr + header.p_memsz;
	}
	return module;
}

struct symbols *symbols_open_task(const struct program *program,
				  const struct files *files)
{
	struct symbols *symbols = zeroed(1, sizeof(*symbols));

	symbols->program = module_of(object_of_program(program, files),
				     phrase_utf8(program->name));
	*array_add(&symbols->modules) = symbols->program;
	return symbols;
}

struct symbols *symbols_open(const struct program *program)
{
	return symbols_open_task(program, NULL);
}

struct loaded_module *symbols_vdso(const struct isa *isa)
{
	return module_of(object_of_program(program_of_vdso(isa), NULL),
			 SYMBOLS_VDSO);
}

const struct loaded_module *symbols_module(const struct symbols *symbols,
					   uint64_t address)
{
	array_each(module, &symbols->modules)
		if (address >= (*module)->start && address < (*module)->end)
			return *module;
	return NULL;
}

const char *symbols_module_name(const struct symbols *symbols, uint64_t address)
{
	const struct loaded_module *module = symbols_module(symbols, address);

	return module ? module->name : SYMBOLS_NO_MODULE;
}

const struct program *symbols_program(const struct symbols *symbols)
{
	return symbols->program->object->program;
}

Elf *symbols_elf(const struct symbols *symbols)
{
	return symbols->program->object->elf;
}

struct file_place symbols_file_place(const struct symbols *symbols,
				     uint64_t address)
{
	const struct loaded_module *module = symbols_module(symbols, address) ?:
						     symbols->program;
	const struct object *object = object_read(module->object);
	GElf_Phdr header;

	address -= module->bias;
	for (int i = 0; gelf_getphdr(object->elf, i, &header); i++)
		if (header.p_type == PT_LOAD &&
		    address - header.p_vaddr < header.p_filesz)
			return (struct file_place){
				object->program,
				address - header.p_vaddr + header.p_offset,
			};
	return (struct file_place){ 0 };
}

bool symbols_read(const struct symbols *symbols, uint64_t address, void *bytes,
		  size_t size)
{
	struct file_place place = symbols_file_place(symbols, address);

	if (!place.file || place.offset + size > place.file->image.size)
		return false;
	memcpy(bytes, place.file->image.bytes + place.offset, size);
	return true;
}

static bool is_svc(const struct symbols *symbols, uint64_t address,
		   uint8_t number)
{
	uint8_t code[2];

	return symbols_program(symbols)->isa->elf_machine == EM_S390 &&
	       symbols_read(symbols, address, code, sizeof(code)) &&
	       code[0] == 0x0a && code[1] == number;
}

bool symbols_is_plain_sigreturn(const struct symbols *symbols, uint64_t address)
{
	return is_svc(symbols, address, 119);
}

/* An s390x program may bring its own. */
static bool is_trampoline(const struct symbols *symbols, uint64_t address)
{
	return (address >= symbols->trampoline &&
		address < symbols->trampoline_end) ||
	       is_svc(symbols, address, 173) ||
	       symbols_is_plain_sigreturn(symbols, address);
}

bool symbols_is_return(const struct symbols *symbols, uint64_t previous,
		       uint64_t entry)
{
	return !is_trampoline(symbols, previous) &&
	       !is_trampoline(symbols, entry);
}

struct place symbols_place(const struct symbols *symbols, uint64_t address,
			   bool is_return)
{
	const struct loaded_module *module =
		symbols_module(symbols, address - is_return);
	const struct loaded_module *owner = module ?: symbols->program;
	const struct code_symbol *symbol =
		object_symbol(owner->object, address - is_return - owner->bias);

	if (!symbol)
		return (struct place){ .module = module };
	return (struct place){ symbol->readable,
			       address - owner->bias - symbol->start, owner };
}

const struct code_symbol *symbols_function(const struct symbols *symbols,
					   uint64_t address)
{
	const struct loaded_module *module = symbols_module(symbols, address) ?:
						     symbols->program;

	return object_function(module->object, address - module->bias);
}

const char *symbols_name(const struct symbols *symbols, uint64_t address,
			 bool is_return)
{
	const struct code_symbol *function =
		symbols_function(symbols, address - is_return);
	const struct loaded_module *module =
		symbols_module(symbols, address - is_return);

	if (function)
		return function->readable;
	return module && module->object->is_dynamic ?
		       phrase("[%s]", module->name) :
		       SYMBOLS_UNKNOWN;
}

char *symbols_describe(const struct symbols *symbols, uint64_t address,
		       bool is_return)
{
	struct place place = symbols_place(symbols, address, is_return);

	if (place.function)
		return text_format("%s+0x%" PRIx64, place.function,
				   place.offset);
	if (place.module && place.module->object->is_dynamic)
		return text_format("%s+0x%" PRIx64, place.module->name,
				   address - place.module->bias);
	return text_format("0x%" PRIx64, address);
}

const char *symbols_in_library(const struct symbols *symbols, uint64_t address,
			       bool is_return)
{
	struct place place = symbols_place(symbols, address, is_return);

	if (!place.function || !place.module->is_library)
		return "";
	return phrase(" in %s", phrase_printable(place.module->name));
}

struct words symbols_describe_chain(const struct symbols *symbols,
				    const struct numbers *chain,
				    bool first_is_return)
{
	struct words names = { 0 };

	array_each(entry, chain) {
		char *name = symbols_describe(
			symbols, *entry,
			entry == chain->item ?
				first_is_return :
				symbols_is_return(symbols, entry[-1], *entry));

		words_add(&names, phrase_utf8(name));
		free(name);
	}
	return names;
}
