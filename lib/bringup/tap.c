/*
 * Nothing is printed while a check runs: a console takes interrupts and time of
 * its own. There is no "TAP version" line, since that must be a stream's first,
 * and a boot loader has printed before us.
 */
#include "lib/bringup/tap.h"

#include "lib/base/bytes.h"

#define TEXT_SIZE 160

enum verdict {
	PASSED,
	FAILED,
	SKIPPED,
	KNOWN,
	VERDICTS
};

static struct {
	const char *cpu;
	const struct check *check;
	enum verdict verdict;
	char expected[TEXT_SIZE];
	char seen[TEXT_SIZE]; /* or the reason for a skip */
	char note[2 * TEXT_SIZE];
} current;

static uint64_t number;
static uint64_t totals[VERDICTS];
static bool is_terse;

static void set_verdict(enum verdict verdict, const char *expected,
			const char *seen, va_list values)
{
	if (current.verdict != PASSED)
		return;
	current.verdict = verdict;
	memcpy(current.expected, expected,
	       smaller(strlen(expected) + 1, TEXT_SIZE - 1));
	format_text(current.seen, TEXT_SIZE, seen, values);
}

bool check_fail(const char *expected, const char *seen, ...)
{
	va_list values;

	va_start(values, seen);
	set_verdict(FAILED, expected, seen, values);
	va_end(values);
	return false;
}

bool check_skip(const char *reason, ...)
{
	va_list values;

	va_start(values, reason);
	set_verdict(SKIPPED, "", reason, values);
	va_end(values);
	return false;
}

bool check_equal(const char *what, uint64_t expected, uint64_t seen)
{
	char text[TEXT_SIZE];

	if (expected == seen)
		return true;
	tap_format(text, sizeof(text), "%s 0x%lx", what, expected);
	return check_fail(text, "0x%lx", seen);
}

void check_note(const char *format, ...)
{
	size_t used = strlen(current.note);
	va_list values;

	va_start(values, format);
	format_text(current.note + used, sizeof(current.note) - used, format,
		    values);
	va_end(values);
}

void tap_format(char *to, size_t room, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	format_text(to, room, format, values);
	va_end(values);
}

void tap_plan(uint64_t count, bool terse)
{
	is_terse = terse;
	report_print("1..%lu%s\n", count,
		     count ? "" : " # SKIP no check matches");
}

void tap_begin(const char *cpu, const struct check *check)
{
	current.cpu = cpu;
	current.check = check;
	current.verdict = PASSED;
	current.note[0] = '\0';
	report_print("# %s%s\n", cpu, check->name);
}

static void print_verdict(const char *directive, const char *reason)
{
	bool ok = current.verdict == PASSED || current.verdict == SKIPPED;

	report_print("%sok %lu - %s%s%s%s\n", ok ? "" : "not ", ++number,
		     current.cpu, current.check->name, directive, reason);
	if (ok || (is_terse && current.verdict == KNOWN))
		return;
	report_print("#   expected: %s\n", current.expected);
	report_print("#   seen: %s\n", current.seen);
	report_print("#   spec: %s\n", current.check->specification);
}

static void fail_skip(const char *expected)
{
	char reason[TEXT_SIZE];

	memcpy(reason, current.seen, TEXT_SIZE);
	current.verdict = PASSED;
	check_fail(expected, "a skip: %s", reason);
}

void tap_end(const struct expectation *expectation, bool strict)
{
	const char *erratum = expectation->defect;

	if (current.verdict == SKIPPED && expectation->required)
		fail_skip(expectation->required);
	else if (erratum && !strict && current.verdict == FAILED)
		current.verdict = KNOWN;
	else if (erratum && !strict &&
		 expectation->certain) /* a skip stays one */
		check_fail("a failure, since the errata table lists one",
			   "a pass: the table is out of date");

	if (current.verdict == SKIPPED)
		print_verdict(" # SKIP ", current.seen);
	else if (current.verdict == KNOWN)
		print_verdict(" # TODO ", erratum);
	else
		print_verdict("", "");
	if (erratum && current.verdict == FAILED)
		report_print("#   erratum: %s\n", erratum);
	if (current.note[0])
		report_print("#   note: %s\n", current.note);
	totals[current.verdict]++;
}

bool tap_summarize(void)
{
	report_print(
		"# done: %lu passed, %lu failed, %lu skipped, %lu known defects\n",
		totals[PASSED], totals[FAILED], totals[SKIPPED], totals[KNOWN]);
	return !totals[FAILED];
}
