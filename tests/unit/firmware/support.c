#include "support.h"

#include <stdlib.h>

#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/log/log_writer.h"

static char text[1 << 16];
static size_t used;

static void capture(const char *chunk, size_t size)
{
	assert_int_equal(strlen(chunk), size);
	assert_in_range(size, 1, smaller(LOG_CHUNK, sizeof(text) - used - 1));
	memcpy(text + used, chunk, size + 1);
	used += size;
}

static void power_off(bool success)
{
	fail_msg("the run was ended: %s", text);
}

int support_reset(void **state)
{
	static uint8_t memory[1 << 20];

	/* The firmware's memory is not zeroed either. */
	pool_init(memset(memory, 0xa5, sizeof(memory)), sizeof(memory));
	used = 0;
	log_open(capture);
	report_init(power_off);
	return 0;
}

char *support_log(void)
{
	log_flush();
	return text;
}

void *support_copy(const void *bytes, size_t size)
{
	void *copy = malloc(size);

	assert_non_null(copy);
	return memcpy(copy, bytes, size);
}
