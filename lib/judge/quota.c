#include "lib/judge/quota.h"

#include "lib/base/pool.h"

struct quota_use {
	struct quota_use *next; /* in its bucket */
	uint64_t address, home;
	uint32_t count[2]; /* by is_call */
};

static struct quota_use **find(const struct quota *quota, struct quota_key key)
{
	struct quota_use **link =
		&quota->bucket[key.address / 2 % QUOTA_BUCKETS];

	while (*link &&
	       ((*link)->address != key.address || (*link)->home != key.home))
		link = &(*link)->next;
	return link;
}

bool quota_is_left(const struct quota *quota, struct quota_key key)
{
	const struct quota_use *use = quota->bucket ? *find(quota, key) : NULL;

	return (use ? use->count[key.is_call] : 0) < quota->visits;
}

bool quota_take(struct quota *quota, struct quota_key key)
{
	struct quota_use **link;

	if (!quota_is_left(quota, key))
		return false;
	if (!quota->bucket)
		quota->bucket =
			pool_take_zeroed(QUOTA_BUCKETS * sizeof(void *));
	link = find(quota, key);
	if (!*link) {
		*link = pool_take(sizeof(**link));
		**link = (struct quota_use){
			NULL, key.address, key.home, { 0 }
		};
	}
	(*link)->count[key.is_call]++;
	return true;
}
