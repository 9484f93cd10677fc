/* The shim's allocator, and its maple tree: here a plain list of ranges. */
#ifndef SHIM_HEAP_H
#define SHIM_HEAP_H

void *calloc(size_t count, size_t size);
void free(void *bytes);

#define kcalloc(count, size, flags) calloc(count, size)
#define kzalloc(size, flags) calloc(1, size)
#define kzalloc_obj(object, ...) calloc(1, sizeof(object))
#define kmalloc kzalloc
#define kmalloc_obj kzalloc_obj
#define kfree(bytes) free((void *)(bytes))

struct rcu_head {
	char shim_unused;
};

/* There are no other readers to wait for, and free() leaves the bytes as they are. */
#define call_srcu(srcu, head, function) (function)(head)
#define srcu_read_lock(srcu) 0
#define srcu_read_unlock(srcu, index) ((void)(index))

struct shim_range {
	unsigned long first, last;
	void *entry;
	struct shim_range *next;
};

struct maple_tree {
	struct shim_range *ranges; /* in order of address */
};

/* The link to the first range that does not end before `index`. */
static inline struct shim_range **shim_seek(struct maple_tree *tree,
					    unsigned long index)
{
	struct shim_range **link = &tree->ranges;

	while (*link && (*link)->last < index)
		link = &(*link)->next;
	return link;
}

static inline int shim_insert(struct maple_tree *tree, unsigned long first,
			      unsigned long last, void *entry)
{
	struct shim_range **link = shim_seek(tree, first), *range;

	if (first > last)
		return -EINVAL;
	if (*link && (*link)->first <= last)
		return -EEXIST;
	range = calloc(1, sizeof(*range));
	if (!range)
		return -ENOMEM;
	*range = (struct shim_range){ first, last, entry, *link };
	*link = range;
	return 0;
}

/* The first entry from *index to `max`. Moves *index past it. */
static inline void *mt_find(struct maple_tree *tree, unsigned long *index,
			    unsigned long max)
{
	const struct shim_range *range = *shim_seek(tree, *index);

	if (!range || *index > max || range->first > max)
		return NULL;
	*index = range->last + 1;
	return range->entry;
}

static inline void *mtree_load(struct maple_tree *tree, unsigned long index)
{
	return mt_find(tree, &index, index);
}

static inline void *mtree_erase(struct maple_tree *tree, unsigned long index)
{
	struct shim_range **link = shim_seek(tree, index), *range = *link;
	void *entry = mtree_load(tree, index);

	if (entry) {
		*link = range->next;
		free(range);
	}
	return entry;
}

#define mtree_insert_range(tree, first, last, entry, flags) \
	shim_insert(tree, first, last, entry)
#define mtree_empty(tree) (!(tree)->ranges)
#define mt_for_each(tree, entry, index, max) \
	while (((entry) = mt_find(tree, &(index), max)))

struct ma_state {
	struct maple_tree *tree;
	unsigned long shim_next;
};

#define MA_STATE(name, tree, first, last) struct ma_state name = { tree, first }
#define mas_for_each(state, entry, max) \
	mt_for_each((state)->tree, entry, (state)->shim_next, max)
#define mas_erase(state) mtree_erase((state)->tree, (state)->shim_next - 1)

#endif
