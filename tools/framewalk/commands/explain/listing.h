/* The instructions of every function that a recording passes through. */
#ifndef LISTING_H
#define LISTING_H

#include "commands/explain/recording.h"
#include "program/symbols.h"

struct listing;

struct listing *listing_make(const struct recording *recording,
			     struct symbols *symbols);

/* "" if no instruction that it knows starts at `pc`. */
const char *listing_instruction(const struct listing *listing, uint64_t pc);

#endif
