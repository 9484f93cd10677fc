#include "report/report.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Around a difference between two chains. */
#define CONTEXT_ROWS 2
#define MAX_ROWS 10

struct figure report_count(uint64_t count)
{
	struct figure digits, figure = { 0 };
	int length =
		snprintf(digits.text, sizeof(digits.text), "%" PRIu64, count);
	char *out = figure.text;

	for (int i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*out++ = ',';
		*out++ = digits.text[i];
	}
	return figure;
}

struct figure report_percent(uint64_t part, uint64_t whole)
{
	struct figure figure = { "-" };
	double percent;

	if (!whole)
		return figure;
	percent = 100.0 * (double)part / (double)whole;
	if (part == 0 || part == whole)
		snprintf(figure.text, sizeof(figure.text), "%.0f%%", percent);
	else if (percent < 0.05)
		figure = (struct figure){ "<0.1%" };
	else if (percent >= 99.95)
		figure = (struct figure){ ">99.9%" };
	else
		snprintf(figure.text, sizeof(figure.text), "%.1f%%", percent);
	return figure;
}

void report_name(const char *name)
{
	for (; *name; name++)
		putchar(iscntrl((unsigned char)*name) ? '?' : *name);
}

char *report_task_name(const struct run *task)
{
	return text_format("task %zu (%s)", task->number, task->program->name);
}

static void print_endings(const struct run *run)
{
	for (size_t i = 0; i < run->task_count; i++) {
		const struct run *task = &run->task[i];

		report_name(report_task_name(task));
		putchar(' ');
		if (json_object_get(task->json, "status"))
			printf("exited with status %" PRIu64 "\n",
			       result_number(task->json, "status"));
		else if (json_object_get(task->json, "fault"))
			puts("faulted");
		else if (text_equal(result_string(task->json, "result"),
				    "max-steps"))
			puts("reached --max-steps");
		else
			puts("did not finish");
	}
}

void report_heading(const struct run *run)
{
	const char *result = result_string(run->json, "result");

	if (run->task_count > 1) {
		printf("== %s: %zu tasks%s\n", run->program->isa->name,
		       run->task_count,
		       text_equal(result, "exited") ?
			       "" :
			       "; these results are partial");
		print_endings(run);
		return;
	}
	printf("== %s: ", run->program->isa->name);
	report_name(run->program->name);
	putchar(' ');
	if (text_equal(result, "exited"))
		printf("exited with status %" PRIu64 "\n",
		       result_number(run->json, "status"));
	else
		printf("%s; these results are partial\n",
		       text_equal(result, "max-steps") ? "reached --max-steps" :
		       text_equal(result, "timeout")   ? "timed out" :
		       text_equal(result, "fault")     ? "faulted" :
							 "did not finish");
}

void report_cell(struct table *table, const char *format, ...)
{
	va_list arguments;
	char cell[256];

	va_start(arguments, format);
	vsnprintf(cell, sizeof(cell), format, arguments);
	va_end(arguments);
	words_add(&table->cells, text_format("%s", cell));
}

static int column_width(const struct table *table, size_t column)
{
	size_t width = 0;

	for (size_t i = column; i < table->cells.count; i += table->columns)
		if (strlen(table->cells.word[i]) > width)
			width = strlen(table->cells.word[i]);
	return (int)width;
}

void report_table(const struct table *table)
{
	for (size_t i = 0; i < table->cells.count; i++) {
		size_t column = i % table->columns;
		int width = column_width(table, column);

		printf("%s%*s", column ? "  " : "",
		       column < table->left_columns ? -width : width,
		       table->cells.word[i]);
		if (column + 1 == table->columns)
			putchar('\n');
	}
}

/* Two chains side by side. A gap is NULL. */
struct row {
	const char *chain;
	const char *truth;
};

static const char *name_at(const json_t *names, size_t index)
{
	return json_string_value(json_array_get(names, index));
}

static bool agrees(const struct row *row)
{
	return row->chain && row->truth && text_equal(row->chain, row->truth);
}

static bool occurs_after(const json_t *names, size_t index, const char *name)
{
	while (++index < json_array_size(names))
		if (text_equal(name_at(names, index), name))
			return true;
	return false;
}

/*
 * Pairs the entries from `first` on, so that one that is missing or extra
 * shows as one gap. Returns the number of rows.
 */
static size_t line_up(const json_t *chain, const json_t *truth, size_t first,
		      struct row *rows)
{
	size_t c = first, t = first, count = 0;

	while (name_at(chain, c) || name_at(truth, t)) {
		struct row row = { name_at(chain, c), name_at(truth, t) };
		size_t chain_rest = json_array_size(chain) - c;
		size_t truth_rest = json_array_size(truth) - t;

		if (row.chain && row.truth && !agrees(&row)) {
			if (chain_rest < truth_rest &&
			    occurs_after(truth, t, row.chain))
				row.chain = NULL;
			else if (truth_rest < chain_rest &&
				 occurs_after(chain, c, row.truth))
				row.truth = NULL;
		}
		c += row.chain != NULL;
		t += row.truth != NULL;
		rows[count++] = row;
	}
	return count;
}

static bool is_near_difference(const struct row *rows, size_t count,
			       size_t index)
{
	size_t first = index > CONTEXT_ROWS ? index - CONTEXT_ROWS : 0;

	for (size_t i = first; i < count && i <= index + CONTEXT_ROWS; i++)
		if (!agrees(&rows[i]))
			return true;
	return false;
}

static void print_row(const struct row *row, int width)
{
	printf("    %c %-*s  %s\n", agrees(row) ? ' ' : '!', width,
	       row->chain ? row->chain : "-", row->truth ? row->truth : "-");
}

void report_chains(const json_t *example, size_t first, const char *chain_title,
		   const char *truth_title)
{
	const json_t *chain = json_object_get(example, "chain_names");
	const json_t *truth = json_object_get(example, "truth_names");
	struct row *rows =
		resize(NULL, json_array_size(chain) + json_array_size(truth),
		       sizeof(*rows));
	size_t count = line_up(chain, truth, first, rows);
	size_t width = 24, shown = 0, hidden = 0;

	for (size_t i = 0; i < count; i++)
		if (rows[i].chain && strlen(rows[i].chain) > width)
			width = strlen(rows[i].chain);
	printf("      %-*s  %s\n", (int)width, chain_title, truth_title);
	for (size_t i = 0; i <= count; i++) {
		if (i < count && count > MAX_ROWS / 2 + 1 && i &&
		    (shown == MAX_ROWS ||
		     !is_near_difference(rows, count, i))) {
			hidden++;
			continue;
		}
		if (hidden == 1)
			print_row(&rows[i - 1], (int)width);
		else if (hidden)
			printf("      (%zu more)\n", hidden);
		if (i < count)
			print_row(&rows[i], (int)width);
		hidden = 0;
		shown++;
	}
	free(rows);
}
