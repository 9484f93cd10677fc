#include "walker/linux_headers.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/file.h"

/* The shim replaces these headers, whose macros would override the shim's. */
static const char *const replaced[] = {
	"asm/atomic.h",	   "asm/barrier.h", "asm/bitops.h",
	"asm/bug.h",	   "asm/cmpxchg.h", "asm/compat.h",
	"asm/current.h",   "asm/mmu.h",	    "asm/page.h",
	"asm/percpu.h",	   "asm/pgtable.h", "asm/processor.h",
	"asm/rwonce.h",	   "asm/string.h",  "asm/thread_info.h",
	"asm/uaccess.h",   "asm/vdso.h",    "asm/linkage.h",
	"asm/byteorder.h", "asm/swab.h",    "asm/fpu.h",
};

/* In Linux these arrive through the <linux/...> headers. */
static const char *const implied[] = { "<asm/ptrace.h", "<asm/sigcontext.h" };

/* Of the tree's include/, only the headers with these in their names are used. */
static const char *const subjects[] = { "unwind", "sframe", "eh_frame" };

static void write_blank(const struct linux_headers *headers, const char *name,
			const char *text)
{
	char *path = text_format("%s/%s", headers->blanks, name);

	for (char *slash = path + strlen(headers->blanks); slash;
	     slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		if (mkdir(path, 0700) && errno != EEXIST)
			fail_run("%s: %m", path);
		*slash = '/';
	}
	file_write(path, text, strlen(text));
}

static bool is_for_unwinding(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(subjects); i++)
		if (strstr(name, subjects[i]))
			return true;
	return false;
}

static const char *find_generic(const struct linux_headers *headers,
				const char *name)
{
	return is_for_unwinding(name) && file_is_in(headers->generic, name) ?
		       text_format("%s/%s", headers->generic, name) :
		       NULL;
}

/* `include` is <name> or "name", without its last character. */
static const char *find_header(const struct linux_headers *headers,
			       const char *include, const char *includer)
{
	const char *name = include + 1;
	char *beside = path_folder(includer);

	if (*include == '"' && file_is_in(beside, name))
		return realpath(text_format("%s/%s", beside, name), NULL);
	for (size_t i = 0; i < COUNT_OF(replaced); i++)
		if (text_equal(name, replaced[i]))
			return NULL;
	words_each(directory, &headers->directories)
		if (file_is_in(directory, name))
			return text_format("%s/%s", directory, name);
	return find_generic(headers, name);
}

/*
 * Returns the real header that stands in for a missing one, if any does: Linux's
 * build lets <asm/x.h> default to <asm-generic/x.h>. A missing header of the generic
 * walker's is left for the compiler to name, unless the tree has no include/linux.
 */
static const char *stand_in(const struct linux_headers *headers,
			    const char *name)
{
	bool is_asm = text_starts(name, "asm/");
	const char *other = text_format("asm-generic/%s", path_name(name));
	const char *real = is_asm ? find_generic(headers, other) : NULL;

	if (is_asm || !is_for_unwinding(name) ||
	    !file_is_in(headers->generic, "linux"))
		write_blank(headers, name,
			    real ? text_format("#include <%s>\n", other) : "");
	return real;
}

static void provide(struct linux_headers *headers, const char *path)
{
	struct words includes = { 0 };

	if (words_contain(&headers->seen, path))
		return;
	words_add(&headers->seen, path);
	file_search(path, "^[ \t]*#[ \t]*include[ \t]*([<\"][^>\"]+)",
		    &includes);
	words_each(include, &includes) {
		const char *name = include + 1;
		const char *header = find_header(headers, include, path);

		/* A name with no folder may be the user's header, found by -I. */
		if (!header && *include == '<' && strchr(name, '/') &&
		    !strstr(name, ".."))
			header = stand_in(headers, name);
		if (header)
			provide(headers, header);
	}
}

void linux_headers_provide(struct linux_headers *headers,
			   const struct words *sources, struct words *flags)
{
	words_each(path, sources)
		provide(headers, path);
	WORDS_ADD(flags, "-I", headers->blanks);
	words_each(directory, &headers->directories)
		WORDS_ADD(flags, "-I", directory);
	WORDS_ADD(flags, "-idirafter", headers->generic);
	for (size_t i = 0; i < COUNT_OF(implied); i++) {
		const char *header =
			find_header(headers, implied[i], sources->word[0]);

		if (header) {
			provide(headers, header);
			WORDS_ADD(flags, "-include", header);
		}
	}
}
