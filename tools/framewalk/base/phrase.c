#include "base/phrase.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/intern.h"

#define LONGEST_PHRASE 4096

const char *phrase(const char *format, ...)
{
	static struct intern phrases;
	char text[LONGEST_PHRASE];
	va_list arguments;
	size_t number;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	number = intern_text(&phrases, text);
	return phrases.entry[number].bytes;
}
