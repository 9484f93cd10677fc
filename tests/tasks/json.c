/*
 * A JSON parser in the style of the small libraries: recursive descent,
 * short functions, and an allocator behind pointers.
 */
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shape.h"

enum kind {
	WORD,
	NUMBER,
	STRING,
	ARRAY,
	OBJECT
};

struct value {
	enum kind kind;
	char *key;
	char *text;
	long number;
	struct value *child;
	struct value *next;
};

struct parser {
	const char *at;
	void *(*allocate)(size_t size);
	void (*release)(void *memory);
};

static const char document[] =
	"{ \"name\": \"framewalk\", \"isas\": [\"riscv64\", \"s390x\"],\n"
	"  \"skids\": [0, 1, 2, 4, 8, 16, -32], \"hardware\": false,\n"
	"  \"runs\": [{\"steps\": 61842, \"fault\": null, \"whole\": true},\n"
	"    {\"steps\": 7, \"fault\": {\"chain\": [[1, 2], [], [3]]}}] }";

static KEPT bool accept(struct parser *parser, char wanted)
{
	while (isspace((unsigned char)*parser->at))
		parser->at++;
	if (*parser->at != wanted)
		return false;
	parser->at++;
	return true;
}

static KEPT char *take_text(struct parser *parser, size_t length)
{
	char *text = parser->allocate(length + 1);

	memcpy(text, parser->at, length);
	text[length] = 0;
	parser->at += length;
	return text;
}

static KEPT char *parse_string(struct parser *parser)
{
	char *text = take_text(parser, strcspn(parser->at, "\""));

	accept(parser, '"');
	return text;
}

static KEPT struct value *new_value(struct parser *parser, enum kind kind)
{
	struct value *value = parser->allocate(sizeof(*value));

	*value = (struct value){ .kind = kind };
	return value;
}

static struct value *parse_value(struct parser *parser);

static KEPT struct value *parse_items(struct parser *parser, enum kind kind,
				      char end)
{
	struct value *list = new_value(parser, kind), **link = &list->child;

	while (!accept(parser, end)) {
		char *key = NULL;

		if (kind == OBJECT && accept(parser, '"')) {
			key = parse_string(parser);
			accept(parser, ':');
		}
		*link = parse_value(parser);
		(*link)->key = key;
		link = &(*link)->next;
		accept(parser, ',');
	}
	return list;
}

static KEPT struct value *parse_value(struct parser *parser)
{
	struct value *value;
	char *end;

	if (accept(parser, '{'))
		return parse_items(parser, OBJECT, '}');
	if (accept(parser, '['))
		return parse_items(parser, ARRAY, ']');
	if (accept(parser, '"')) {
		value = new_value(parser, STRING);
		value->text = parse_string(parser);
	} else if (isalpha((unsigned char)*parser->at)) {
		value = new_value(parser, WORD);
		value->text = take_text(parser, strcspn(parser->at, ",]} "));
	} else {
		value = new_value(parser, NUMBER);
		value->number = strtol(parser->at, &end, 10);
		parser->at = end;
	}
	return value;
}

static KEPT long weigh(const struct value *value)
{
	if (!value)
		return 0;
	return value->number + (value->text ? (long)strlen(value->text) : 0) +
	       3 * weigh(value->child) + weigh(value->next);
}

static KEPT void release(struct parser *parser, struct value *value)
{
	if (!value)
		return;
	release(parser, value->child);
	release(parser, value->next);
	parser->release(value->key);
	parser->release(value->text);
	parser->release(value);
}

int main(void)
{
	struct parser parser = { .allocate = malloc, .release = free };
	long weight = 0;

	for (int i = 0; i < 3; i++) {
		struct value *value;

		parser.at = document;
		value = parse_value(&parser);
		weight += weigh(value);
		release(&parser, value);
	}
	printf("weight %ld\n", weight);
	return 0;
}
