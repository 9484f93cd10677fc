/* What the host answers when the firmware asks for a folder, a file or a table. */
#pragma once

#include "session/session.h"

/* The answer as the firmware reads it, in at most `room` bytes. The caller frees it. */
struct buffer answers_give(const struct run *run, const char *what,
			   const char *path, size_t room);
