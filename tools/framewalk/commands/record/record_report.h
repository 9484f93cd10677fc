/* What record prints without --json. */
#ifndef RECORD_REPORT_H
#define RECORD_REPORT_H

#include "commands/record/call_graph.h"
#include "session/session.h"

void record_report(const struct run *run, struct call_node *graph);

#endif
