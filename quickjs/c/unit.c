/* The engine's translation unit. Our own files follow the engine's source, since they need its private structures and
   static functions. hooks.h declares those of ours that the patches call. */

#include "hooks.h"

#include "quickjs.c"

#include "layout.h"

#include "caller.c"
#include "contents.c"
#include "errors.c"
#include "objects/all.c"
#include "overriding.c"
#include "remainder.c"
#include "structures.c"
#include "text/concat.c"
#include "text/dates.c"
#include "text/keys.c"
#include "text/numbers.c"
#include "text/regexp.c"
#include "text/short-strings.c"

#include "jit/all.c"

#ifndef NDEBUG
#include "audit.c"
#endif
