/* The suite, built with the user's compiler and flags as suite.mk builds it with ours. */
#pragma once

#include "program/compile.h"

/* As a PROGRAM, this file stands for the whole suite. */
char *suite_source(void);

/* As compile_task(). */
char *suite_compile(const struct compile_options *options,
		    const struct compiler *compiler, const struct isa *isa);
