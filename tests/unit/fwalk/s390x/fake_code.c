#include "fake_code.h"

#define ADD 0x1a, 0x23 /* ar %r2, %r3 */
#define CALL 0x0d, 0xe9 /* basr %r14, %r9 */
#define RETURN 0x07, 0xfe
/* stmg %r14, %r15, 112(%r15); aghi %r15, -160 */
#define PROLOGUE 0xeb, 0xef, 0xf0, 0x70, 0x00, 0x24, 0xa7, 0xfb, 0xff, 0x60
/* lmg %r14, %r15, 272(%r15) */
#define EPILOGUE 0xeb, 0xef, 0xf1, 0x10, 0x00, 0x04

const uint8_t fake_caller[] = {
	PROLOGUE, CALL, CALL, ADD, ADD, EPILOGUE, RETURN
};
const size_t fake_caller_size = sizeof(fake_caller);
const size_t fake_first_call = 10;

const uint8_t fake_leaf[] = { ADD, ADD, ADD, ADD, ADD, ADD, RETURN };
