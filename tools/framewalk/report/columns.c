/* Text in columns: a table, or two chains side by side. */

#include "base/phrase.h"
#include "report/report.h"

/* Around a difference between two chains. */
#define CONTEXT_ROWS 2
#define MAX_ROWS 10

static int column_width(const struct words *cells, size_t columns,
			size_t column)
{
	size_t width = 0;

	for (size_t i = column; i < cells->count; i += columns)
		if (strlen(cells->word[i]) > width)
			width = strlen(cells->word[i]);
	return (int)width;
}

void report_table(const struct words *cells, size_t columns)
{
	for (size_t i = 0; i < cells->count; i++) {
		size_t column = i % columns;
		int width = column_width(cells, columns, column);

		printf("%s%*s", column ? "  " : "", column ? width : -width,
		       cells->word[i]);
		if (column + 1 == columns)
			putchar('\n');
	}
}

/* Two chains side by side. A gap is NULL. */
struct row {
	const char *chain;
	const char *truth;
};

static const char *name_at(const struct words *names, size_t index)
{
	return index < names->count ? names->word[index] : NULL;
}

static bool agrees(const struct row *row)
{
	return row->chain && row->truth && text_equal(row->chain, row->truth);
}

static bool occurs_after(const struct words *names, size_t index,
			 const char *name)
{
	while (++index < names->count)
		if (text_equal(name_at(names, index), name))
			return true;
	return false;
}

/*
 * Pairs the entries from `first` on, so that one that is missing or extra
 * shows as one gap. Returns the number of rows.
 */
static size_t line_up(const struct words *chain, const struct words *truth,
		      size_t first, struct row *rows)
{
	size_t c = first, t = first, count = 0;

	while (name_at(chain, c) || name_at(truth, t)) {
		struct row row = { name_at(chain, c), name_at(truth, t) };
		size_t chain_rest = chain->count - c;
		size_t truth_rest = truth->count - t;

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
	       phrase_printable(row->chain ?: "-"),
	       phrase_printable(row->truth ?: "-"));
}

void report_chains(const struct words *chain, const struct words *truth,
		   size_t first, const char *chain_title,
		   const char *truth_title)
{
	struct row *rows =
		resize(NULL, chain->count + truth->count, sizeof(*rows));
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
