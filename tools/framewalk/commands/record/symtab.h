/*
 * perf knows neither the task's debug files nor these ISAs' PLTs, and it shows
 * labels such as riscv's "$x" in place of functions. So it gets files with a symbol
 * table of our making, and names each address as our reports do.
 */
#pragma once

#include "program/object.h"

/* The file's bytes, with that table in place of its own. The caller frees them. */
struct buffer symtab_replace(struct object *object);
