/* Shared by verify.c and verify_report.c. */
#ifndef VERIFY_H
#define VERIFY_H

#include "session.h"

/* How many of each walker's sites the report shows. */
size_t verify_sites_shown(const struct options *options);

/* Those sites, from a walker whose sites are sorted. The caller owns the array. */
json_t *verify_pick_sites(const struct run *run, const json_t *walker);

void verify_print(const struct run *run);

#endif
