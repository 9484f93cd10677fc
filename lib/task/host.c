#include "lib/task/host.h"

#include "drivers/platform.h"
#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/log/log_writer.h"

/* Enough for an answer with no bytes, whatever its path. */
#define LEAST_ROOM 8192

uint64_t host_filler;

/* A run of answers: the bundle's, or one that the host has given. */
struct answers {
	struct bundle_part part;
	const struct answers *next;
};

static struct answers of_bundle;
static const struct answers *known = &of_bundle;

void host_init(struct bundle_part answers)
{
	of_bundle.part = answers;
}

static bool recall(struct bundle_answer *answer, const char *what,
		   const char *path)
{
	for (const struct answers *some = known; some; some = some->next)
		for (struct bundle_part rest = some->part;
		     bundle_take_answer(&rest, answer);)
			if (!strcmp(answer->path, path) &&
			    !strcmp(answer->what, what))
				return true;
	return false;
}

/*
 * A loop that waited for the answer would run for a different number of
 * instructions each time. So the question is followed by a blank line that is
 * longer than the console's pipe holds. The emulator then blocks, with the guest's
 * clock stopped, until the host reads on, and the host answers before it does.
 */
static void write_filler(void)
{
	static char blanks[LOG_CHUNK + 1];

	if (!blanks[0])
		memset(blanks, ' ', LOG_CHUNK);
	for (uint64_t left = host_filler; left >= LOG_CHUNK; left -= LOG_CHUNK)
		platform_write(blanks, LOG_CHUNK);
	platform_write("\n", 1);
}

static void ask(const char *what, const char *path)
{
	struct answers *new = pool_take(sizeof(*new));
	struct bundle_part room = { pool_next(), pool_left() / 2 };
	/* The host writes the answer's first byte last, and it is never zero. */
	volatile uint8_t *first = pool_next();
	struct bundle_answer answer;

	if (room.size < LEAST_ROOM)
		return;
	*first = 0;
	log_begin("ask");
	log_put_word("what", what);
	log_put_text("path", path);
	log_put_address("address", (uintptr_t)room.bytes);
	log_put_number("room", room.size);
	log_end();
	log_flush();
	write_filler();
	while (!*first)
		;
	__atomic_thread_fence(__ATOMIC_ACQUIRE);

	new->part = room;
	bundle_take_answer(&room, &answer);
	new->part.size -= room.size;
	pool_take(new->part.size);
	new->next = known;
	known = new;
}

struct bundle_answer host_ask(const char *what, const char *path)
{
	struct bundle_answer answer;

	if (recall(&answer, what, path))
		return answer;
	if (host_filler)
		ask(what, path);
	if (recall(&answer, what, path))
		return answer;
	return (struct bundle_answer){ .status = host_filler ?
							 BUNDLE_TOO_LARGE :
							 BUNDLE_UNASKED };
}
