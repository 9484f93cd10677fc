#include "boot/options.h"

#include "lib/base/bytes.h"

/* Far beyond any run, and safe to add to. */
#define MAX_STEPS (UINT64_C(1) << 62)

static const char bad_number[] = "needs a decimal number within its range";

/* Ends the string at its first `separator`. Returns the rest, or NULL. */
static char *split(char *text, char separator)
{
	for (; *text; text++) {
		if (*text == separator) {
			*text = '\0';
			return text + 1;
		}
	}
	return NULL;
}

static bool parse_number(const char *text, uint64_t *value, uint64_t least,
			 uint64_t most)
{
	*value = 0;
	do {
		if (*text < '0' || *text > '9' ||
		    __builtin_mul_overflow(*value, 10, value) ||
		    __builtin_add_overflow(*value, *text - '0', value))
			return false;
	} while (*++text);
	return *value >= least && *value <= most;
}

static const char *parse_walkers(struct options *options, char *list)
{
	for (options->walker_count = 0; list; list = split(list, ',')) {
		if (options->walker_count == OPTIONS_MAX_WALKERS)
			return "names more than 16 walkers";
		options->walkers[options->walker_count++] = list;
	}
	return NULL;
}

static const char *parse_skids(struct options *options, char *list)
{
	for (options->skid_count = 0; list;) {
		char *first = list;
		uint64_t least, most;
		char *second;

		list = split(first, ',');
		second = split(first, '-');
		if (!parse_number(first, &least, 0, FWALK_MAX_SKID) ||
		    !parse_number(second ? second : first, &most, least,
				  FWALK_MAX_SKID))
			return "needs N or A-B, with A <= B <= 128";
		if (options->skid_count == LOG_MAX_SKIDS)
			return "lists more than 32 skids";
		options->skids[options->skid_count++] =
			(struct skid_range){ (uint32_t)least, (uint32_t)most };
	}
	return NULL;
}

static const char *parse_one(struct options *options, const char *key,
			     char *value)
{
	const struct {
		const char *key;
		const char **value;
	} names[] = {
		{ "mode", &options->mode },
		{ "source", &options->source },
		{ "event", &options->event },
		{ "skid-policy", &options->skid_policy },
	};
	const struct {
		const char *key;
		uint64_t *value;
		uint64_t least, most;
	} numbers[] = {
		{ "max-steps", &options->max_steps, 1, UINT64_MAX },
		{ "max-stack", &options->max_stack, 1, LOG_MAX_STACK },
		{ "stepping", &options->stepping, 0, 1 },
		{ "log-steps", &options->log_steps, 0, 1 },
		{ "examples", &options->examples, 0, 65536 },
		{ "period", &options->period, 1, MAX_STEPS },
		{ "seed", &options->seed, 0, UINT64_MAX },
	};

	if (!value || !*value)
		return "needs the form key=value";
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (strcmp(key, names[i].key) == 0) {
			*names[i].value = value;
			return NULL;
		}
	}
	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		if (strcmp(key, numbers[i].key) == 0)
			return parse_number(value, numbers[i].value,
					    numbers[i].least, numbers[i].most) ?
				       NULL :
				       bad_number;
	if (strcmp(key, "walkers") == 0)
		return parse_walkers(options, value);
	if (strcmp(key, "skid") == 0)
		return parse_skids(options, value);
	return "is unknown";
}

const char *options_parse(struct options *options, const char *arguments)
{
	size_t length = strlen(arguments);

	*options = (struct options){ .mode = "run",
				     .skid_policy = "interrupt",
				     .max_steps = MAX_STEPS,
				     .max_stack = 127,
				     .examples = 256,
				     .seed = 1,
				     .culprit = "line" };
	if (length > OPTIONS_MAX_LENGTH)
		return "is longer than 895 characters";
	memcpy(options->text, arguments, length);

	for (char *word = options->text, *rest; word; word = rest) {
		const char *problem;

		rest = split(word, ' ');
		if (!*word)
			continue;
		options->culprit = word;
		problem = parse_one(options, word, split(word, '='));
		if (problem)
			return problem;
	}
	return NULL;
}
