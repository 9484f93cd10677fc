#include "tools/native/native.h"

#define INITIALIZER(name) (name),

const struct native NATIVE = { NATIVE_FUNCTIONS(INITIALIZER) OLDER_LINUX };
