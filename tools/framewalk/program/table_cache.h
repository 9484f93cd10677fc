/*
 * The tables of libraries, kept in the user's cache folder. No failure here is an
 * error, and what is read must be checked: the cache only saves time.
 */
#pragma once

#include "program/table.h"

/* It differs with the program's bytes, the kind, and the version of the builder. */
char *table_cache_name(const struct program *program, struct table_kind kind);

/* Empty if there is no such file. */
struct buffer table_cache_read(const char *name);

/* The file appears whole or not at all, so that runs can share the folder. */
void table_cache_write(const char *name, const struct buffer *bytes);
