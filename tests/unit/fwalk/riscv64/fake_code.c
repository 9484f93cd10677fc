#include "fake_code.h"

#define ADD 0x2e, 0x95 /* add a0, a0, a1 */
#define CALL 0x82, 0x94 /* jalr s1 */
#define RETURN 0x82, 0x80
#define PROLOGUE 0x41, 0x11, 0x06, 0xe4 /* addi sp, sp, -16; sd ra, 8(sp) */
#define EPILOGUE 0xa2, 0x60, 0x41, 0x01 /* ld ra, 8(sp); addi sp, sp, 16 */

const uint8_t fake_caller[] = {
	PROLOGUE, CALL, CALL, ADD, ADD, EPILOGUE, RETURN
};
const size_t fake_caller_size = sizeof(fake_caller);
const size_t fake_first_call = 4;

const uint8_t fake_leaf[] = { ADD, ADD, ADD, ADD, ADD, ADD, RETURN };
