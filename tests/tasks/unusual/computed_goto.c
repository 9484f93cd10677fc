/* Stripped, nothing says where run() ends, or that its labels are its own. */
#include "../shape.h"

volatile int g;

KEPT int leaf(int x)
{
	return x + g;
}

KEPT int run(const char *p)
{
	static void *op[] = { &&call, &&done };
	int s = 0;
	goto *op[*p++];
call:
	s += leaf(s);
	goto *op[*p++];
done:
	return s;
}

int main(void)
{
	return run("\0\0\0\1");
}
