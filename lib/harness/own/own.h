/* What the parts of libwalker.a share. Each walker is linked with its own copy. */
#ifndef OWN_H
#define OWN_H

#include "lib/harness/walker.h"

#pragma weak fwalk_user_init
#pragma weak fwalk_user_modules

/* Defines a function in such a way that a walker may bring its own. */
#define PROVIDE(declaration) \
	declaration;         \
	__attribute__((weak)) declaration

/* What malloc() hands out. It exists only in a walker that allocates. */
extern struct fwalk_arena own_heap __attribute__((weak));

/* The constructors of a C++ walker's globals, from the linker script. */
extern walker_constructor *const own_constructors[];
extern walker_constructor *const own_constructors_end[];

#endif
