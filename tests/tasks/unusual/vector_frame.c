/* A vector lives across a call, so the frame's size is a multiple of vlenb. */
#include <riscv_vector.h>

#include "../shape.h"

volatile int sink;
int in[64], out[64];

KEPT void note(int x)
{
	for (int i = 0; i < 3; i++)
		sink += x;
}

KEPT void twice(int n)
{
	size_t vl = __riscv_vsetvl_e32m2(n);
	vint32m2_t v = __riscv_vle32_v_i32m2(in, vl);
	note(n);
	__riscv_vse32_v_i32m2(out, __riscv_vadd_vv_i32m2(v, v, vl), vl);
}

KEPT void outer(int n)
{
	twice(n);
	sink++;
}

int main(void)
{
	in[1] = 4;
	outer(4);
	return out[1] != 8;
}
