/* Usage: print-manual man|bash */
#include "manual.h"

#include "base/text.h"

int main(int argc, char **argv)
{
	if (argc == 2 && text_equal(argv[1], "man"))
		manual_print_man_page();
	else if (argc == 2 && text_equal(argv[1], "bash"))
		manual_print_bash_table();
	else
		fail_input("usage: print-manual man|bash");
	return fflush(stdout) || ferror(stdout);
}
