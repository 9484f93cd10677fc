/*
 * Where the ISA has a fused multiply-add, newlib 4 leaves these to its machine
 * directory, which is not built. On both ISAs each is one instruction.
 */
#include <math.h>

double fma(double x, double y, double z)
{
	return __builtin_fma(x, y, z);
}

float fmaf(float x, float y, float z)
{
	return __builtin_fmaf(x, y, z);
}
