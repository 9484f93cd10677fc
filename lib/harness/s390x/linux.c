/* The versions of Linux's walker that s390x has. */
#include "lib/harness/walker.h"

WALKER_KIND(older, .name = "linux-2023", .walk = fwalk_linux_2023);
WALKER_KIND(newer, .name = "linux-2024", .walk = fwalk_linux_2024);

const char *const walker_linux_names[2] = { "linux-2023", "linux-2024" };
