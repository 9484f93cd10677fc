#include "lib/explain/abi.h"

const struct abi abi = {
	.fp = 11,
	.last_argument = 5,
	.preserved = 0xff00ffc0, /* r6 to r15, and f8 to f15 */
	.arguments = 0x0055007c, /* r2 to r6, f0, f2, f4 and f6 */
	.save_area = 160,
	.backchain = { 0, 152 }, /* the second with -mpacked-stack */
};

/* The decoder names every register that is stored whole. */
unsigned int abi_stored_register(const uint8_t *instruction)
{
	(void)instruction;
	return FWALK_NO_REGISTER;
}
