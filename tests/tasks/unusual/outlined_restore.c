/* The outliner gives these functions one tail, which they jump to with a frame. */
#include "../shape.h"

volatile int g;
int cell[4];

KEPT int *get(void)
{
	g++;
	return cell;
}

KEPT void clear(int *p)
{
	*p = g;
}
#define MAKE(name, n)           \
	KEPT int *name(void)    \
	{                       \
		int *p = get(); \
		clear(p);       \
		p[(n)&3] = n;   \
		return p;       \
	}
MAKE(a, 1)
MAKE(b, 2) MAKE(c, 3) MAKE(d, 4) MAKE(e, 5) MAKE(f, 6) MAKE(h, 7) int main(void)
{
	g = *a() + *b() + *c() + *d() + *e() + *f() + *h();
	return 0;
}
