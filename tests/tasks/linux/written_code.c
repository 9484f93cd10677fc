/*
 * Copies a function to another place, and runs it there: to a writable section of
 * code, or with an argument to the "heap" or the "stack".
 */
#include <stdlib.h>
#include <string.h>

#include "../shape.h"

#define ROOM 128

typedef long callee(long);
typedef long caller(long, callee *);

/* It calls its second argument with its first, from an ordinary frame. */
extern char stub[], stub_end[];
extern char arena[ROOM];

static KEPT long work(long number)
{
	return number + 1;
}

static KEPT long outer(caller *function)
{
	long result = function(1, work);

	BARRIER();
	return result;
}

int main(int argc, char **argv)
{
	_Alignas(8) char stack[ROOM];
	char *heap = malloc(ROOM);
	char *place = argc < 2 ? arena : argv[1][0] == 'h' ? heap : stack;
	long result;

	memcpy(place, stub, (size_t)(stub_end - stub));
	__builtin___clear_cache(place, place + ROOM);
	result = outer((caller *)place);
	free(heap);
	return result != 2;
}
