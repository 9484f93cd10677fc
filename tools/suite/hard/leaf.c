/*
 * On riscv64, GCC gives f() a short record that holds no return address. On
 * s390x, and without frame pointers, f() has no frame at all.
 */
#include "../shape.h"

static KEPT void f(void)
{
	SPIN(20);
}

int main(void)
{
	f();
	return 0;
}
