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
	options->no_walkers = strcmp(list, "(none)") == 0;
	if (options->no_walkers)
		list = NULL;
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

/* Weak, since a program may have no BOOT_KEY at all. */
extern const struct options_key added_keys[] __asm__("__start_boot_keys")
	__attribute__((weak));
extern const struct options_key added_keys_end[] __asm__("__stop_boot_keys")
	__attribute__((weak));

static const struct options_key *
find_key(const char *name, const struct options_key *keys, size_t size)
{
	for (size_t i = 0; i < size / sizeof(*keys); i++)
		if (strcmp(keys[i].key, name) == 0)
			return &keys[i];
	return NULL;
}

static const char *parse_one(struct options *options, const char *name,
			     char *value)
{
	const struct options_key common[] = {
		{ "mode", .text = &options->mode },
		{ "source", .text = &options->source },
		{ "event", .text = &options->event },
		{ "skid-policy", .text = &options->skid_policy },
		{ "max-steps", .number = &options->max_steps, 1, UINT64_MAX },
		{ "max-stack", .number = &options->max_stack, 1,
		  LOG_MAX_STACK },
		{ "stepping", .number = &options->stepping, 0, 1 },
		{ "log-steps", .number = &options->log_steps, 0, 1 },
		{ "examples", .number = &options->examples, 0, 65536 },
		{ "period", .number = &options->period, 1, MAX_STEPS },
		{ "seed", .number = &options->seed, 0, UINT64_MAX },
	};
	const struct options_key *key = find_key(name, common, sizeof(common));

	if (!value || !*value)
		return "needs the form key=value";
	if (strcmp(name, "walkers") == 0)
		return parse_walkers(options, value);
	if (strcmp(name, "skid") == 0)
		return parse_skids(options, value);
	if (!key)
		key = find_key(name, added_keys,
			       (uintptr_t)added_keys_end -
				       (uintptr_t)added_keys);
	if (!key)
		return "is unknown";
	if (key->text)
		*key->text = value;
	else if (!parse_number(value, key->number, key->least, key->most))
		return bad_number;
	return NULL;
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
