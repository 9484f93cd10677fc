/* explain --html: one page that holds a run's steps, and needs no other file. */
#ifndef PAGE_H
#define PAGE_H

#include "commands/explain/model.h"

/* Several models, of one program on each ISA, stand side by side. */
void page_write(FILE *stream, struct model *models, size_t count);

#endif
