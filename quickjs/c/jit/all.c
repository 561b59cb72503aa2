/* The engine's side of the compiler in src/jit. */

#include "allocation.c"
#include "atoms.c"
#include "expressions.c"
#include "frames.c"
#include "operations.c"
#include "parser.c"
#include "properties.c"
#include "keys.c"
#include "values.c"

#include "layout.c"
