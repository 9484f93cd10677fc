/* What is printed from the tables of commands and options, at build time. */
#pragma once

void manual_print_man_page(void);

/* The shell function that complete.bash describes. */
void manual_print_bash_table(void);
