/* The firmware as it lies in memory, for loaders that do not read ELF. */
#pragma once

#include "base/text.h"

struct flat {
	struct buffer elf; /* the whole file */
	struct buffer bytes; /* from the entry point on */
	uint64_t entry;
	uint64_t end; /* of all that it needs: its zeroed data and stack too */
};

struct flat flat_read(const char *path);
void flat_free(struct flat *flat);

/* s390x: what an initial program load must find at address 0 to start it. */
uint64_t flat_psw(const struct flat *flat);

/* Stores a big-endian number. */
void flat_store(char *to, uint64_t value, size_t size);
