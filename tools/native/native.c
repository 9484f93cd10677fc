#include "tools/native/native.h"

#define INITIALIZER(name) .name = (name),

const struct native NATIVE = {
#ifdef HAS_SFRAME
	NATIVE_SFRAME_FUNCTIONS(INITIALIZER)
#endif
		NATIVE_FUNCTIONS(INITIALIZER)
			.older_linux = OLDER_LINUX
};
