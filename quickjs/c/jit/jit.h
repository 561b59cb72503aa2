/* What the engine keeps for the compiler in src/jit. */

#include "quickjs.h"

/* What the interpreter is to do with a frame. */
typedef enum JitAction {
    JIT_INTERPRET,
    JIT_WATCH, /* interpret, and report each instruction */
    JIT_THROW, /* handle the pending exception */
    JIT_STEP,  /* run one instruction for compiled code, and return */
    JIT_NO_ENTRANCE, /* only between jit_on_osr and the code: it was not made for this frame */
} JitAction;

/* The two ways into a function: a call, and on-stack replacement, at a loop's turn or after a suspension. */
typedef enum JitEntry {
    JIT_CALL,
    JIT_OSR,
} JitEntry;

/* One call of a function. The caller keeps the values alive, and the callee does not change them. */
typedef struct JitCall {
    JSValue result;
    JSObject *function;
    const JSValue *this_value;
    const JSValue *new_target; /* NULL unless it is called with `new` */
    JSValue *argv;
    int argc;
    /* Zero, but for a search: then the callee may go on to the elements below this index (see jit_search). */
    int32_t search_end;
    int32_t passed_result;

    /* These are set only when the frame passes between compiled code and the interpreter. */
    JitAction action;
    uint8_t *pc;
    JSValue *sp;
    JSValue *first_owned; /* the frame releases the values from here to `sp` */
} JitCall;

typedef void JitCode(JSContext *ctx, JitCall *call);

/* What one instruction of compiled code needs to know about this heap: a constant, or an inline cache. */
typedef struct JitSite {
    uint64_t own_id;     /* of a shape that has the property at `offset` */
    uint64_t lacking_id; /* of a shape that lacks it, for which `found` holds */
    uint64_t epoch;      /* in which `found` holds */
    void *found;         /* the place of an inherited property, or the shape that adding the property leads to */
    uint64_t constant;   /* a value's payload, a computed key, or the shape of an object literal */
    uint32_t offset;     /* in bytes */
    JSAtom atom;
} JitSite;

/* Part of each function's bytecode. It starts as zeroes. */
typedef struct JitFunction {
    /* These three are by JitEntry. */
    JitCode *entries[2];
    JitSite *sites[2];
    int32_t heat[2]; /* counts up to the threshold, where a hook is called */
    void *link;      /* the hooks' own */
    uint64_t id;     /* given out when it is first inlined, and never twice */
} JitFunction;

struct JSFunctionBytecode;

typedef struct JitHooks {
    JitAction (*on_call)(struct JSFunctionBytecode *b);
    JitAction (*on_osr)(struct JSFunctionBytecode *b, const uint8_t *pc, const JSValue *sp);
    void (*on_instruction)(struct JSFunctionBytecode *b, const uint8_t *pc, const JSValue *sp);
    void (*on_free)(void *link);
} JitHooks;

enum { JIT_TYPE_NAMES = 32 };

/* Part of the context. It starts as zeroes. */
typedef struct JitContext {
    const JitHooks *hooks; /* NULL while the compiler is off */
    int32_t threshold;
    uint32_t dice; /* for deoptimizing at random, in tests */
    uint64_t last_shape_id;
    /* What `typeof` has given, by the low bits of the tag. For objects, it is that of those that cannot be called. */
    void *type_names[JIT_TYPE_NAMES];
} JitContext;

/* The most native stack that a call takes in either tier, apart from its values. The worst case is compiled code that
   hands its frame to the interpreter, which enters compiled code at a loop, which has the interpreter call a proxy. */
enum { JIT_CALL_OVERHEAD = 2816 };

/* The flag with which JS_CallInternal takes over the current frame. Its `func_obj` then points at a JitCall. */
#define JS_CALL_FLAG_JIT (1 << 3)

#define JIT_IS_DUE(ctx, b, entry) unlikely(++(b)->jit.heat[entry] >= (ctx)->jit.threshold)

typedef struct JitPosition {
    uint8_t *pc;
    JSValue *sp;
    JitAction action;
} JitPosition;
