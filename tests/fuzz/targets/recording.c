/*
 * The input is read twice: as a recording's file, and as the parts in one. A fuzzer
 * cannot guess a checksum, so the second time they are compressed for it.
 */
#include "fuzz.h"

#include "machine/recording/archive.h"
#include "machine/recording/events.h"

#define MAX_FILES 8

static void take_step(struct events *events)
{
	const struct snapshot *snapshot = &events->snapshot;
	uint8_t bytes[40];

	REQUIRE(events->truth.entry[0] == snapshot->regs.pc);
	REQUIRE(events->truth.count == 1 ||
		events->census.tally[census_hash(
			events->truth.entry[events->truth.count - 1])]);
	REQUIRE(events->step.position < POSITION_COUNT);
	array_each(module, &snapshot->modules)
		REQUIRE(module->file->bytes.bytes);
	space_read((void *)&snapshot->space, snapshot->regs.pc, bytes,
		   sizeof(bytes));
	space_read((void *)&snapshot->space, events->address, bytes,
		   sizeof(bytes));
}

static void take_record(const struct part *part)
{
	struct log_record record;

	if (!archive_unpack_record(&record, part->bytes))
		return;
	for (size_t i = 0; i < record.count; i++)
		REQUIRE(!record.field[i].value[record.field[i].size]);
}

static void read_file(const struct buffer *file)
{
	static const struct isa isa;
	struct snapshot_file files[MAX_FILES] = { 0 };
	struct events *events = zeroed(1, sizeof(*events));
	struct archive_reader reader;
	const char *problem = archive_open(&reader, file);
	struct part part;

	events_init(events, &isa);
	events->take_step = take_step;
	while (!problem && !archive_read(&reader, &part) &&
	       part.kind != PART_END) {
		struct snapshot_file *next = &files[events->files.count];

		if (part.kind == PART_RECORD)
			take_record(&part);
		if (part.kind == PART_EVENTS)
			problem = events_read(events, part.bytes);
		if (part.kind != PART_FILE || events->files.count == MAX_FILES)
			continue;
		buffer_add(&next->bytes, part.bytes.at,
			   cursor_left(&part.bytes));
		*array_add(&events->files) = next;
	}
	for (size_t i = 0; i < MAX_FILES; i++)
		free(files[i].bytes.bytes);
	archive_close(&reader);
	events_free(events);
	free(events);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char first_line[] = "framewalk recording 1\n";
	size_t room = ZSTD_compressBound(size);
	char *packed = fuzz_allocate(room);
	struct buffer file = { 0 };

	buffer_add(&file, data, size);
	read_file(&file);
	file.size = 0;
	buffer_add(&file, first_line, strlen(first_line));
	buffer_add(&file, packed, ZSTD_compress(packed, room, data, size, 1));
	read_file(&file);
	free(file.bytes);
	free(packed);
	return 0;
}
