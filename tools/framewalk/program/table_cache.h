/* The names under which the cache keeps the tables of libraries. */
#pragma once

#include "program/table.h"

/* It differs with the program's bytes, the kind, and the version of the builder. */
char *table_cache_name(const struct program *program, struct table_kind kind);
