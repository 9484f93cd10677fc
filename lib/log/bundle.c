/* Packs a bundle on the host, and unpacks it in the firmware. */
#include "bundle.h"

#include "bundle_numbers.h"

#define MAGIC 0x454c444e55425746u /* "FWBUNDLE" */

/* Offsets in the header, in each part's entry, and in a table's header. */
enum {
	HEADER_VERSION = 8,
	HEADER_COUNT = 12,
	HEADER_SIZE = 16
};
enum {
	ENTRY_TASK = 4,
	ENTRY_OFFSET = 8,
	ENTRY_LENGTH = 16,
	ENTRY_SIZE = 24
};
enum {
	TABLE_FILE_SIZE = 8,
	TABLE_LENGTH = 16
};

enum {
	KIND_ELF = 1,
	KIND_ARGUMENTS,
	KIND_INPUT,
	KIND_TABLES,
	KIND_ENVIRONMENT,
	KIND_PATHS,
	KIND_ANSWERS
};

static struct bundle_part part_of(const struct bundle *task, unsigned int kind)
{
	const struct bundle_part parts[] = { task->elf,		task->arguments,
					     task->input,	task->tables,
					     task->environment, task->paths,
					     task->answers };

	return parts[kind - KIND_ELF];
}

static unsigned int last_kind(const struct bundle *task)
{
	unsigned int kind = KIND_ANSWERS;

	while (kind > KIND_INPUT && !part_of(task, kind).size)
		kind--;
	return kind;
}

static size_t count_parts(const struct bundle *task)
{
	size_t count = 0;

	for (; task; task = task->next)
		count += last_kind(task);
	return count;
}

size_t bundle_size(const struct bundle *bundle)
{
	size_t size = HEADER_SIZE;

	for (const struct bundle *task = bundle; task; task = task->next)
		for (unsigned int kind = KIND_ELF; kind <= last_kind(task);
		     kind++)
			size += ENTRY_SIZE + padded(part_of(task, kind).size);
	return size;
}

void bundle_write(const struct bundle *bundle, void *image)
{
	size_t count = count_parts(bundle), number = 0;
	size_t offset = HEADER_SIZE + count * ENTRY_SIZE;
	uint8_t *out = image, *entry = out + HEADER_SIZE;

	put(out, 8, MAGIC);
	put(out + HEADER_VERSION, 4, BUNDLE_VERSION);
	put(out + HEADER_COUNT, 4, count);
	for (const struct bundle *task = bundle; task;
	     task = task->next, number++) {
		for (unsigned int kind = KIND_ELF; kind <= last_kind(task);
		     kind++) {
			struct bundle_part part = part_of(task, kind);
			const uint8_t *bytes = part.bytes;

			put(entry, 4, kind);
			put(entry + ENTRY_TASK, 4, number);
			put(entry + ENTRY_OFFSET, 8, offset);
			put(entry + ENTRY_LENGTH, 8, part.size);
			entry += ENTRY_SIZE;
			for (size_t at = 0; at < padded(part.size); at++)
				out[offset++] = at < part.size ? bytes[at] : 0;
		}
	}
}

void bundle_write_table_header(const struct bundle_table *table, void *header)
{
	uint8_t *out = header;

	for (size_t i = 0; i < sizeof(table->walker); i++)
		out[i] = (uint8_t)table->walker[i];
	put(out + TABLE_FILE_SIZE, 8, table->file_size);
	put(out + TABLE_LENGTH, 8, table->table.size);
}

bool bundle_take_table(struct bundle_part *tables, struct bundle_table *table)
{
	const uint8_t *in = tables->bytes;
	uint64_t length;

	if (tables->size < BUNDLE_TABLE_HEADER)
		return false;
	length = get(in + TABLE_LENGTH, 8);
	if (length % 8 || length > tables->size - BUNDLE_TABLE_HEADER ||
	    in[sizeof(table->walker) - 1])
		return false;
	for (size_t i = 0; i < sizeof(table->walker); i++)
		table->walker[i] = (char)in[i];
	table->file_size = get(in + TABLE_FILE_SIZE, 8);
	table->table = (struct bundle_part){ in + BUNDLE_TABLE_HEADER, length };
	tables->bytes = in + BUNDLE_TABLE_HEADER + length;
	tables->size -= BUNDLE_TABLE_HEADER + length;
	return true;
}

