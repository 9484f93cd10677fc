/*
 * A record is printable ASCII, and carries its own checksum. So nothing has to
 * be guessed about the terminal program: all else is dropped, and whatever has
 * the right checksum is a record, wherever in a line it stands.
 *
 * That also reads UTF-16 and UTF-32 in either byte order, since they write ASCII
 * with zero bytes in between, and it drops every kind of byte-order mark.
 */
#include "machine/replay/capture.h"

#include <ctype.h>

#include "log_reader.h"

#define ESC 0x1b
#define BEL 0x07
#define NO_BREAK_SPACE 0xa0 /* its last byte, in text from a web page */

/* After ESC, these begin a string: ECMA-48's five, and screen's k. */
#define STRING_OPENERS "]PX^_k"

/* No terminal is this wide, and no operator's console cuts a line sooner. */
#define CONSOLE_CUT 1000

/* A line that is shorter than the others by more than this was not wrapped. */
#define MAX_TRIMMED 32

/* Is `text` at "fw", a number, and a letter? */
static bool begins_record(const char *text)
{
	size_t digits;

	if (*text != *LOG_PREFIX || !text_starts(text, LOG_PREFIX))
		return false;
	text += strlen(LOG_PREFIX);
	digits = strspn(text, "0123456789");
	return digits && text[digits] == ' ' && islower(text[digits + 1]);
}

static char *find_record(char *text)
{
	while (*text && !begins_record(text))
		text++;
	return *text ? text : NULL;
}

/*
 * Where the record at `text` ends: after its trailer, before the next record, or
 * with the line. Quoted text may hold anything, even a log that a task printed.
 */
static char *find_end(char *text)
{
	bool quoted = false;

	for (text++; *text; text++) {
		if (*text == '"')
			quoted = !quoted;
		else if (quoted)
			text += *text == '\\' && text[1];
		else if (log_is_trailer(text))
			return text + LOG_TRAILER_SIZE;
		else if (begins_record(text))
			break;
	}
	return text;
}

static bool has_trailer(const struct buffer *text)
{
	return text->size >= LOG_TRAILER_SIZE &&
	       log_is_trailer(text->bytes + text->size - LOG_TRAILER_SIZE);
}

static bool is_whole(const struct buffer *text)
{
	return begins_record(text->bytes) &&
	       log_is_whole(text->bytes, text->size);
}

static void deliver(struct capture *capture)
{
	struct buffer *text = &capture->unfinished;

	if (text->size) {
		bool whole = is_whole(text);

		if (!whole && is_whole(&capture->padded)) {
			text = &capture->padded;
			whole = true;
		}
		capture->take(capture->context, text->bytes, text->size, whole);
	}
	capture->unfinished.size = capture->padded.size = 0;
}

static void add_padded(struct capture *capture, const struct buffer *line)
{
	size_t blanks = capture->width - capture->last_width;

	/* The first line that is wrapped may be a trimmed one. */
	if (!blanks && capture->widest_lines == 1)
		blanks = 1;
	while (blanks <= MAX_TRIMMED && capture->padded.size && blanks--)
		buffer_add(&capture->padded, " ", 1);
	buffer_add(&capture->padded, line->bytes, line->size);
}

/* An operator's console marks both sides of a cut with a backslash. */
static void add_rest(struct buffer *unfinished, const struct buffer *line)
{
	const char *mark = strchr(line->bytes, '\\');
	size_t skipped = 0;

	if (mark && unfinished->size >= CONSOLE_CUT &&
	    unfinished->bytes[unfinished->size - 1] == '\\') {
		unfinished->size--;
		skipped = (size_t)(mark + 1 - line->bytes);
	}
	buffer_add(unfinished, line->bytes + skipped, line->size - skipped);
}

static void take_line(struct capture *capture, struct buffer *line)
{
	struct buffer *unfinished = &capture->unfinished;
	char *start, *end = line->bytes;
	bool found = false;

	capture->saw_tap |= strstr(line->bytes, "# framewalk bringup on ") !=
			    NULL;
	if (capture->width < line->size) {
		capture->width = line->size;
		capture->widest_lines = 0;
	}
	capture->widest_lines += capture->width == line->size;
	while ((start = find_record(end))) {
		end = find_end(start);
		/* This is inside the quotes of a record that began earlier. */
		if (*end == '\\' || *end == '"')
			continue;
		deliver(capture);
		buffer_add(unfinished, start, (size_t)(end - start));
		buffer_add(&capture->padded, start, (size_t)(end - start));
		found = true;
	}
	/* The rest of a wrapped record, or one whose beginning is garbled. */
	if (!found && (unfinished->size || has_trailer(line))) {
		add_rest(unfinished, line);
		add_padded(capture, line);
	}
	if (has_trailer(unfinished) || has_trailer(&capture->padded))
		deliver(capture);
	capture->last_width = line->size;
}

/* Follows ECMA-48's escape sequences. Returns whether `c` is part of one. */
static bool is_escaped(struct capture *capture, unsigned char c)
{
	enum capture_escape before = capture->escape;

	if (c == ESC)
		capture->escape = ESCAPE_BEGUN;
	else if (before == ESCAPE_BEGUN && c == '[')
		capture->escape = ESCAPE_CONTROL; /* such as a colour */
	else if (before == ESCAPE_BEGUN && c && strchr(STRING_OPENERS, c))
		capture->escape = ESCAPE_STRING; /* such as a window's title */
	else if ((before == ESCAPE_BEGUN && c >= '0') ||
		 (before == ESCAPE_CONTROL && c >= '@') ||
		 (before == ESCAPE_STRING && c == BEL))
		capture->escape = ESCAPE_NONE;
	return before != ESCAPE_NONE || c == ESC;
}

static void end_line(struct capture *capture)
{
	if (capture->line.size)
		take_line(capture, &capture->line);
	capture->line.size = 0;
	capture->escape = ESCAPE_NONE;
}

void capture_feed(struct capture *capture, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		unsigned char c = (unsigned char)bytes[i];
		size_t plain = 0;

		if (!c)
			continue;
		if (c == '\r' || c == '\n') {
			end_line(capture);
			capture->lines += !capture->after_return;
		} else if (c == NO_BREAK_SPACE) {
			buffer_add(&capture->line, " ", 1);
		} else if (!is_escaped(capture, c)) {
			while (i + plain < size && bytes[i + plain] >= ' ' &&
			       bytes[i + plain] <= '~')
				plain++;
		}
		if (plain) {
			buffer_add(&capture->line, bytes + i, plain);
			i += plain - 1;
		}
		capture->after_return = c == '\r';
	}
}

void capture_end(struct capture *capture)
{
	end_line(capture);
	deliver(capture);
	free(capture->line.bytes);
	free(capture->unfinished.bytes);
	free(capture->padded.bytes);
}
