/* The forms in which `framewalk image` writes a linked firmware. */
#ifndef IMAGE_FORMAT_H
#define IMAGE_FORMAT_H

#include <stdio.h>

#include "machine/flat.h"
#include "program/isa.h"

/* `format` is "elf", "bin" or "hex". Fails if the image does not fit that form. */
void image_format_write(FILE *stream, const char *format, const struct isa *isa,
			const struct flat *flat);

#endif
