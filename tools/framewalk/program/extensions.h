/* Which emulated CPU a riscv64 program needs, by the attributes in its ELF file. */
#ifndef EXTENSIONS_H
#define EXTENSIONS_H

#include "program/symbols.h"

/*
 * For an illegal instruction at `pc`: a phrase that names the --cpu to try. NULL
 * if it is illegal on every CPU, or if `cpu` has all that the program is built for.
 * `cpu` is the --cpu of the run, or NULL.
 */
char *extensions_advice(const struct symbols *symbols, uint64_t pc,
			const char *cpu);

#endif
