#include "base/suggest.h"

#include <ctype.h>

#define MOST_SUGGESTIONS 3
#define LONGEST_NAME 63
#define MOST_EDITS 3

/* Distances. A part of a name is nearer than two edits, and further than one. */
#define EDIT 2
#define PART 3
#define FAR (MOST_EDITS * EDIT + 1)

/* A part of a name must be this long to suggest the whole. */
#define SHORTEST_PART 3

static bool alike(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* How many letters must be added, dropped, changed or swapped with the next. */
static size_t edits(const char *a, size_t rows, const char *b, size_t columns)
{
	size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			size_t *here = &cost[i][j];

			*here = i + j;
			if (!i || !j)
				continue;
			*here = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
				      cost[i - 1][j - 1] +
					      !alike(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) &&
			    alike(a[i - 2], b[j - 1]))
				*here = least(*here, cost[i - 2][j - 2] + 1);
		}
	}
	return cost[rows][columns];
}

static size_t distance(const char *name, const char *known)
{
	const char *letters = name + strspn(name, "-");
	size_t length = strlen(name), nearest = FAR;

	if (strlen(letters) >= SHORTEST_PART && strcasestr(known, letters))
		nearest = PART;
	if (length <= LONGEST_NAME && strlen(known) <= LONGEST_NAME) {
		size_t count = edits(name, length, known, strlen(known));

		if (count <= least((strlen(letters) + 1) / 3, MOST_EDITS))
			nearest = least(nearest, count * EDIT);
	}
	return nearest;
}

const char *suggest(const char *name, const struct words *known)
{
	struct words near = { 0 };

	for (size_t wanted = 0; wanted < FAR && !near.count; wanted++)
		words_each(known_name, known)
			if (near.count < MOST_SUGGESTIONS &&
			    distance(name, known_name) == wanted &&
			    !words_contain(&near, known_name))
				words_add(&near, known_name);
	return near.count ? text_format(". Did you mean %s?",
					words_join(&near, " or ")) :
			    "";
}
