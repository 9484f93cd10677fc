#include "base/intern.h"

#define FIRST_BUCKETS 64

/* 2^64 divided by the golden ratio. */
#define MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

uint64_t intern_hash(const void *bytes, size_t size)
{
	uint64_t hash = size;

	for (size_t at = 0; at < size; at += sizeof(hash)) {
		uint64_t word = 0;

		memcpy(&word, (const char *)bytes + at,
		       size - at < sizeof(word) ? size - at : sizeof(word));
		hash = (hash ^ word) * MULTIPLIER;
		hash ^= hash >> 32;
	}
	return hash;
}

/* The bucket that holds `key`, or the empty one where it belongs. */
static size_t *find(const struct intern *table, const struct interned *key)
{
	for (size_t at = key->hash;; at++) {
		size_t *bucket = &table->bucket[at & (table->bucket_count - 1)];
		const struct interned *entry;

		if (!*bucket)
			return bucket;
		entry = &table->entry[*bucket - 1];
		if (entry->hash == key->hash && entry->size == key->size &&
		    !memcmp(entry->bytes, key->bytes, key->size))
			return bucket;
	}
}

/* At most half of the buckets are ever in use. */
static void grow(struct intern *table)
{
	size_t count = table->count ? 2 * table->bucket_count : FIRST_BUCKETS;

	table->entry = resize(table->entry, count / 2, sizeof(*table->entry));
	table->bucket = resize(table->bucket, count, sizeof(*table->bucket));
	table->bucket_count = count;
	memset(table->bucket, 0, count * sizeof(*table->bucket));
	for (size_t i = 0; i < table->count; i++)
		*find(table, &table->entry[i]) = i + 1;
}

size_t intern_add(struct intern *table, const void *bytes, size_t size)
{
	struct interned key = { (void *)bytes, size, intern_hash(bytes, size),
				0 };
	size_t *bucket;

	if (2 * table->count == table->bucket_count)
		grow(table);
	bucket = find(table, &key);
	if (!*bucket) {
		key.bytes = memcpy(resize(NULL, size + 1, 1), bytes, size);
		((char *)key.bytes)[size] = '\0';
		table->entry[table->count++] = key;
		*bucket = table->count;
	}
	return *bucket - 1;
}

size_t intern_text(struct intern *table, const char *text)
{
	return intern_add(table, text, strlen(text));
}

uint64_t *intern_value(struct intern *table, const void *bytes, size_t size)
{
	size_t number = intern_add(table, bytes, size);

	return &table->entry[number].value;
}

uint64_t *intern_text_value(struct intern *table, const char *text)
{
	return intern_value(table, text, strlen(text));
}

struct interned *intern_find(const struct intern *table, const void *bytes,
			     size_t size)
{
	struct interned key = { (void *)bytes, size, intern_hash(bytes, size),
				0 };
	size_t found = table->count ? *find(table, &key) : 0;

	return found ? &table->entry[found - 1] : NULL;
}

void intern_free(struct intern *table)
{
	for (size_t i = 0; i < table->count; i++)
		free(table->entry[i].bytes);
	free(table->entry);
	free(table->bucket);
	*table = (struct intern){ 0 };
}
