/*
 * An interpreter that jumps through a table that it could change, so that the
 * targets of its jumps are unknown. Some of its operations move sp.
 */
#include <stdio.h>

#include "../shape.h"

static KEPT long weigh(const char *bytes, long size)
{
	ESCAPE(bytes);
	return size;
}

static KEPT long interpret(const char *program, long size)
{
	static void *operations[] = { &&count, &&grow, &&grow_by_64, &&stop };
	long sum = 0;

	ESCAPE(operations);
count:
	sum += weigh(program, 1);
	goto *operations[*program++ - '0'];
grow:
	sum += weigh(__builtin_alloca((size_t)size), size);
	goto *operations[*program++ - '0'];
grow_by_64:
	sum += weigh(__builtin_alloca(64), 64);
	goto *operations[*program++ - '0'];
stop:
	return sum;
}

/* Every path to its one jump has lowered sp by the same known amount. */
static KEPT long repeat(const char *program)
{
	static void *operations[] = { &&again, &&stop };
	long sum = 0;

	ESCAPE(operations);
again:
	sum += weigh(__builtin_alloca(64), 1);
	goto *operations[*program++ - '0'];
stop:
	return sum;
}

int main(void)
{
	printf("sum %ld\n", interpret("02010203", 100) + repeat("001"));
	return 0;
}
