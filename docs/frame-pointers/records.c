/* A program that works mostly in the C library: it formats, parses and sorts records. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT 40

struct record {
	char *name;
	long count;
	double price;
};

static void parse(struct record *record, char *line)
{
	record->name = strdup(strsep(&line, ","));
	record->count = strtol(strsep(&line, ","), NULL, 10);
	record->price = strtod(line, NULL);
}

static int by_name(const void *left, const void *right)
{
	const struct record *a = left, *b = right;

	return strcmp(a->name, b->name) ?: (int)(a->count - b->count);
}

int main(void)
{
	static struct record records[COUNT];
	char line[64];

	for (int i = 0; i < COUNT; i++) {
		snprintf(line, sizeof(line), "item-%x,%d,%d.%02d",
			 i * 7919 % 251, i * i, i * 37 % 100, i);
		parse(&records[i], line);
	}
	qsort(records, COUNT, sizeof(*records), by_name);
	for (const struct record *each = records; each < records + COUNT;
	     each++) {
		printf("%-10s %5ld %8.2f\n", each->name, each->count,
		       each->price);
		free(each->name);
	}
	return 0;
}
