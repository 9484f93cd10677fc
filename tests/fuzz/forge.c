/*
 * Damages a stored table in seeded ways. Each copy must be refused as it is. With
 * its checksum mended it may load, and must then keep the properties of exercise.c.
 *
 *	forge TABLE ROUNDS [SEED]
 */
#include "exercise.h"
#include "table.h"

#define STATES 30
#define MOST_CHANGES 4

static struct exercise exercise = { .states = STATES };

static uint64_t draw(uint64_t limit)
{
	return fuzz_draw(&exercise.seed, limit);
}

/* The header and the shapes are small, so they get more than their share. */
static size_t draw_place(const struct fwalk_table *table, size_t size)
{
	size_t shapes = STORED(table->shapes);

	switch (draw(4)) {
	case 0:
		return draw(sizeof(*table));
	case 1:
		return draw(size);
	default:
		return shapes + draw(size - shapes);
	}
}

/* Returns whether the forgery loaded. */
static bool run_round(const void *original, size_t size)
{
	uint8_t *bytes = fuzz_copy(original, size);
	size_t kept = draw(16) ? size : draw(size);
	const struct fwalk_table *table;
	enum fwalk_error error;

	for (uint64_t changes = 1 + draw(MOST_CHANGES); changes; changes--)
		bytes[draw_place(original, size)] ^=
			(uint8_t)(draw(2) ? 1u << draw(8) : draw(256));
	REQUIRE(fwalk_table_load(&table, bytes, kept, NULL) ||
		(kept == size && memcmp(bytes, original, size) == 0));
	error = exercise_stored(&exercise, bytes, kept);
	free(bytes);
	return !error;
}

int main(int argc, char **argv)
{
	unsigned long rounds, loaded = 0;
	void *original;
	size_t size;

	if (argc < 3) {
		fputs("usage: forge TABLE ROUNDS [SEED]\n", stderr);
		return 2;
	}
	original = fuzz_read_file(argv[1], &size);
	REQUIRE(!exercise_stored(&exercise, original, size));
	rounds = strtoul(argv[2], NULL, 0);
	exercise.seed = argc > 3 ? strtoull(argv[3], NULL, 0) : 0;
	for (unsigned long i = 0; i < rounds; i++)
		loaded += run_round(original, size);
	printf("%lu loaded, %lu refused, %lu frames\n", loaded, rounds - loaded,
	       exercise.frames);
	free(original);
	return 0;
}
