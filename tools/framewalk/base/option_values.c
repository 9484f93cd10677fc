/* The kinds of value that an option can have. */
#include <ctype.h>
#include <errno.h>

#include "base/file.h"
#include "base/options.h"
#include "base/suggest.h"
#include "fwalk.h"

#define MAX_SECONDS 1e9

static _Noreturn void reject(const struct option_spec *spec, const char *value,
			     const char *wanted)
{
	fail_input("%s takes %s, not '%s'", spec->name, wanted, value);
}

/* Reads a decimal number, and moves past it. strtoull() alone accepts "-1". */
static bool scan_number(const char **at, uint64_t *number)
{
	char *end;

	if (!isdigit((unsigned char)**at))
		return false;
	errno = 0;
	*number = strtoull(*at, &end, 10);
	*at = end;
	return !errno;
}

void option_flag(const struct option_spec *spec, const char *value,
		 void *member)
{
	(void)spec;
	(void)value;
	*(bool *)member = true;
}

void option_text(const struct option_spec *spec, const char *value,
		 void *member)
{
	if (!*value)
		reject(spec, value, "a name");
	*(const char **)member = value;
}

void option_texts(const struct option_spec *spec, const char *value,
		  void *member)
{
	option_text(spec, value, &value);
	words_add(member, value);
}

void option_input(const struct option_spec *spec, const char *value,
		  void *member)
{
	option_text(spec, value, member);
	file_protect(value);
}

void option_inputs(const struct option_spec *spec, const char *value,
		   void *member)
{
	option_input(spec, value, &value);
	words_add(member, value);
}

void option_choice(const struct option_spec *spec, const char *value,
		   void *member)
{
	struct words choices = { 0 };

	words_split(&choices, spec->choices);
	if (!words_contain(&choices, value))
		fail_input("%s takes one of %s, not '%s'%s", spec->name,
			   words_join(&choices, ", "), value,
			   suggest(value, &choices));
	*(const char **)member = value;
}

/* The option may be repeated, or its values separated by commas. */
void option_list(const struct option_spec *spec, const char *value,
		 void *member)
{
	char *rest = text_format("%s", value);
	const char *word;

	while (rest) {
		(spec->choices ? option_choice :
				 option_text)(spec, strsep(&rest, ","), &word);
		words_add_once(member, word);
	}
}

void option_number(const struct option_spec *spec, const char *value,
		   void *member)
{
	const char *at = value;
	uint64_t number;

	if (!scan_number(&at, &number) || *at || number < spec->least ||
	    number > spec->most)
		reject(spec, value,
		       text_format("a whole number from %" PRIu64
				   " to %" PRIu64,
				   spec->least, spec->most));
	*(const char **)member = text_format("%" PRIu64, number);
}

void option_seconds(const struct option_spec *spec, const char *value,
		    void *member)
{
	char *end;
	double seconds = strtod(value, &end);

	if (*end || !(seconds > 0 && seconds <= MAX_SECONDS))
		reject(spec, value, "a positive number of seconds");
	*(double *)member = seconds;
}

void option_words(const struct option_spec *spec, const char *value,
		  void *member)
{
	if (!words_split(member, value))
		fail_input("%s has an unclosed quote: %s", spec->name, value);
}

/* Returns the skid in its plainest form, or NULL if it is not one. */
static char *scan_skid(const char **at)
{
	uint64_t low, high;

	*at += strspn(*at, " ");
	if (!scan_number(at, &low))
		return NULL;
	high = low;
	if (**at == '-') {
		++*at;
		if (!scan_number(at, &high))
			return NULL;
	}
	if (low > high || high > FWALK_MAX_SKID)
		return NULL;
	return low == high ? text_format("%" PRIu64, low) :
			     text_format("%" PRIu64 "-%" PRIu64, low, high);
}

void option_skids(const struct option_spec *spec, const char *value,
		  void *member)
{
	const char *wanted = text_format(
		"N or A-B, from 0 to %d and with A <= B", FWALK_MAX_SKID);
	struct words skids = { 0 };
	const char *at = value;

	if (spec->most > 1)
		wanted = text_format("up to %" PRIu64
				     " skids between commas, each %s",
				     spec->most, wanted);
	do {
		const char *skid = scan_skid(&at);

		if (!skid || (*at && *at != ',') || skids.count == spec->most)
			reject(spec, value, wanted);
		words_add_once(&skids, skid);
	} while (*at++);
	*(const char **)member = words_join(&skids, ",");
}
