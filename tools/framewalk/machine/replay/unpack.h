/* --elf may name the image that was loaded, since that holds its tasks whole. */
#ifndef UNPACK_H
#define UNPACK_H

#include "base/text.h"

/* The files, with each image replaced by temporary copies of its tasks. */
struct words unpack_images(const struct words *files);

#endif
