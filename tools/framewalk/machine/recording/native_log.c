#include "machine/recording/native_log.h"

#include "base/phrase.h"

/* Pages that are not touched cost nothing. */
#define POOL_SIZE ((size_t)512 << 20)

static struct {
	const struct native *native;
	void *pool;
	struct buffer text;
	size_t taken;
} state;

static void keep_text(const char *text, size_t size)
{
	buffer_add(&state.text, text, size);
}

/* The judge has no other cause to stop. */
static void stop(bool success)
{
	(void)success;
	fail_run("out of memory for the walkers' sites");
}

const struct native *native_log_open(const struct isa *isa)
{
	const struct native *native = isa->native;

	state.native = native;
	state.pool = state.pool ?: resize(NULL, POOL_SIZE, 1);
	state.text.size = state.taken = 0;
	native->pool_init(state.pool, POOL_SIZE);
	native->report_init(stop);
	native->log_open(keep_text);
	return native;
}

bool native_log_next(struct log_record *record)
{
	state.native->log_flush();
	while (state.taken < state.text.size) {
		char *line = state.text.bytes + state.taken;
		size_t size = strcspn(line, "\n") + 1;

		state.taken += size;
		if (log_parse_line(line, size, record) == LOG_RECORD)
			return true;
	}
	state.text.size = state.taken = 0;
	return false;
}

void native_log_put(struct log_record *record, const char *key,
		    const char *text)
{
	struct log_field *field = (struct log_field *)log_find(record, key);

	if (text && !field && record->count < LOG_MAX_FIELDS)
		field = &record->field[record->count++];
	if (text && field)
		*field = (struct log_field){ key, text, strlen(text) };
}

void native_log_put_number(struct log_record *record, const char *key,
			   uint64_t number)
{
	native_log_put(record, key, phrase("%" PRIu64, number));
}
