/* An s390x file's SFrame: the section that it has, or one written from its table. */
#pragma once

#include "fwalk_sframe.h"
#include "program/program.h"

/* False if it has no .sframe section. Ends the command if that cannot be read. */
bool sframe_of_program(struct fwalk_sframe *sframe,
		       const struct program *program);

/* A section for address 0, which is where `objcopy --add-section` puts one. */
struct fwalk_region sframe_from_table(const struct isa *isa,
				      const struct fwalk_table *table);
