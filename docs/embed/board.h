/* What main.c needs from a machine, and what start.S calls. */
#ifndef BOARD_H
#define BOARD_H

#include <fwalk.h>

void board_print(const char *text);
_Noreturn void board_power_off(void);

/* Arms the timer. Its interrupt is held back until board_wait(). */
void board_start_timer(void);

/* Enables interrupts, and spins. */
void board_wait(void);

/* start.S calls these: the second in the interrupt, on a stack of its own. */
int main(void);
_Noreturn void on_interrupt(const struct fwalk_regs *regs);

#endif
