#include <stdlib.h>

long parse(const char *text)
{
	return atol(text) + 1;
}

int main(void)
{
	return parse("1") + parse("2") - 5;
}
