/* Following a path through a task's tree, name by name. */
#include "lib/base/bytes.h"
#include "lib/linux/tree.h"
#include "lib/task/task.h"

#define MAX_LINKS 40 /* as in Linux */

/* What is left of the path lies at the end, so that a link's text can go before. */
struct rest {
	char text[2 * TREE_MAX_PATH];
	size_t at;
};

static bool prepend(struct rest *rest, const char *text)
{
	size_t length = strlen(text);

	if (length > rest->at)
		return false;
	rest->at -= length;
	memcpy(rest->text + rest->at, text, length);
	return true;
}

static size_t skip_slashes(const struct rest *rest, size_t at)
{
	while (rest->text[at] == '/')
		at++;
	return at;
}

static bool take_name(struct rest *rest, char name[TREE_MAX_NAME + 1])
{
	size_t length = 0;

	rest->at = skip_slashes(rest, rest->at);
	while (rest->text[rest->at] && rest->text[rest->at] != '/') {
		if (length == TREE_MAX_NAME)
			return false;
		name[length++] = rest->text[rest->at++];
	}
	name[length] = '\0';
	return true;
}

static struct node *entry_of(struct node *folder, const char *name)
{
	struct node *entry = folder->entries;

	if (!*name || !strcmp(name, "."))
		return folder;
	if (!strcmp(name, ".."))
		return folder->parent;
	while (entry && strcmp(entry->name, name) != 0)
		entry = entry->next;
	return entry;
}

/* Sets place->node, from its folder and its name. */
static int look_up(struct task *task, struct tree_place *place)
{
	int error = 0;

	if (!node_is(place->folder, S_IFDIR))
		return -ENOTDIR;
	if (!entry_of(place->folder, place->name))
		error = tree_fetch(task, place->folder);
	place->node = entry_of(place->folder, place->name);
	return error;
}

int tree_walk(struct task *task, struct node *folder, const char *path,
	      bool follows, struct tree_place *place)
{
	static struct rest rest;
	unsigned int links = 0;

	rest.at = sizeof(rest.text) - 1;
	for (;;) {
		bool is_last;
		int error;

		if (path && !*path)
			return -ENOENT;
		if (path && *path == '/')
			folder = task->tree.root;
		if ((path && !prepend(&rest, path)) ||
		    !take_name(&rest, place->name))
			return -ENAMETOOLONG;
		path = NULL;
		is_last = !rest.text[skip_slashes(&rest, rest.at)];
		place->wants_folder = rest.text[rest.at] == '/';
		place->folder = folder;
		error = look_up(task, place);
		if (error || !place->node)
			return error ?: is_last ? 0 : -ENOENT;

		if (node_is(place->node, S_IFLNK) &&
		    (follows || place->wants_folder)) {
			if (++links > MAX_LINKS)
				return -ELOOP;
			path = (const char *)place->node->bytes;
		} else if (place->wants_folder &&
			   !node_is(place->node, S_IFDIR)) {
			return -ENOTDIR;
		} else if (is_last) {
			return 0;
		} else {
			folder = place->node;
		}
	}
}
