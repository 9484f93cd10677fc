#include "commands/check/archive.h"

#include <ar.h>
#include <ctype.h>

#include "base/file.h"
#include "base/phrase.h"
#include "program/program.h"

bool archive_is_thin(const struct buffer *file)
{
	return text_starts(file->bytes, "!<thin>\n");
}

bool archive_has_magic(const struct buffer *file)
{
	return text_starts(file->bytes, ARMAG) || archive_is_thin(file);
}

/* "NAME/", or "/N" for the line "NAME/" at offset N of the long names. */
static const char *name_of(const struct archive *archive,
			   const struct ar_hdr *header)
{
	const char *names = archive->long_names ?: "";
	char *name = text_until(header->ar_name, header->ar_date);
	size_t offset, length;

	if (*name != '/' ||
	    (offset = strtoul(name + 1, NULL, 10)) >= strlen(names))
		return text_before(name, "/");
	length = strcspn(names + offset, "\n");
	return text_until(names + offset,
			  names + offset + length - (length > 0));
}

static void read_named(const struct archive *archive, const char *name,
		       struct archive_member *member)
{
	struct buffer file;

	if (*name != '/')
		name = phrase("%s%s", path_folder(archive->path), name);
	file = file_read_up_to(name, PROGRAM_MODULE_LIMIT);
	*member = (struct archive_member){ name, file.bytes, file.size };
}

static char *take(struct archive *archive, size_t size)
{
	char *bytes = archive->file->bytes + archive->at;

	if (size > archive->file->size - archive->at)
		fail_input("%s is truncated: it ends inside a member",
			   archive->path);
	archive->at += size + size % 2;
	return bytes;
}

bool archive_next(struct archive *archive, struct archive_member *member)
{
	for (archive->at = archive->at ?: SARMAG;
	     archive->at < archive->file->size;) {
		const struct ar_hdr *header =
			(void *)take(archive, sizeof(*header));
		bool is_table = header->ar_name[0] == '/' &&
				!isdigit((unsigned char)header->ar_name[1]);

		if (!text_starts(header->ar_fmag, ARFMAG))
			fail_input("%s is damaged: a member has no header",
				   archive->path);
		if (archive_is_thin(archive->file) && !is_table) {
			read_named(archive, name_of(archive, header), member);
			return true;
		}
		member->size = strtoul(header->ar_size, NULL, 10);
		member->bytes = take(archive, member->size);
		if (!is_table) {
			member->name = phrase(
				"%s(%s)", archive->path,
				phrase_printable(name_of(archive, header)));
			return true;
		}
		if (header->ar_name[1] == '/')
			archive->long_names = text_until(
				member->bytes, member->bytes + member->size);
	}
	return false;
}
