/* Adds what a person needs to the bare addresses in the results. */
#ifndef ANNOTATE_H
#define ANNOTATE_H

#include "base/emit.h"
#include "program/symbols.h"

/* Sets "function", "offset", "file" and "line", as far as they are known. */
void annotate_place(json_t *object, struct symbols *symbols, uint64_t address,
		    bool is_return);

/* For the chain under `key`, sets KEY_names to ["main+0x1c", ...]. */
void annotate_chain(json_t *object, const char *key,
		    const struct symbols *symbols);

/* The same, where the first entry too lies after its instruction. */
void annotate_chain_after(json_t *object, const char *key,
			  const struct symbols *symbols);

/* Whether the chain's entry at `index` is a return address. */
bool annotate_is_return(const json_t *chain, size_t index,
			const struct symbols *symbols);

/* Sets "instruction" in each object of the array, from its "pc". */
void annotate_instructions(json_t *objects, const struct program *program);

#endif