static bool holds_whole_tables(struct bundle_part tables)
{
	struct bundle_table table;

	while (bundle_take_table(&tables, &table))
		;
	return !tables.size;
}

static bool holds_whole_answers(struct bundle_part answers)
{
	struct bundle_answer answer;

	while (bundle_take_answer(&answers, &answer))
		;
	return !answers.size;
}

static const char *check_strings(struct bundle_part part)
{
	if (part.size > BUNDLE_MAX_ARGUMENTS)
		return "the task's environment is longer than 1 MB";
	if (part.size && ((const char *)part.bytes)[part.size - 1])
		return "a string in the bundle has no end";
	return NULL;
}

static const char *read_part(struct bundle *bundle, const uint8_t *image,
			     size_t size, const uint8_t *entry)
{
	uint64_t offset = get(entry + ENTRY_OFFSET, 8);
	uint64_t length = get(entry + ENTRY_LENGTH, 8);
	struct bundle_part part;

	if (offset > size || length > size - offset)
		return "the bundle is truncated";
	if (offset % 8)
		return "a part of the bundle is misaligned";
	part = (struct bundle_part){ image + offset, length };
	switch (get(entry, 4)) {
	case KIND_ELF:
		bundle->elf = part;
		return NULL;
	case KIND_ARGUMENTS:
		if (length > BUNDLE_MAX_ARGUMENTS)
			return "the task's arguments are longer than 1 MB";
		if (length && image[offset + length - 1])
			return "the bundle's last argument has no end";
		bundle->arguments = part;
		return NULL;
	case KIND_INPUT:
		bundle->input = part;
		return NULL;
	case KIND_TABLES:
		bundle->tables = part;
		return holds_whole_tables(part) ?
			       NULL :
			       "the bundle's list of tables is damaged";
	case KIND_ENVIRONMENT:
		bundle->environment = part;
		return check_strings(part);
	case KIND_PATHS:
		bundle->paths = part;
		return check_strings(part);
	case KIND_ANSWERS:
		bundle->answers = part;
		return holds_whole_answers(part) ?
			       NULL :
			       "the bundle's files are damaged";
	default:
		return "the bundle has a part of an unknown kind";
	}
}

const char *bundle_read_tasks(struct bundle *tasks, size_t room,
			      const void *image, size_t size)
{
	static const char name[] = "task";
	const uint8_t *in = image;
	uint64_t count, last = 0;

	for (size_t i = 0; i < room; i++)
		tasks[i] =
			(struct bundle){ .arguments = { name, sizeof(name) } };
	if (size < HEADER_SIZE || get(in, 8) != MAGIC) {
		tasks->elf = (struct bundle_part){ image, size };
		return NULL;
	}
	if (get(in + HEADER_VERSION, 4) != BUNDLE_VERSION)
		return "the bundle's version is not 1";
	count = get(in + HEADER_COUNT, 4);
	if (count > (size - HEADER_SIZE) / ENTRY_SIZE)
		return "the bundle is truncated";
	for (size_t i = 0; i < count; i++) {
		const uint8_t *entry = in + HEADER_SIZE + i * ENTRY_SIZE;
		uint64_t number = get(entry + ENTRY_TASK, 4);
		const char *problem;

		if (number >= room)
			return room > 1 ?
				       "the bundle holds more than 16 tasks" :
				       "the bundle holds more than one task";
		problem = read_part(&tasks[number], in, size, entry);
		if (problem)
			return problem;
		last = number > last ? number : last;
	}
	for (size_t i = 0; i <= last; i++) {
		if (!tasks[i].elf.bytes)
			return last ? "a task of the bundle has no ELF file" :
				      "the bundle holds no ELF file";
		tasks[i].next = i < last ? &tasks[i + 1] : NULL;
	}
	return NULL;
}
