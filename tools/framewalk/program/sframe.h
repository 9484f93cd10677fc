/* An s390x file's SFrame: the section that it has, or one written from its table. */
#pragma once

#include "fwalk_sframe.h"
#include "program/program.h"

/* Ends the command if the section is damaged. */
void sframe_load(struct fwalk_sframe *sframe, const struct program *program,
		 const struct fwalk_region *section);

/* The same for the file's own section. False if it has none. */
bool sframe_of_program(struct fwalk_sframe *sframe,
		       const struct program *program);

/* A section that is right if it lies at `address`. */
struct fwalk_region sframe_from_table(const struct isa *isa,
				      const struct fwalk_table *table,
				      uint64_t address);
