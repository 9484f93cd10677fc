/*
 * This is no C parser. It finds where declarations end by their brackets, and
 * what they declare by the token that follows a name. If a kept declaration
 * mentions a name other than a member's, that name's declarations are kept too.
 */
#include "walker/slice.h"

#include <ctype.h>

#include "base/text.h"

/* What follows these in brackets declares nothing. */
#define DECORATIONS                                                     \
	" __attribute__ __attribute asm __asm __asm__ typeof __typeof " \
	"__typeof__ _Alignas _Static_assert "

/* These can stand where a name could: before an attribute, say. */
#define KEYWORDS                                                             \
	" void char short int long unsigned signed _Bool bool const static " \
	"extern inline __inline __inline__ volatile typedef __extension__ "

struct token {
	char *at;
	size_t size;
	bool yields;
	bool is_tag; /* it follows struct, union or enum */
	bool declares;
	size_t declaration;
};

struct declaration {
	size_t first, end; /* its tokens */
	enum {
		UNREACHED,
		KEPT,
		OVERRULED
	} state;
};

struct unit {
	struct token *token;
	size_t token_count;
	struct declaration *declaration;
	size_t count;
	struct token **declared; /* the tokens that declare a name, in order */
	size_t declared_count;
};

static bool is_word_character(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

static bool is_name(const struct token *token)
{
	return is_word_character(*token->at) &&
	       !isdigit((unsigned char)*token->at);
}

/* In `words`, each word has a space on both sides. */
static bool is_one_of(const struct token *token, const char *words)
{
	for (const char *at = words; at[1]; at = strchr(at + 1, ' '))
		if (!strncmp(at + 1, token->at, token->size) &&
		    at[1 + token->size] == ' ')
			return true;
	return false;
}

static size_t token_size(const char *at)
{
	size_t size = 1;

	if (*at == '"' || *at == '\'') {
		for (; at[size] && at[size] != '\n' && at[size] != *at; size++)
			size += at[size] == '\\' && at[size + 1];
		return size + (at[size] == *at);
	}
	if (at[0] == '-' && at[1] == '>')
		return 2;
	while (is_word_character(*at) && is_word_character(at[size]))
		size++;
	return size;
}

/* Whether a line marker, # 12 "file", names a file under `directory`. */
static bool marks(const char *line, const char *directory)
{
	const char *at = line + strcspn(line, "\"\n");

	for (at += *at == '"'; *directory; at++, directory++) {
		at += *at == '\\';
		if (*at != *directory)
			return false;
	}
	return true;
}

/* The list ends with an empty token, so that each real one has a next. */
static void read_tokens(struct unit *unit, char *at, const char *yielding)
{
	bool yields = false;

	unit->token = resize(NULL, strlen(at) + 1, sizeof(*unit->token));
	while (*(at += strspn(at, " \t\r\n\f\v"))) {
		if (*at == '#') {
			if (at[1] == ' ')
				yields = marks(at, yielding);
			at += strcspn(at, "\n");
			continue;
		}
		unit->token[unit->token_count] = (struct token){
			.at = at, .size = token_size(at), .yields = yields
		};
		at += unit->token[unit->token_count++].size;
	}
	unit->token[unit->token_count] = (struct token){ .at = at, .size = 1 };
}

/* "file:line", from the last line marker before `at`. */
static const char *place_of(const char *text, const char *at)
{
	const char *file = "";
	unsigned long line = 0;

	for (const char *end; (end = strchr(text, '\n')) && end < at;
	     text = end + 1) {
		line++;
		if (text_starts(text, "# ")) {
			line = strtoul(text + 2, NULL, 10);
			file = strchr(text, '"') + 1;
		}
	}
	return text_format("%s:%lu", text_before(file, "\""), line);
}

/* One unpaired bracket would hide all that follows it, and the compiler's error too. */
static void check_brackets(const struct unit *unit, const char *text)
{
	static const char pairs[] = "()[]{}";
	const char **open = resize(NULL, unit->token_count + 1, sizeof(*open));
	size_t depth = 0;

	for (size_t i = 0; i < unit->token_count; i++) {
		const char *at = unit->token[i].at, *kind = strchr(pairs, *at);

		if (!kind)
			continue;
		if ((kind - pairs) % 2 == 0)
			open[depth++] = at;
		else if (depth && *open[depth - 1] == kind[-1])
			depth--;
		else if (depth && *open[depth - 1] != '{')
			break;
		else
			fail_input("%s: nothing opens this '%c'",
				   place_of(text, at), *at);
	}
	if (depth)
		fail_input("%s: nothing closes this '%c'",
			   place_of(text, open[depth - 1]), *open[depth - 1]);
	free(open);
}

/* The index of the bracket that closes the one at `open`. */
static size_t closing(const struct unit *unit, size_t open)
{
	size_t depth = 0;

	for (size_t i = open; i < unit->token_count; i++) {
		if (strchr("([{", *unit->token[i].at))
			depth++;
		else if (strchr(")]}", *unit->token[i].at) && !--depth)
			return i;
	}
	return unit->token_count - 1;
}

/* The constants of any enum between two braces, however deep. */
static void mark_members(struct unit *unit, size_t open, size_t close,
			 bool is_enum)
{
	for (size_t i = open + 1; i < close; i++) {
		struct token *token = &unit->token[i];

		if (is_enum) {
			token->declares = is_name(token) &&
					  strchr("{,", *token[-1].at);
			if (*token->at == '(')
				i = closing(unit, i);
		} else if (*token->at == '{') {
			size_t end = closing(unit, i);

			token[-1].declares = token[-1].is_tag;
			mark_members(unit, i, end,
				     is_one_of(&token[-1], " enum ") ||
					     is_one_of(&token[-2], " enum "));
			i = end;
		}
	}
}

/* Is this the first bracket of `type (*name)()` or `type (name)()`? */
static bool encloses_name(const struct token *open)
{
	return *open[1].at == '*' ||
	       (is_name(&open[1]) && *open[2].at == ')' && *open[3].at == '(');
}

static bool is_declared(const struct token *name)
{
	if (name->is_tag)
		return *name[1].at == '{';
	if (*name[1].at == '(')
		return !encloses_name(&name[1]);
	return is_one_of(&name[1], " [ = , ; ) ") ||
	       is_one_of(&name[1], DECORATIONS);
}

/* Marks the names that it declares, and returns the index after its end. */
static size_t read_declaration(struct unit *unit, size_t i)
{
	bool is_enum = false, in_value = false, has_parameters = false;

	for (; i < unit->token_count; i++) {
		struct token *token = &unit->token[i];
		char next = *token[1].at;

		if (*token->at == ';')
			return i + 1;
		if (*token->at == '=' || *token->at == ',') {
			in_value = *token->at == '=';
		} else if (is_one_of(token, DECORATIONS) && next == '(') {
			i = closing(unit, i + 1);
		} else if (is_one_of(token, " struct union enum ")) {
			is_enum = *token->at == 'e';
			has_parameters = false;
		} else if (is_name(token) && !in_value) {
			token->declares = is_declared(token);
		} else if (*token->at == '{') {
			size_t close = closing(unit, i);

			if (has_parameters && !in_value)
				return close + 1;
			if (!in_value)
				mark_members(unit, i, close, is_enum);
			i = close;
		} else if (*token->at == '[' ||
			   (*token->at == '(' && !encloses_name(token))) {
			has_parameters |= *token->at == '(';
			i = closing(unit, i);
		}
	}
	return i;
}

static bool same_name(const struct token *a, const struct token *b)
{
	return a->size == b->size && a->is_tag == b->is_tag &&
	       !memcmp(a->at, b->at, a->size);
}

static void overrule(struct unit *unit, const struct token *earlier,
		     const struct token *later)
{
	struct declaration *dropped = &unit->declaration[earlier->declaration];

	if (!is_one_of(&unit->token[dropped->first], " __extension__ "))
		dropped = &unit->declaration[later->declaration];
	dropped->state = OVERRULED;
}

static void note_name(struct unit *unit, struct token *token)
{
	for (size_t i = 0; token->yields && i < unit->declared_count; i++)
		if (!unit->declared[i]->yields &&
		    same_name(unit->declared[i], token))
			overrule(unit, unit->declared[i], token);
	unit->declared[unit->declared_count++] = token;
}

static void mark_tags(struct unit *unit)
{
	for (size_t i = 0; i < unit->token_count; i++) {
		size_t tag = i + 1;

		if (!is_one_of(&unit->token[i], " struct union enum "))
			continue;
		while (is_one_of(&unit->token[tag], DECORATIONS))
			tag = closing(unit, tag + 1) + 1;
		unit->token[tag].is_tag = is_name(&unit->token[tag]);
	}
}

static void read_declarations(struct unit *unit)
{
	size_t most = unit->token_count + 1;

	unit->declaration = resize(NULL, most, sizeof(*unit->declaration));
	unit->declared = resize(NULL, most, sizeof(struct token *));
	mark_tags(unit);
	for (size_t i = 0; i < unit->token_count; unit->count++) {
		size_t end = read_declaration(unit, i);

		unit->declaration[unit->count] =
			(struct declaration){ i, end, UNREACHED };
		for (; i < end; i++) {
			struct token *token = &unit->token[i];

			token->declaration = unit->count;
			if (token->declares && !is_one_of(token, KEYWORDS))
				note_name(unit, token);
		}
	}
}

static void keep(struct unit *unit, struct declaration *declaration)
{
	if (declaration->state != UNREACHED)
		return;
	declaration->state = KEPT;
	for (size_t i = declaration->first; i < declaration->end; i++) {
		const struct token *token = &unit->token[i];

		if (!is_name(token) || (i && is_one_of(token - 1, " . -> ")))
			continue;
		for (size_t n = 0; n < unit->declared_count; n++)
			if (same_name(unit->declared[n], token))
				keep(unit,
				     &unit->declaration[unit->declared[n]
								->declaration]);
	}
}

/* `struct tag;` stays, or the tag might first be met in a parameter list. */
static bool only_names_tag(const struct unit *unit,
			   const struct declaration *declaration)
{
	return declaration->end - declaration->first == 3 &&
	       unit->token[declaration->first + 1].is_tag;
}

void slice(char *text, const char *roots, const char *yielding)
{
	struct unit unit = { 0 };

	read_tokens(&unit, text, yielding);
	check_brackets(&unit, text);
	read_declarations(&unit);
	for (size_t i = 0; i < unit.declared_count; i++)
		if (text_starts(unit.declared[i]->at, roots))
			keep(&unit,
			     &unit.declaration[unit.declared[i]->declaration]);
	for (size_t i = 0; i < unit.token_count; i++) {
		const struct token *token = &unit.token[i];
		const struct declaration *owner =
			&unit.declaration[token->declaration];

		if (owner->state != KEPT && !only_names_tag(&unit, owner))
			memset(token->at, ' ', token->size);
	}
	free(unit.token);
	free(unit.declaration);
	free(unit.declared);
}
