/* The nodes of a task's tree: making them, filling them, and changing them. */
#include "lib/linux/tree.h"

#include "lib/base/pool.h"
#include "lib/base/report.h"
#include "lib/linux/file.h"
#include "lib/task/call.h"
#include "lib/task/host.h"

#define FOLDER (S_IFDIR | 0755)
#define LEAST_CAPACITY 256

static char *keep(const char *text, size_t length)
{
	return memcpy(pool_take_zeroed(length + 1), text, length);
}

const char *tree_path(const struct node *node)
{
	static char path[TREE_MAX_PATH];
	size_t at = sizeof(path) - 1;

	for (; node->parent != node; node = node->parent) {
		size_t length = strlen(node->name);

		if (length >= at)
			return NULL;
		at -= length;
		memcpy(path + at, node->name, length);
		path[--at] = '/';
	}
	return path[at] ? path + at : "/";
}

const char *tree_keep_path(const struct node *node)
{
	const char *path = tree_path(node) ?: node->name;

	return keep(path, strlen(path));
}

/* Returns the link to the entry of that name, or the one that ends the list. */
static struct node **link_to(struct node **link, const char *name)
{
	while (*link && strcmp((*link)->name, name) != 0)
		link = &(*link)->next;
	return link;
}

static void attach(struct tree *tree, struct node *node, struct node *folder,
		   struct node **end)
{
	node->parent = folder;
	node->place = ++tree->serial;
	node->next = NULL;
	*end = node;
}

static struct node *new_node(struct tree *tree, const char *name, uint32_t mode)
{
	struct node *node = pool_take(sizeof(*node));

	*node = (struct node){ .name = name,
			       .mode = mode,
			       .inode = ++tree->serial,
			       .parent = node };
	return node;
}

/* Makes a node, and the folders on the way to it. The host may add to those. */
static struct node *plant(struct tree *tree, const char *path, uint32_t mode)
{
	struct node *node = tree->root;

	for (size_t length; *path; path += length + (path[length] == '/')) {
		struct node **link;
		const char *name;

		for (length = 0; path[length] && path[length] != '/';)
			length++;
		if (!length)
			continue;
		name = keep(path, smaller(length, TREE_MAX_NAME));
		link = link_to(&node->entries, name);
		if (!*link) {
			attach(tree,
			       new_node(tree, name,
					path[length] ? FOLDER : mode),
			       node, link);
			(*link)->is_pending = node_is(*link, S_IFDIR);
			(*link)->is_hosts = true;
		}
		node = *link;
	}
	return node;
}

static void set_link(struct node *node, const char *target)
{
	node->bytes = (const uint8_t *)target;
	node->size = strlen(target);
}

void tree_init(struct task *task, const struct bundle *bundle)
{
	struct tree *tree = &task->tree;
	const char *program = bundle->paths.size ? bundle->paths.bytes :
						   "/task";
	size_t skip = strlen(program) + 1;

	tree->umask = 022;
	tree->root = new_node(tree, "", FOLDER);
	tree->root->is_hosts = tree->root->is_pending = true;
	for (const struct file_device *one = file_devices; one->path; one++)
		plant(tree, one->path, S_IFCHR | 0666)->device = one->ops;
	tree->maps = plant(tree, "/proc/self/maps", S_IFREG | 0444);
	set_link(plant(tree, "/proc/self/exe", S_IFLNK | 0777), program);
	plant(tree, "/tmp", FOLDER);
	tree->current = plant(
		tree, skip < bundle->paths.size ? program + skip : "/", FOLDER);
	tree->program = plant(tree, program, S_IFREG | 0755);
	/* Its name is that of one of the above, so it gets no path. */
	if (!node_is(tree->program, S_IFREG))
		tree->program = new_node(tree, "", S_IFREG | 0755);
	tree->program->bytes = bundle->elf.bytes;
	tree->program->size = bundle->elf.size;
}

