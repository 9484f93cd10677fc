#include "tools/native/native.h"

#include "isa.h"

#define INITIALIZER(name) .name = (name),

const struct native NATIVE = {
#if ISA_ELF_MACHINE == EM_S390
	NATIVE_SFRAME_FUNCTIONS(INITIALIZER)
#endif
		NATIVE_FUNCTIONS(INITIALIZER)
			.older_linux = OLDER_LINUX
};
