#include "commands/explain/core.h"

#include <elf.h>

#define PAGE 4096
#define PROCESS_ID 1
#define SIGTRAP_NUMBER 5

/* In Linux's struct elf_prstatus and struct elf_prpsinfo, on both ISAs. */
#define STATUS_SIGNAL 12
#define STATUS_PID 32
#define STATUS_REGISTERS 112
#define INFO_PID 24
#define INFO_NAME 40
#define INFO_ARGUMENTS 56
#define INFO_SIZE 136

static void take_page(struct core *core, const struct log_record *record)
{
	const struct log_field *data = log_find(record, "data");
	struct segment page = { log_number(record, "address"), PAGE,
				(uint32_t)log_number(record, "flags") };
	size_t count = core->segments.count;
	struct segment *last = count ? &core->segments.item[count - 1] : NULL;
	char bytes[PAGE] = { 0 };

	if (data)
		memcpy(bytes, data->value,
		       data->size < PAGE ? data->size : PAGE);
	buffer_add(&core->memory, bytes, PAGE);
	if (last && last->address + last->size == page.address &&
	    last->flags == page.flags)
		last->size += PAGE;
	else
		*array_add(&core->segments) = page;
}

static void take_thread(struct core_thread *thread,
			const struct log_record *record)
{
	thread->id = log_number(record, "thread") ?: PROCESS_ID;
	thread->pc = log_number(record, "pc");
	thread->status = log_number(record, "status");
	thread->fp_control = log_number(record, "fp_control");
	log_list(record, "registers", thread->reg, COUNT_OF(thread->reg));
	log_list(record, "floats", thread->fpr, COUNT_OF(thread->fpr));
	log_list(record, "access", thread->access, COUNT_OF(thread->access));
}

void core_take(struct core *core, const struct symbols *symbols,
	       const struct log_record *record)
{
	if (log_is(record, "memory"))
		take_page(core, record);
	if (log_is(record, "waiting"))
		take_thread(array_add(&core->waiting), record);
	if (!log_is(record, "machine"))
		return;
	core->is_complete = true;
	core->symbols = symbols;
	core->vdso = log_number(record, "vdso");
	take_thread(&core->running, record);
}

/* Bytes in the task's byte order. */
struct bytes {
	struct buffer buffer;
	bool big_endian;
};

static void put(struct bytes *out, uint64_t value, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		uint8_t byte =
			(uint8_t)(value >>
				  8 * (out->big_endian ? size - 1 - i : i));

		buffer_add(&out->buffer, &byte, 1);
	}
}

static void put_all(struct bytes *out, const uint64_t *values, size_t count,
		    size_t size)
{
	for (size_t i = 0; i < count; i++)
		put(out, values[i], size);
}

static void pad_to(struct bytes *out, size_t offset)
{
	while (out->buffer.size < offset)
		put(out, 0, 1);
}

static void put_note(struct bytes *notes, uint32_t type, struct bytes *content)
{
	put(notes, sizeof("CORE"), 4);
	put(notes, content->buffer.size, 4);
	put(notes, type, 4);
	buffer_add(&notes->buffer, "CORE\0\0\0", 8);
	buffer_add(&notes->buffer, content->buffer.bytes, content->buffer.size);
	content->buffer.size = 0;
}

static void put_status(struct bytes *out, const struct core_thread *thread,
		       bool is_s390x)
{
	put(out, SIGTRAP_NUMBER, 4);
	pad_to(out, STATUS_SIGNAL);
	put(out, SIGTRAP_NUMBER, 2);
	pad_to(out, STATUS_PID);
	put(out, thread->id, 4);
	pad_to(out, STATUS_REGISTERS);
	if (is_s390x) {
		put(out, thread->status, 8);
		put(out, thread->pc, 8);
		put_all(out, thread->reg, 16, 8);
		put_all(out, thread->access, 16, 4);
		put(out, thread->reg[2], 8); /* orig_gpr2 */
	} else {
		put(out, thread->pc, 8);
		put_all(out, thread->reg + 1, 31, 8);
	}
	put(out, true, 4); /* the floating-point registers are valid */
	put(out, 0, 4);
}

static void put_floats(struct bytes *out, const struct core_thread *thread,
		       bool is_s390x)
{
	if (!is_s390x)
		put_all(out, thread->fpr, 32, 8);
	put(out, thread->fp_control, 4);
	put(out, 0, 4);
	if (is_s390x)
		put_all(out, thread->fpr, 16, 8);
}

static void put_name(struct bytes *out, const char *name, size_t end)
{
	buffer_add(&out->buffer, name,
		   strnlen(name, end - out->buffer.size - 1));
	pad_to(out, end);
}

