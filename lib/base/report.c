#include "lib/base/report.h"

#include <stdarg.h>

#include "lib/log/log_writer.h"

struct message {
	size_t size;
	char text[400];
};

static void (*stop_machine)(bool success);

static void add(struct message *message, char c)
{
	if (message->size < sizeof(message->text))
		message->text[message->size++] = c;
}

static void add_number(struct message *message, uint64_t value, uint64_t base)
{
	uint64_t scale = 1;

	while (value / scale >= base)
		scale *= base;
	for (; scale; scale /= base)
		add(message, "0123456789abcdef"[value / scale % base]);
}

static void put_message(const char *format, va_list values)
{
	struct message message;

	message.size = 0;
	for (; *format; format++) {
		if (*format != '%') {
			add(&message, *format);
		} else if (*++format == 's') {
			const char *text = va_arg(values, const char *);

			while (*text)
				add(&message, *text++);
		} else {
			add_number(&message, va_arg(values, uint64_t),
				   *++format == 'x' ? 16 : 10);
		}
	}
	log_put_bytes("text", message.text, message.size);
}

static void begin_error(const char *kind, const char *format, va_list values)
{
	log_begin("error");
	log_put_word("kind", kind);
	put_message(format, values);
}

void report_init(void (*power_off)(bool success))
{
	stop_machine = power_off;
}

void report_notice(const char *format, ...)
{
	va_list values;

	va_start(values, format);
	log_begin("notice");
	put_message(format, values);
	log_end();
	va_end(values);
}

void report_error(const char *kind, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	begin_error(kind, format, values);
	va_end(values);
}

void report_fatal(const char *kind, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	begin_error(kind, format, values);
	va_end(values);
	report_abandon();
}

void report_abandon(void)
{
	log_end();
	log_begin("end");
	log_put_word("result", "error");
	log_put_number("steps", 0);
	report_finish(false);
}

void report_finish(bool success)
{
	log_end();
	log_flush();
	for (;;)
		stop_machine(success);
}