static void add_entries(struct tree *tree, struct node *folder,
			struct bundle_part list)
{
	static const uint32_t modes[] = {
		[BUNDLE_FILE] = S_IFREG | 0644,
		[BUNDLE_PROGRAM] = S_IFREG | 0755,
		[BUNDLE_FOLDER] = FOLDER,
		[BUNDLE_LINK] = S_IFLNK | 0777,
	};
	struct node *added = NULL, **end = &added;
	struct bundle_entry entry;

	while (bundle_take_entry(&list, &entry)) {
		struct node *node;

		if (*link_to(&folder->entries, entry.name))
			continue;
		node = new_node(tree, entry.name, modes[entry.kind]);
		node->is_hosts = true;
		node->is_pending = entry.kind != BUNDLE_LINK;
		node->size = entry.size;
		if (entry.kind == BUNDLE_LINK)
			set_link(node, entry.target);
		attach(tree, node, folder, end);
		end = &node->next;
	}
	*link_to(&folder->entries, "") = added;
}

static struct {
	struct node *node;
	int result;
} fetching;

static void fetch(struct task *task)
{
	struct node *node = fetching.node;
	bool is_folder = node_is(node, S_IFDIR);
	const char *path = tree_path(node);
	struct bundle_answer answer;

	fetching.result = -ENAMETOOLONG;
	if (!path)
		return;
	answer = host_ask(is_folder ? BUNDLE_ASK_LIST : BUNDLE_ASK_READ, path);
	fetching.result = 0;
	if (answer.status == BUNDLE_UNREADABLE) {
		fetching.result = -EACCES;
	} else if (answer.status == BUNDLE_TOO_LARGE) {
		report_notice("%s does not fit in memory", path);
		fetching.result = -ENOMEM;
	} else if (is_folder) {
		add_entries(&task->tree, node, answer.bytes);
	} else if (answer.status == BUNDLE_UNASKED) {
		report_notice("the image does not carry %s", path);
		fetching.result = -EIO;
	} else {
		node->bytes = answer.bytes.bytes;
		node->size = answer.bytes.size;
	}
	node->is_pending = fetching.result != 0;
}

int tree_fetch(struct task *task, struct node *node)
{
	if (!node->is_pending)
		return 0;
	fetching.node = node;
	call_unobserved(task, fetch);
	return fetching.result;
}

static bool may_take(struct task *task, uint64_t size)
{
	if (size > TREE_MAX_WRITTEN - task->tree.written ||
	    size > pool_left() / 2) {
		task_note_limit(task, TASK_LIMIT_WRITTEN);
		return false;
	}
	task->tree.written += size;
	return true;
}

int tree_move(struct task *task, struct node *node,
	      const struct tree_place *place)
{
	size_t length = strlen(place->name);

	if (place->folder->is_removed)
		return -ENOENT;
	if (!may_take(task, sizeof(*node) + length))
		return -ENOSPC;
	if (node->parent != node)
		tree_remove(node);
	node->name = keep(place->name, length);
	node->is_hosts = node->is_removed = false;
	attach(&task->tree, node, place->folder,
	       link_to(&place->folder->entries, ""));
	return 0;
}

int tree_create(struct task *task, struct tree_place *place, uint32_t mode)
{
	if (place->folder->is_removed)
		return -ENOENT;
	if (!may_take(task, sizeof(struct node)))
		return -ENOSPC;
	place->node = new_node(&task->tree, "", mode);
	return tree_move(task, place->node, place);
}

void tree_remove(struct node *node)
{
	*link_to(&node->parent->entries, node->name) = node->next;
	node->is_removed = true;
}

/* A file doubles its room as it grows. The room that it leaves is not used again. */
int tree_resize(struct task *task, struct node *node, uint64_t size)
{
	uint64_t kept = smaller(size, node->size);

	if (size > node->capacity) {
		uint64_t capacity = larger(larger(size, LEAST_CAPACITY),
					   2 * node->capacity);

		if (!may_take(task, capacity))
			return -ENOSPC;
		node->bytes = memcpy(pool_take(capacity), node->bytes, kept);
		node->capacity = capacity;
	}
	if (size > kept)
		memset((uint8_t *)node->bytes + kept, 0, size - kept);
	node->size = size;
	node->is_hosts = false;
	return 0;
}
