#include "machine/recording/archive.h"

#include "base/phrase.h"

#define MAGIC "framewalk recording "
#define LEVEL 6
#define CHUNK (64 << 10)
#define LARGEST_PART ((UINT64_C(1) << 30) + CHUNK)

static void add_number(struct buffer *bytes, uint64_t number)
{
	uint8_t encoded[EVENT_NUMBER_SIZE];

	buffer_add(bytes, encoded,
		   (size_t)(event_put_number(encoded, number) - encoded));
}

static void add_text(struct buffer *bytes, const char *text, size_t size)
{
	add_number(bytes, size + 1);
	buffer_add(bytes, text, size);
	buffer_add(bytes, "", 1);
}

void archive_pack_record(struct buffer *bytes, const struct log_record *record)
{
	add_text(bytes, record->type, strlen(record->type));
	for (size_t i = 0; i < record->count; i++) {
		const struct log_field *field = &record->field[i];

		add_text(bytes, field->key, strlen(field->key));
		add_text(bytes, field->value, field->size);
	}
}

bool archive_unpack_record(struct log_record *record, struct cursor bytes)
{
	size_t size;

	*record = (struct log_record){ .type = cursor_text(&bytes, &size) };
	while (cursor_left(&bytes) && record->count < LOG_MAX_FIELDS) {
		struct log_field *field = &record->field[record->count++];

		field->key = cursor_text(&bytes, &size);
		field->value = cursor_text(&bytes, &field->size);
	}
	return !bytes.failed && !cursor_left(&bytes);
}

void archive_create(struct archive_writer *writer, FILE *stream)
{
	*writer = (struct archive_writer){ stream, ZSTD_createCCtx() };
	if (!writer->zstd)
		fail_run("out of memory");
	ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, LEVEL);
	ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_checksumFlag, 1);
	fprintf(stream, MAGIC "%d\n", ARCHIVE_FORMAT);
}

static void compress(struct archive_writer *writer, const void *bytes,
		     size_t size, ZSTD_EndDirective directive)
{
	ZSTD_inBuffer input = { bytes, size, 0 };
	char packed[CHUNK];
	size_t left;

	do {
		ZSTD_outBuffer output = { packed, sizeof(packed), 0 };

		left = ZSTD_compressStream2(writer->zstd, &output, &input,
					    directive);
		if (ZSTD_isError(left))
			fail_run("zstd: %s", ZSTD_getErrorName(left));
		fwrite(packed, 1, output.pos, writer->stream);
	} while (directive == ZSTD_e_end ? left : input.pos < size);
}

void archive_write(struct archive_writer *writer, const struct part *part)
{
	struct buffer head = { 0 };

	add_number(&head, part->kind);
	add_number(&head, part->task);
	add_text(&head, part->name, strlen(part->name));
	add_number(&head, cursor_left(&part->bytes));
	compress(writer, head.bytes, head.size, ZSTD_e_continue);
	compress(writer, part->bytes.at, cursor_left(&part->bytes),
		 part->kind == PART_END ? ZSTD_e_end : ZSTD_e_continue);
	free(head.bytes);
	if (part->kind == PART_END)
		ZSTD_freeCCtx(writer->zstd);
}

const char *archive_open(struct archive_reader *reader,
			 const struct buffer *file)
{
	unsigned long format;
	char *end;

	*reader = (struct archive_reader){ 0 };
	if (!file->size)
		return "is empty";
	if (!text_starts(file->bytes, MAGIC))
		return "is not a recording: `verify --save` makes one";
	format = strtoul(file->bytes + strlen(MAGIC), &end, 10);
	if (*end == '\r')
		return "is damaged: its line ends were converted, as if it were text";
	if (*end != '\n')
		return "is damaged: its first line is not whole";
	if (format != ARCHIVE_FORMAT)
		return phrase(
			"is in format %lu, and this release reads only format %d",
			format, ARCHIVE_FORMAT);
	reader->zstd = ZSTD_createDCtx();
	reader->input = (ZSTD_inBuffer){ file->bytes, file->size,
					 (size_t)(end + 1 - file->bytes) };
	return reader->zstd ? NULL : "needs more memory";
}

static const char *expand_more(struct archive_reader *reader)
{
	struct buffer *plain = &reader->plain;
	char bytes[CHUNK];
	ZSTD_outBuffer output = { bytes, sizeof(bytes), 0 };
	size_t left;

	if (reader->is_drained)
		return "is damaged: it ends within a part";
	left = ZSTD_decompressStream(reader->zstd, &output, &reader->input);
	if (ZSTD_isError(left))
		return phrase("is damaged: %s", ZSTD_getErrorName(left));
	if (left && !output.pos && reader->input.pos == reader->input.size)
		return "is cut short";
	reader->is_drained = !left;
	if (reader->taken) {
		plain->size -= reader->taken;
		memmove(plain->bytes, plain->bytes + reader->taken,
			plain->size);
		reader->taken = 0;
	}
	buffer_add(plain, bytes, output.pos);
	return NULL;
}

static const char *check_end(struct archive_reader *reader)
{
	const char *problem = NULL;

	while (!problem && !reader->is_drained &&
	       reader->taken == reader->plain.size)
		problem = expand_more(reader);
	if (!problem && (reader->taken < reader->plain.size ||
			 reader->input.pos < reader->input.size))
		return "is damaged: more follows its end";
	return problem;
}

const char *archive_read(struct archive_reader *reader, struct part *part)
{
	for (;;) {
		struct cursor cursor =
			cursor_over(reader->plain.bytes, reader->plain.size);
		const char *problem;
		uint64_t kind;
		size_t size;

		cursor.at += reader->taken;
		kind = cursor_number(&cursor);
		part->task = cursor_number(&cursor);
		part->name = cursor_text(&cursor, &size);
		part->bytes = cursor_bytes(&cursor);
		if (kind >= PART_KINDS || reader->plain.size > LARGEST_PART)
			return "is damaged: a part is of no known kind or size";
		if (!cursor.failed) {
			part->kind = (enum part_kind)kind;
			reader->taken =
				reader->plain.size - cursor_left(&cursor);
			return kind == PART_END ? check_end(reader) : NULL;
		}
		problem = expand_more(reader);
		if (problem)
			return problem;
	}
}

void archive_close(struct archive_reader *reader)
{
	ZSTD_freeDCtx(reader->zstd);
	free(reader->plain.bytes);
}
