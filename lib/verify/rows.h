/* Finding the row of the CFI for a pc, in any module. */
#ifndef VERIFY_ROWS_H
#define VERIFY_ROWS_H

#include "lib/cfi/cfi.h"
#include "lib/elf/view.h"

/* Start with it zeroed. */
struct rows {
	struct rows_index
		*indexes; /* one for each module that has been asked about */
	const struct module *module; /* of `current`, or NULL */
	struct cfi_rows current;
};

/* NULL if there is none. It is good until the next call. */
const struct cfi_rows *rows_find(struct rows *rows, const struct view *view,
				 uint64_t pc);

#endif
