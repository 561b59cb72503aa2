/* The engine's translation unit. Our own files follow the engine's source, since they need its private structures and
   static functions. A patch that calls into one of them declares the function beside the call. */

#include "quickjs.c"

#include "layout.h"

#include "concat.c"
#include "objects/all.c"
#include "short-strings.c"
#include "structures.c"
