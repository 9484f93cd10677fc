#include "lib/bringup/errata.h"

#include "lib/base/bytes.h"
#include "lib/bringup/alarm.h"
#include "lib/bringup/check.h"

struct errata_platform errata_platform;

static bool covers(struct errata_range range, uint64_t version)
{
	return !range.last || (version >= range.first && version <= range.last);
}

/* Only where a defect has been seen can its absence count as a failure. */
static bool has_been_tried(void)
{
	uint64_t sbi = errata_platform.opensbi;

	return errata_platform.qemu &&
	       (!sbi || sbi == ERRATA_VERSION(1, 1) ||
		sbi == ERRATA_VERSION(1, 6) || sbi == ERRATA_VERSION(1, 9));
}

/* The two tables are in much the same order, so the search goes on from the last. */
static size_t find_check(const char *name, size_t index)
{
	size_t start = index;

	while (strcmp(check_table[index].name, name) != 0) {
		index = check_table[index + 1].name ? index + 1 : 0;
		if (index == start)
			report_fatal(REPORT_INTERNAL,
				     "the errata name %s, which is no check",
				     name);
	}
	return index;
}

void errata_apply(struct expectation *all)
{
	size_t index = 0;

	for (const struct erratum *each = errata_table; each->check; each++) {
		if (!covers(each->qemu, errata_platform.qemu) ||
		    !covers(each->opensbi, errata_platform.opensbi) ||
		    (each->is_race && pace.steady))
			continue;
		index = find_check(each->check, index);
		if (!all[index].defect && !all[index].required)
			all[index] = (struct expectation){
				.defect = each->defect,
				.certain = has_been_tried() && !each->varies,
				.is_race = each->is_race,
			};
	}
}
