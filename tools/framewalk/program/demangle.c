#include "program/demangle.h"

#include "base/text.h"

/* From libstdc++, whose header is for C++ only. */
char *abi_demangle(const char *name, char *buffer, size_t *size,
		   int *status) __asm__("__cxa_demangle");

/* Cuts "(int) const" off the end. */
static void cut_parameters(char *name)
{
	char *at = strrchr(name, ')');
	int depth = 0;

	if (!at || strpbrk(at, ":>}"))
		return;
	for (; at > name; at--) {
		depth += (*at == ')') - (*at == '(');
		if (!depth) {
			*at = '\0';
			return;
		}
	}
}

/* Only a template has a return type, which ends at the last outer space. */
static const char *skip_return_type(const char *name)
{
	const char *end = strstr(name, "operator") ?: strchr(name, '\0');
	const char *start = name;
	int depth = 0;

	if (!*name || name[strlen(name) - 1] != '>')
		return name;
	for (const char *at = name; at < end; at++) {
		depth += (strchr("<({[", *at) != NULL) -
			 (strchr(">)}]", *at) != NULL);
		if (!depth && *at == ' ' && !text_starts(at, " const::"))
			start = at + 1;
	}
	return start;
}

const char *demangle(const char *name)
{
	char *mangled, *whole;
	int status;

	if (!text_starts(name, "_Z"))
		return name;
	mangled = text_before(name, ".@");
	whole = abi_demangle(mangled, NULL, NULL, &status);
	if (whole) {
		cut_parameters(whole);
		name = text_format("%s%s", skip_return_type(whole),
				   name + strlen(mangled));
	}
	free(whole);
	free(mangled);
	return name;
}
