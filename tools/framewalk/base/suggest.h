/* What a mistyped name may have been meant to be. */
#pragma once

#include "base/text.h"

/*
 * The end of a message: ". Did you mean A or B?", with up to three of the
 * nearest `known` names. It is "" if none is near `name`.
 */
const char *suggest(const char *name, const struct words *known);
