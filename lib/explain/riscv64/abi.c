#include "lib/explain/abi.h"

#define FIRST_FLOAT 32

const struct abi abi = {
	.fp = 8,
	.last_argument = 17,
	/* ra, s0 to s11, and fs0 to fs11 */
	.preserved = UINT64_C(0x0ffc03000ffc0302),
	.arguments = 0x0003fc00, /* a0 to a7 */
};

/* A snapshot has no floating-point registers, so the decoder ignores them. */
unsigned int abi_stored_register(const uint8_t *instruction)
{
	unsigned int half = instruction[0] | instruction[1] << 8u;

	if ((half & 0xe003) == 0xa002) /* c.fsdsp */
		return FIRST_FLOAT + (half >> 2 & 31);
	if ((half & 0xe003) == 0xa000) /* c.fsd */
		return FIRST_FLOAT + 8 + (half >> 2 & 7);
	if ((half & 0x707f) == 0x3027) /* fsd */
		return FIRST_FLOAT +
		       (instruction[2] >> 4 | (instruction[3] & 1u) << 4);
	return FWALK_NO_REGISTER;
}
