/*
 * Files in the user's cache folder. No failure here is an error, and what is read
 * must be checked: the cache only saves time.
 */
#pragma once

#include "base/text.h"

/* Empty if there is no such file. */
struct buffer cache_read(const char *name);

/* The file appears whole or not at all, so that runs can share the folder. */
void cache_write(const char *name, const struct buffer *bytes);
