/* A tour of newlib: strings, scanning, formatting, the heap, sorting, dates. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WORDS 9

static int by_text(const void *left, const void *right)
{
	return strcmp(*(char *const *)left, *(char *const *)right);
}

static size_t split(char *text, char **words)
{
	size_t count = 0;
	char *rest;

	for (char *word = strtok_r(text, " ", &rest); word && count < WORDS;
	     word = strtok_r(NULL, " ", &rest))
		words[count++] = strdup(word);
	return count;
}

static char *join(char **words, size_t count)
{
	char *text = NULL;
	size_t length = 0;

	for (size_t i = 0; i < count; i++) {
		size_t more = strlen(words[i]);
		char *longer = realloc(text, length + more + 1);

		if (!longer)
			abort();
		text = longer;
		memcpy(text + length, words[i], more + 1);
		text[length] = (char)toupper((unsigned char)text[length]);
		length += more;
		free(words[i]);
	}
	return text;
}

int main(void)
{
	char sentence[] = "every frame knows where its caller went";
	const time_t moment = 1000000000;
	char *words[WORDS], date[40], unit[8];
	size_t count = split(sentence, words);
	char *text;

	qsort(words, count, sizeof(*words), by_text);
	text = join(words, count);
	if (!text || sscanf("64 bytes", "%*s %7[a-z]", unit) != 1 ||
	    !strftime(date, sizeof(date), "%F %a", gmtime(&moment)))
		abort();
	printf("%12.12s|%#lx|%s|%s\n", strstr(text, "Frame"),
	       strtoul("0777", NULL, 0), unit, date);
	free(text);
	return 0;
}
