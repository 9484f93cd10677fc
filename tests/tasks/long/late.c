/* Calls that are hot when they begin for the last time, and then last long. */
#include <stdlib.h>

#include "../shape.h"

static volatile long sum;

static KEPT void arrive(void)
{
	BARRIER();
}

static KEPT long add(long value)
{
	return sum += value;
}

static KEPT long spin(long laps, long other)
{
	volatile long *kept = __builtin_alloca((size_t)other * 8);

	kept[0] = other;
	for (long lap = 0; lap < laps; lap++)
		add(lap);
	arrive();
	return kept[0] + laps;
}

static KEPT long hand_over(long laps, long other)
{
	return spin(laps, add(other) % 2 + other);
}

static KEPT long descend(long laps, long depth)
{
	volatile long mine = depth * 1111;
	long result = depth ? descend(laps, depth - 1) : hand_over(laps, 3);

	return result + add(laps) + depth + mine;
}

int main(int argc, char **argv)
{
	for (long round = 0; round < 10; round++)
		descend(round < 9 ? 3 : atol(argv[argc - 1]), 2);
	return 0;
}
