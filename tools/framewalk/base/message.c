#include "base/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static bool progress_shown;
static bool line_open;

static bool takes_escapes(int fd)
{
	const char *terminal = getenv("TERM");

	return isatty(fd) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool message_may_colour(void)
{
	const char *no_colour = getenv("NO_COLOR");

	return !(no_colour && *no_colour) && takes_escapes(STDOUT_FILENO);
}

void message_clear_progress(void)
{
	if (progress_shown)
		fputs(ERASE_LINE, stderr);
	progress_shown = false;
}

void message_progress(const char *format, ...)
{
	char line[80]; /* a line that wraps could not be erased */
	va_list arguments;

	if (line_open || !takes_escapes(STDERR_FILENO))
		return;
	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	fflush(stdout);
	fprintf(stderr, ERASE_LINE "%s", line);
	progress_shown = true;
}

void message_relay(const char *bytes, size_t size)
{
	if (!size)
		return;
	fflush(stdout);
	message_clear_progress();
	fwrite(bytes, 1, size, stderr);
	line_open = bytes[size - 1] != '\n';
}

void message_end_line(void)
{
	message_clear_progress();
	if (line_open)
		message_relay("\n", 1);
}

void message(const char *format, ...)
{
	va_list arguments;

	fflush(stdout);
	message_end_line();
	fputs("framewalk: ", stderr);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
}
