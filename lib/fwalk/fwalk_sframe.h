/*
 * SFrame, versions 2 and 3: reading a .sframe section, walking by it, and writing
 * one from a table. The format defines no ABI for riscv64, so only the library
 * for s390x has these functions.
 */
#ifndef FWALK_SFRAME_H
#define FWALK_SFRAME_H

#include "fwalk.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One module's section. The members after `next` are private. */
struct fwalk_sframe {
	uint64_t bias; /* what loading has added to the module's addresses */
	const struct fwalk_sframe *next;
	const uint8_t *fdes, *fres;
	uint64_t low, high; /* the code that it describes, as linked */
	uint64_t origin;
	size_t pcrel_mask;
	uint32_t fde_count;
	uint8_t version;
	bool is_sorted;
};

/*
 * Checks the whole section, and sets `bias` and `next` to zero. `section` has the
 * address as linked. Its bytes may have any alignment, and must not move or change.
 * Returns NULL, or what is wrong; then `where` is the offset of the header, FDE or
 * FRE that is at fault.
 */
const char *fwalk_sframe_load(struct fwalk_sframe *sframe,
			      const struct fwalk_region *section,
			      size_t *where);

/* Follows the list of sections that begins at target->state. */
fwalk_walker fwalk_sframe_walk;

#define FWALK_SFRAME_CFA 0xff

/* A register or the CFA, plus an offset; or the word that is there. */
struct fwalk_sframe_value {
	int64_t offset;
	uint8_t base; /* a DWARF register number, or FWALK_SFRAME_CFA */
	bool in_memory;
};

/* The caller's sp is always 160 below the CFA. */
struct fwalk_sframe_rule {
	struct fwalk_sframe_value cfa, ra, fp;
	/* These two are set for the outermost frame too. */
	uint64_t fde_start;
	bool is_signal_frame; /* `ra` is an interrupted pc */
};

/*
 * Finds the rule for an address as linked. If there is none, `stop` says why: it
 * is FWALK_STOP_END, FWALK_STOP_NO_RULE or FWALK_STOP_UNSUPPORTED.
 */
bool fwalk_sframe_find(const struct fwalk_sframe *sframe, uint64_t address,
		       struct fwalk_sframe_rule *rule, enum fwalk_stop *stop);

/*
 * Writes a section of version 3 from one program's table. The caller sets
 * section->address, and gets the other two members.
 */
enum fwalk_error fwalk_sframe_write(struct fwalk_region *section,
				    const struct fwalk_table *table,
				    struct fwalk_arena *arena);

/*
 * If the table has a rule at this address that SFrame cannot hold, a short name
 * for the reason, such as "signal-frame". Otherwise NULL.
 */
const char *fwalk_sframe_obstacle(const struct fwalk_table *table,
				  uint64_t address);

#ifdef __cplusplus
}
#endif

#endif
