#include "lib/recorder/events.h"

#include "lib/log/log_writer.h"

void events_flush(struct events *events)
{
	static char text[EVENTS_ROOM / 3 * 4 + 8];
	const uint8_t *at = events->bytes;
	size_t size = events->size;

	if (!size)
		return;
	events->bytes[size] = events->bytes[size + 1] = 0;
	for (char *to = text; at < events->bytes + size; at += 3) {
		unsigned int bits = at[0] << 16u | at[1] << 8u | at[2];

		*to++ = EVENT_DIGITS[bits >> 18];
		*to++ = EVENT_DIGITS[bits >> 12 & 63];
		*to++ = EVENT_DIGITS[bits >> 6 & 63];
		*to++ = EVENT_DIGITS[bits & 63];
	}
	text[(size * 4 + 2) / 3] = '\0';
	log_begin("events");
	log_put_task(events->task);
	log_put_word("data", text);
	log_end();
	events->size = 0;
}

void events_put_bytes(struct events *events, const void *bytes, size_t size)
{
	events_put(events, size);
	memcpy(events->bytes + events->size, bytes, size);
	events->size += size;
}

void events_add(struct events *events, const uint64_t *numbers, size_t count)
{
	events_begin(events, (unsigned int)numbers[0]);
	for (size_t i = 1; i < count; i++)
		events_put(events, numbers[i]);
}
