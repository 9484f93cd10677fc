/*
 * Built with -msave-restore, these functions are mostly millicode: nearly every skid
 * window holds a call to a save routine, or a jump to a restore routine.
 */
#define NOINLINE __attribute__((noinline))

volatile int sink;
int cell;

NOINLINE int leaf(int x)
{
	return x + sink;
}

NOINLINE int middle(int x, int y)
{
	int first = leaf(x);

	return first + leaf(y) + x + y;
}

/* Its early return is a save, a branch and a restore. */
NOINLINE int wrap(int *pointer, int x)
{
	if (!pointer)
		return 0;
	return middle(*pointer, x) + x + *pointer;
}

int main(void)
{
	for (int i = 0; i < 200; i++)
		sink = (wrap(0, i) + wrap(&cell, i) + middle(i, i)) & 7;
	return 0;
}
