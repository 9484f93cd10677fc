/* Runs the script on standard input in Duktape, and prints its value. */
#include <stdio.h>

#include <duktape.h>

int main(void)
{
	static char script[8192];
	size_t size = fread(script, 1, sizeof(script), stdin);
	duk_context *context = duk_create_heap_default();
	int failed;

	if (!context)
		return 2;
	failed = duk_peval_lstring(context, script, size);
	puts(duk_safe_to_string(context, -1));
	duk_destroy_heap(context);
	return failed;
}