static void put_pair(struct bytes *out, uint64_t type, uint64_t value)
{
	put(out, type, 8);
	put(out, value, 8);
}

/* From this, a debugger finds where a PIE lies, and then ld.so's list of libraries. */
static void put_auxiliary(struct bytes *out, const struct core *core)
{
	const struct loaded_module *program = core->symbols->program;
	Elf *elf = program->object->elf;
	GElf_Ehdr header;
	GElf_Phdr segment;

	put_pair(out, AT_SYSINFO_EHDR, core->vdso);
	put_pair(out, AT_PAGESZ, PAGE);
	gelf_getehdr(elf, &header);
	put_pair(out, AT_ENTRY, program->bias + header.e_entry);
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD ||
		    header.e_phoff - segment.p_offset >= segment.p_filesz)
			continue;
		put_pair(out, AT_PHDR,
			 program->bias + segment.p_vaddr + header.e_phoff -
				 segment.p_offset);
		put_pair(out, AT_PHENT, header.e_phentsize);
		put_pair(out, AT_PHNUM, header.e_phnum);
		break;
	}
	put_pair(out, AT_NULL, 0);
}

static void put_notes(struct bytes *notes, const struct core *core,
		      const struct program *program, const char *name)
{
	bool is_s390x = program->isa->elf_machine == EM_S390;
	struct bytes content = { .big_endian = notes->big_endian };

	put_status(&content, &core->running, is_s390x);
	put_note(notes, NT_PRSTATUS, &content);
	pad_to(&content, INFO_PID);
	put(&content, PROCESS_ID, 4);
	pad_to(&content, INFO_NAME);
	put_name(&content, name, INFO_ARGUMENTS);
	put_name(&content, program->name, INFO_SIZE);
	put_note(notes, NT_PRPSINFO, &content);
	put_auxiliary(&content, core);
	put_note(notes, NT_AUXV, &content);
	put_floats(&content, &core->running, is_s390x);
	put_note(notes, NT_FPREGSET, &content);
	array_each(thread, &core->waiting) {
		put_status(&content, thread, is_s390x);
		put_note(notes, NT_PRSTATUS, &content);
		put_floats(&content, thread, is_s390x);
		put_note(notes, NT_FPREGSET, &content);
	}
}

static void put_header(struct bytes *out, const struct program *program,
		       size_t segment_count)
{
	const char *task = program->image.bytes;

	buffer_add(&out->buffer, task, EI_OSABI);
	pad_to(out, EI_NIDENT);
	put(out, ET_CORE, 2);
	put(out, program->isa->elf_machine, 2);
	put(out, EV_CURRENT, 4);
	put(out, 0, 8); /* e_entry */
	put(out, sizeof(Elf64_Ehdr), 8);
	put(out, 0, 8); /* e_shoff */
	buffer_add(&out->buffer, task + offsetof(Elf64_Ehdr, e_flags), 4);
	put(out, sizeof(Elf64_Ehdr), 2);
	put(out, sizeof(Elf64_Phdr), 2);
	put(out, segment_count, 2);
	pad_to(out, sizeof(Elf64_Ehdr));
}

static void put_segment(struct bytes *out, uint32_t type,
			const struct segment *segment, uint64_t offset)
{
	bool is_loaded = type == PT_LOAD;
	const uint64_t rest[] = { offset,
				  segment->address,
				  0,
				  segment->size,
				  is_loaded ? segment->size : 0,
				  is_loaded ? PAGE : 4 };

	put(out, type, 4);
	put(out, segment->flags, 4);
	put_all(out, rest, COUNT_OF(rest), 8);
}

void core_write(FILE *stream, const struct core *core,
		const struct program *program, const char *name)
{
	const struct segment *segment = core->segments.item;
	size_t count = core->segments.count;
	struct bytes head = { .big_endian = program->isa->elf_data ==
					    ELFDATA2MSB };
	struct bytes notes = head;
	size_t notes_at = sizeof(Elf64_Ehdr) + (1 + count) * sizeof(Elf64_Phdr);
	size_t memory_at, offset;

	put_notes(&notes, core, program, name);
	memory_at = (notes_at + notes.buffer.size + PAGE - 1) / PAGE * PAGE;
	put_header(&head, program, 1 + count);
	put_segment(&head, PT_NOTE,
		    &(struct segment){ .size = notes.buffer.size }, notes_at);
	offset = memory_at;
	for (size_t i = 0; i < count; offset += segment[i++].size)
		put_segment(&head, PT_LOAD, &segment[i], offset);
	buffer_add(&head.buffer, notes.buffer.bytes, notes.buffer.size);
	pad_to(&head, memory_at);
	fwrite(head.buffer.bytes, 1, head.buffer.size, stream);
	fwrite(core->memory.bytes, 1, core->memory.size, stream);
}
