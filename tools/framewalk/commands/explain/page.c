/*
 * Fills in page/page.html. There, a line "@data" stands for the run as JSON,
 * and any other "@NAME" for the file of that name.
 */
#include "commands/explain/show.h"

#include "base/phrase.h"
#include "base/process.h"
#include "commands/explain/page_steps.h"

/* Of a file longer than this, the page holds only the lines near those that ran. */
#define WHOLE_FILE_LINES 400
#define NEARBY_LINES 15

/* A '<' could end the script element that holds the text. */
static int write_escaped(const char *bytes, size_t size, void *stream)
{
	for (size_t i = 0; i < size; i++)
		if (bytes[i] == '<')
			fputs("\\u003c", stream);
		else
			fputc(bytes[i], stream);
	return 0;
}

static void write_member(FILE *stream, const char *key, json_t *value)
{
	fprintf(stream, "\"%s\":", key);
	json_dump_callback(value, write_escaped, stream,
			   JSON_COMPACT | JSON_ENCODE_ANY);
	fputs(",\n", stream);
	json_decref(value);
}

/* The lines to show, by their numbers. */
static json_t *pick_lines(const struct page_pool *pool, size_t file)
{
	const struct words *text = source_lines(&pool->file[file]);
	size_t reach = text->count > WHOLE_FILE_LINES ? NEARBY_LINES :
							WHOLE_FILE_LINES;
	json_t *lines = json_object();

	for (size_t i = 0; i < pool->lines.count; i++) {
		const struct page_line *ran = pool->lines.entry[i].bytes;
		size_t line = ran->line > reach ? ran->line - reach : 1;

		for (; ran->file == file && line <= text->count &&
		       line <= ran->line + reach;
		     line++) {
			emit_text(lines, phrase("%zu", line),
				  text->word[line - 1]);
		}
	}
	return lines;
}

static void write_data(FILE *stream, struct model *models, size_t count)
{
	json_t *runs = json_array(), *files = json_array();
	json_t *texts = json_array();
	struct page_pool pool = { 0 };

	for (size_t i = 0; i < count; i++)
		json_array_append_new(runs, page_pack_steps(&pool, &models[i]));
	for (size_t i = 0; i < pool.files.count; i++)
		json_array_append_new(files,
				      json_pack("{soso}", "name",
						emit_string(pool.file[i].file),
						"lines", pick_lines(&pool, i)));
	for (size_t i = 0; i < pool.texts.count; i++)
		json_array_append_new(texts,
				      emit_string(pool.texts.entry[i].bytes));

	fputc('{', stream);
	write_member(stream, "program", emit_string(models->program->name));
	write_member(stream, "runs", runs);
	write_member(stream, "files", files);
	write_member(stream, "texts", texts);
	fputs("\"rows\":[", stream);
	for (size_t i = 0; i < pool.rows.count; i++)
		fprintf(stream, "%s[%s]", i ? "," : "",
			(const char *)pool.rows.entry[i].bytes);
	fputs("]}\n", stream);

	intern_free(&pool.texts);
	intern_free(&pool.rows);
	intern_free(&pool.lines);
	intern_free(&pool.files);
	free(pool.file);
}

static char *read_part(const char *name)
{
	return file_read(process_built_file(text_format("share/page/%s", name)))
		.bytes;
}

void page_write(FILE *stream, struct model *models, size_t count)
{
	for (char *rest = read_part("page.html"); rest && *rest;) {
		const char *line = strsep(&rest, "\n");

		if (text_equal(line, "@data"))
			write_data(stream, models, count);
		else if (*line == '@')
			fputs(read_part(line + 1), stream);
		else
			fprintf(stream, "%s\n", line);
	}
}
