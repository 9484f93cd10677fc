/* Gathers one task's events, and logs them as `events` records. */
#ifndef RECORDER_EVENTS_H
#define RECORDER_EVENTS_H

#include "lib/base/bytes.h"
#include "lib/log/log_format.h"
#include "lib/log/recording_format.h"

/* A record holds whole events, and is logged once it has this many bytes. */
#define EVENTS_FULL 2048
#define EVENTS_ROOM (EVENTS_FULL + (LOG_MAX_STACK + 8) * EVENT_NUMBER_SIZE)

/* Start with it zeroed, but for `task`. */
struct events {
	unsigned int task;
	size_t size;
	uint8_t bytes[EVENTS_ROOM];
};

void events_flush(struct events *events);

static inline void events_put(struct events *events, uint64_t number)
{
	uint8_t *end = event_put_number(events->bytes + events->size, number);

	events->size = (size_t)(end - events->bytes);
}

static inline void events_begin(struct events *events, unsigned int tag)
{
	if (events->size >= EVENTS_FULL)
		events_flush(events);
	events->bytes[events->size++] = (uint8_t)tag;
}

/* Puts the difference from `*last`, which becomes `value`. */
static inline void events_put_change(struct events *events, uint64_t *last,
				     uint64_t value)
{
	events_put(events, event_fold(value - *last));
	*last = value;
}

/* Puts their number, and then at most EVENT_PAGE bytes. */
void events_put_bytes(struct events *events, const void *bytes, size_t size);

/* A whole event, from its tag and its numbers. */
#define EVENTS_ADD(events, ...)                               \
	events_add(events, (const uint64_t[]){ __VA_ARGS__ }, \
		   COUNT_OF(((const uint64_t[]){ __VA_ARGS__ })))
void events_add(struct events *events, const uint64_t *numbers, size_t count);

#endif
