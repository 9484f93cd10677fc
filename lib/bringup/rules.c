#include "lib/bringup/rules.h"

#include "lib/base/bytes.h"
#include "lib/base/pool.h"
#include "lib/bringup/check.h"

static bool starts_with(const char *text, size_t size, const char *prefix)
{
	return size >= strlen(prefix) && !memcmp(text, prefix, strlen(prefix));
}

/* Ends the text at its first `separator`, and returns the rest. */
static char *split(char *text, char separator)
{
	while (*text && *text != separator)
		text++;
	if (*text)
		*text++ = '\0';
	return text;
}

static void read_lines(struct expectation *all, char *rest)
{
	const struct check *check = check_table;

	while (*rest) {
		char *kind = rest, *name, *defect;
		struct expectation *one;

		rest = split(kind, '\n');
		name = split(kind, ' ');
		defect = split(name, ' ');
		while (check->name && strcmp(check->name, name) != 0)
			check++;
		if (!check->name)
			report_fatal(
				REPORT_INPUT,
				"the rules name %s, which is no check, or is out of order",
				name);
		one = &all[check - check_table];
		one->certain = !strcmp(kind, RULES_KNOWN);
		if (one->certain || !strcmp(kind, RULES_FLAKY))
			one->defect = defect;
		else if (!strcmp(kind, RULES_PASSED))
			one->required = "a pass, as in the baseline";
		else
			report_fatal(REPORT_INPUT,
				     "the rules have an unknown kind, %s",
				     kind);
	}
}

struct expectation *rules_read(const char *initrd, size_t size)
{
	struct expectation *all;
	size_t count = 0;
	char *text;

	while (check_table[count].name)
		count++;
	all = pool_take_zeroed(count * sizeof(*all));
	if (!starts_with(initrd, size, RULES_MAGIC))
		return all;
	if (!starts_with(initrd, size, RULES_HEADER))
		report_fatal(REPORT_INPUT, "the rules are of another version");
	text = memcpy(pool_take(size + 1), initrd, size);
	text[size] = '\0';
	read_lines(all, text + strlen(RULES_HEADER));
	return all;
}
