#include "base/phrase.h"

#include <ctype.h>
#include <jansson.h>
#include <stdarg.h>

#include "base/intern.h"

#define LONGEST_PHRASE 4096

static const char *keep(const char *text)
{
	static struct intern phrases;
	size_t number = intern_text(&phrases, text);

	return phrases.entry[number].bytes;
}

const char *phrase(const char *format, ...)
{
	char text[LONGEST_PHRASE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	return keep(text);
}

const char *phrase_utf8(const char *text)
{
	json_t *valid = json_string(text);
	char *copy = text_format("%s", text);

	for (char *at = copy; !valid && *at; at++)
		if (*at & 0x80)
			*at = '?';
	text = keep(copy);
	json_decref(valid);
	free(copy);
	return text;
}

const char *phrase_printable(const char *text)
{
	char *copy = text_format("%s", text);

	for (char *at = copy; *at; at++)
		if (iscntrl((unsigned char)*at))
			*at = '?';
	text = keep(copy);
	free(copy);
	return text;
}

const char *phrase_lines(const char *text, const char *margin)
{
	const char *end = strchr(text, '\n');

	if (!end)
		return text;
	return phrase("%.*s\n%s%s", (int)(end - text), text, margin,
		      phrase_lines(end + 1, margin));
}

const char *phrase_address(uint64_t address)
{
	return phrase("0x%" PRIx64, address);
}

const char *phrase_count(uint64_t count)
{
	if (count < 1000)
		return phrase("%" PRIu64, count);
	return phrase("%s,%03" PRIu64, phrase_count(count / 1000),
		      count % 1000);
}

const char *phrase_counted(uint64_t count, const char *noun)
{
	return phrase("%s %s%s", phrase_count(count), noun,
		      count == 1 ? "" : "s");
}

const char *phrase_percent(uint64_t part, uint64_t whole)
{
	double percent;

	if (!whole)
		return "-";
	if (part == 0 || part == whole)
		return part ? "100%" : "0%";
	percent = 100.0 * (double)part / (double)whole;
	if (percent < 0.05)
		return "<0.1%";
	return percent >= 99.95 ? ">99.9%" : phrase("%.1f%%", percent);
}
