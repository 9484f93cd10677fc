/* The known defects of platforms, matched by the versions that they report. */
#ifndef ERRATA_H
#define ERRATA_H

#include <stdint.h>

/* A platform could be several of these at once, such as a CPU and its SBI. */
enum errata_product {
	ERRATA_QEMU_RISCV,
	ERRATA_QEMU_S390X,
	ERRATA_PRODUCTS
};

#define ERRATA_VERSION(major, minor) ((uint64_t)(major) << 16 | (minor))

void errata_identify(enum errata_product product, uint64_t version);

/* The defect that makes this check fail here, or NULL. */
const char *errata_find(const char *check);

#endif
