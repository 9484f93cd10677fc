/* The parts of the running image, and its table. */
#ifndef IMAGE_H
#define IMAGE_H

#include <fwalk.h>

/* From image.ld. Being hidden, they are found from the pc, with no relocation. */
#pragma GCC visibility push(hidden)
extern const char image_start[], code_end[], rodata_start[], rodata_end[];
extern const char eh_frame_start[], eh_frame_end[], table_start[], table_end[];
extern const char stack_start[], stack_end[];
#pragma GCC visibility pop

/* A part of the image. Tables use the addresses that it was linked at. */
static inline struct fwalk_region image_region(const char *start,
					       const char *end)
{
	return (struct fwalk_region){
		.address = (uintptr_t)start - (uintptr_t)image_start,
		.bytes = start,
		.size = (uintptr_t)end - (uintptr_t)start,
	};
}

/* table_stored.c and table_built.c are two ways to get it. */
enum fwalk_error image_get_table(const struct fwalk_table **table);

#endif
