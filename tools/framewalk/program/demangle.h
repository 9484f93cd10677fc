/* C++ names, for people to read. */
#pragma once

/*
 * "shape::area" for "_ZNK5shape4areaEv". As in perf's reports, parameters and
 * return types are left out. A suffix such as ".cold" or "@plt" stays. Any other
 * name is returned as it is.
 */
const char *demangle(const char *name);
