/* Objects, arrays and promises: how they are stored, and the direct paths of their built-ins. Each file uses those
   before it. */

#include "blocks.c"
#include "epoch.c"
#include "storage.c"
#include "transitions.c"
#include "elements.c"
#include "ordinary.c"
#include "originals.c"
#include "known-shapes.c"
#include "holey.c"
#include "access.c"
#include "copying.c"
#include "cloning.c"
#include "enumeration.c"
#include "iteration.c"
#include "array-methods.c"
#include "promises.c"
