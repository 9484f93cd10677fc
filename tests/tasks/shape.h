/* The tests' tasks shape their frames with the same macros as the suite's. */
#include "../../tools/suite/shape.h"
