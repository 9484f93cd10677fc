/* Arrays that grow, of any type. */
#pragma once

#include "base/text.h"

/* Start with it zeroed. */
#define ARRAY(type)                 \
	struct {                    \
		typeof(type) *item; \
		size_t count;       \
	}

/* Adds a zeroed item, and gives its address. Earlier items may move. */
#define array_add(array)                                             \
	((array)->item = array_grow((array)->item, (array)->count,   \
				    sizeof(typeof(*(array)->item))), \
	 &(array)->item[(array)->count++])

/* Declares `each`, which points to one item after the other. */
#define array_each(each, array)                              \
	for (typeof(*(array)->item) *(each) = (array)->item; \
	     (each) && (each) < (array)->item + (array)->count; (each)++)

#define array_sort(array, compare)                                         \
	((array)->count ? qsort((array)->item, (array)->count,             \
				sizeof(typeof(*(array)->item)), compare) : \
			  (void)0)

/* A call chain, or any other list from the log. */
struct numbers {
	uint64_t *item;
	size_t count;
};
