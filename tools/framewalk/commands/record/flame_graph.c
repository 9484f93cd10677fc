/*
 * Each release of flamegraph.pl mistreats some characters in names: it splits
 * at ';', turns <> into (), takes a number after a space for a count, or lets
 * a backslash end a string in its script. So it never sees them. Each is handed
 * over as one control character, which keeps the name's width, and is put back
 * in the finished picture with the escape that its place there needs.
 */
#include "commands/record/call_graph.h"

#include <ctype.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/phrase.h"
#include "base/process.h"

#define SCRIPT "flamegraph.pl"
#define PACKAGED_DIRECTORY "/usr/share/perl5/Devel/NYTProf"

/* special[i] is handed over as FIRST_SUBSTITUTE + i. */
static const char special[] = " ;<>&\"'\\";
#define FIRST_SUBSTITUTE 0x0e

static void spell_folded(struct buffer *line, const char *name)
{
	for (; *name; name++) {
		char letter = *name;

		if (letter == ';')
			letter = ':';
		else if (iscntrl((unsigned char)letter))
			letter = '?';
		else if (letter == ' ' &&
			 !name[1 + strspn(name + 1, "0123456789.")])
			letter =
				'_'; /* what follows would be read as a count */
		buffer_add(line, &letter, 1);
	}
}

void flame_graph_write_folded(struct call_node *root, FILE *stream)
{
	call_graph_write_folded(root, spell_folded, stream);
}

static void spell_for_script(struct buffer *line, const char *name)
{
	for (name = phrase_utf8(name); *name; name++) {
		const char *found = strchr(special, *name);
		char letter = iscntrl((unsigned char)*name) ? '?' : *name;

		if (found)
			letter = (char)(FIRST_SUBSTITUTE + (found - special));
		buffer_add(line, &letter, 1);
	}
}

const char *flame_graph_find_script(void)
{
	const char *path = getenv("PATH");
	char *rest = text_format("%s:" PACKAGED_DIRECTORY, path ?: "");

	while (rest) {
		const char *directory = strsep(&rest, ":");
		char *script = text_format("%s/" SCRIPT, directory);

		if (*directory && !access(script, X_OK))
			return script;
		free(script);
	}
	fail_input("--svg needs " SCRIPT ": %s", process_missing(SCRIPT));
}

static const char *write_input(struct call_node *root)
{
	const char *path = cleanup_scratch_path("folded");
	struct output input = output_open(path, NULL, 0666);

	call_graph_write_folded(root, spell_for_script, input.stream);
	/* The script refuses to draw nothing. */
	if (!root->children.count)
		fputs("(no samples) 1\n", input.stream);
	output_commit(&input);
	return path;
}

static struct buffer draw(struct call_node *root, const char *title)
{
	struct buffer picture = { 0 }, heading = { 0 };
	struct words command = { 0 };

	spell_for_script(&heading, title);
	WORDS_ADD(&command, flame_graph_find_script(), "--hash", "--title",
		  heading.bytes, write_input(root));
	/* It draws in the order of a hash table, which Perl would shuffle. */
	setenv("PERL_HASH_SEED", "0", 1);
	if (!process_run(&command, &picture, false) ||
	    !strstr(picture.bytes, "</svg>"))
		fail_run("%s failed", command.word[0]);
	return picture;
}

/* The script may shorten a name in the middle of a UTF-8 sequence. */
static bool is_cut_short(const char *at, size_t *length)
{
	unsigned char first = (unsigned char)*at;
	size_t wanted = first >= 0xf0 ? 4 :
			first >= 0xe0 ? 3 :
			first >= 0xc0 ? 2 :
					1;

	for (*length = 1; *length < wanted && (at[*length] & 0xc0) == 0x80;)
		++*length;
	return *length < wanted;
}

void flame_graph_write_svg(struct call_node *root, const char *title,
			   FILE *stream)
{
	struct buffer picture = draw(root, title);
	bool in_tag = false;
	size_t length;

	for (const char *at = picture.bytes; *at; at += length) {
		size_t index = (size_t)(*at - FIRST_SUBSTITUTE);

		if (is_cut_short(at, &length))
			continue;
		if (*at == '<' || *at == '>')
			in_tag = *at == '<';
		if (index >= strlen(special))
			fwrite(at, 1, length, stream);
		else if (in_tag) /* in a JavaScript string, in an attribute */
			fprintf(stream, "\\x%02x", special[index]);
		else if (strchr("<>&", special[index]))
			fprintf(stream, "&#%d;", special[index]);
		else
			fputc(special[index], stream);
	}
	free(picture.bytes);
}
