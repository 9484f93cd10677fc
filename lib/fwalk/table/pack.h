/* Writing a finished survey as a table. */
#ifndef FWALK_PACK_H
#define FWALK_PACK_H

#include "survey.h"

/*
 * Packs each cell's `derived` rule, as the survey's next result. Returns NULL,
 * with the survey's error set, if they do not fit.
 */
const struct fwalk_table *fwalk_pack(struct survey *survey,
				     enum fwalk_evidence evidence);

#endif
