/*
 * The machine's free memory. Blocks are handed out from its start, and never
 * returned. Tasks' pages come from its end, and can be given back.
 */
#ifndef POOL_H
#define POOL_H

#include <stddef.h>

void pool_init(void *base, size_t size);

/* All three end the run if too little is left. `align` is a power of two. */
void *pool_take_aligned(size_t size, size_t align);
void *pool_take(size_t size);
void *pool_take_zeroed(size_t size);

/* What is left: pool_take() would give this place next. Free for scratch use. */
void *pool_next(void);
size_t pool_left(void);

/* A page that is not zeroed. There must be one: pool_pages_left() is in bytes. */
void *pool_take_page(void);
void pool_give_page(void *page);
size_t pool_pages_left(void);

#endif
