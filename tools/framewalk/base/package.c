#include "base/package.h"

#include <fnmatch.h>

#include "base/text.h"

const char *package_missing(const char *program)
{
	static const struct {
		const char *pattern;
		const char *package;
	} known[] = {
		{ "riscv64-linux-gnu-gcc", "gcc-riscv64-linux-gnu" },
		{ "riscv64-linux-gnu-*", "binutils-riscv64-linux-gnu" },
		{ "s390x-linux-gnu-gcc", "gcc-s390x-linux-gnu" },
		{ "s390x-linux-gnu-*", "binutils-s390x-linux-gnu" },
		{ "qemu-system-riscv64",
		  "qemu-system-misc, or from Debian 13 on qemu-system-riscv" },
		{ "qemu-system-s390x",
		  "qemu-system-misc, or from Debian 13 on qemu-system-s390x" },
		{ "hercules", "hercules" },
		{ "clang*", "clang-19" },
		{ "flamegraph.pl", "libdevel-nytprof-perl" },
		{ "perl", "perl" },
	};

	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (fnmatch(known[i].pattern, program, 0) == 0)
			return text_format(
				"it is not installed (Debian's package is %s)",
				known[i].package);
	return "it is not installed";
}
