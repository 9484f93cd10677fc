/* framewalk table --sframe */
#pragma once

#include "program/table.h"

/* Writes the section to `output`, and lists the instructions that it leaves out. */
void table_sframe_write(const struct table *table,
			const struct program *program, struct output *output,
			bool as_elf, bool as_json);
