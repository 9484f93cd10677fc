/* For a tree that has been copied without its headers: the ABI's record. */
#pragma once

struct stackframe {
	unsigned long fp, ra;
};
