/* Text that many steps share, and so is kept only once. */
#ifndef PHRASE_H
#define PHRASE_H

#include "base/message.h"

/* Equal texts give the same pointer. It lasts as long as the command. */
const char *phrase(const char *format, ...) PRINTF_LIKE(1);

#endif
