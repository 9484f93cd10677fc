/* From source files to a task. */
#pragma once

#include "program/isa.h"

struct compile_options {
	const char *cc;
	const char *
		libc; /* NULL, "newlib", "glibc", or a folder with another newlib */
	const char *optimization;
	struct words cflags;
};

struct compiler {
	const char *program; /* NULL: each ISA's own GCC */
	bool is_clang;
	const struct isa *only; /* NULL if it serves both */
};

/* What --cc means. `name` may be NULL. */
struct compiler compile_find_compiler(const char *name);

/* Judged by the name's extension. */
bool compile_is_source(const char *path);
bool compile_is_cplusplus(const char *path);
bool compile_is_object(const char *path);

/* The flags that shape a task's code, for people to read. */
char *compile_flags(const struct compile_options *options,
		    const struct isa *isa);

/* The compiler and all its flags for a source of a newlib task, without files. */
struct words compile_command(const struct compile_options *options,
			     const struct compiler *compiler,
			     const struct isa *isa);

/* Builds a task from the files, and returns the path of a temporary ELF file. */
char *compile_task(const struct words *inputs,
		   const struct compile_options *options,
		   const struct compiler *compiler, const struct isa *isa);
