/* Passes calls and frames between the interpreter and compiled code. */

const JSValue jit_undefined = { .tag = JS_TAG_UNDEFINED };

void jit_start(JSContext *ctx, const JitHooks *hooks, int32_t threshold)
{
    ctx->jit.hooks = hooks;
    ctx->jit.threshold = threshold;
}

/* What a call is charged. Compiled code works out the same, in translate/frame.rs. */
static inline int32_t jit_call_bytes(const JSFunctionBytecode *b)
{
    return JIT_CALL_OVERHEAD + (b->arg_count + b->var_count + b->stack_size) * sizeof(JSValue);
}

/* The most that `call_native` makes up, for a built-in that declares more than it was given. */
#define PADDED_ARGUMENTS 2

/* Counts a poll, unless that one is due. A built-in can allocate any amount, and cycles are collected only at a poll. */
static force_inline bool polls_idly(JSContext *ctx)
{
    if (unlikely(ctx->interrupt_counter <= 1))
        return false;
    ctx->interrupt_counter--;
    return true;
}

static force_inline bool jit_is_compiled(JSValueConst function)
{
    if (JS_VALUE_GET_TAG(function) != JS_TAG_OBJECT)
        return false;
    JSObject *p = JS_VALUE_GET_OBJ(function);
    return p->class_id == JS_CLASS_BYTECODE_FUNCTION && p->u.func.function_bytecode->jit.entries[JIT_CALL];
}

static force_inline JSValue jit_enter(JSContext *ctx, JSValueConst function, JSValueConst this_value, JSValueConst new_target,
                                int argc, JSValueConst *argv)
{
    JitCall call;
    call.function = JS_VALUE_GET_OBJ(function);
    call.this_value = &this_value;
    call.new_target = JS_IsUndefined(new_target) ? NULL : &new_target;
    call.argv = argv;
    call.argc = argc;
    call.search_end = 0;
    call.function->u.func.function_bytecode->jit.entries[JIT_CALL](ctx, &call);
    return call.result;
}

/* The ways to be called that `call_native` knows, as bits. The last is for constructors such as `String`. */
#define ORDINARY_CONVENTIONS (1 << JS_CFUNC_generic | 1 << JS_CFUNC_generic_magic | 1 << JS_CFUNC_constructor_or_func)

/* Whether the function is a built-in that takes its arguments in the ordinary way, and that may be called at once. */
static force_inline bool is_ordinary_native(JSContext *ctx, JSObject *p)
{
    return p->class_id == JS_CLASS_C_FUNCTION && p->u.cfunc.length <= PADDED_ARGUMENTS &&
           (ORDINARY_CONVENTIONS >> p->u.cfunc.cproto & 1) &&
           !js_check_stack_overflow(ctx->rt, 0) && polls_idly(ctx);
}

/* js_call_c_function, for such a built-in. */
static force_inline JSValue call_native(JSContext *ctx, JSObject *p, JSValueConst this_value, int argc, JSValueConst *argv)
{
    JSRuntime *rt = ctx->rt;
    JSValue padded[PADDED_ARGUMENTS];
    if (argc < p->u.cfunc.length) {
        padded[0] = argc > 0 ? by_halves(argv[0]) : JS_UNDEFINED;
        padded[1] = JS_UNDEFINED;
        argv = padded;
    }
    JSStackFrame frame;
    frame.prev_frame = rt->current_stack_frame;
    frame.cur_func = JS_MKPTR(JS_TAG_OBJECT, p);
    frame.is_strict_mode = frame.is_constructor = false;
    rt->current_stack_frame = &frame;
    /* A constructor takes `new.target` in the place of the receiver. */
    if (p->u.cfunc.cproto == JS_CFUNC_constructor_or_func)
        this_value = JS_UNDEFINED;
    JSValue result = p->u.cfunc.cproto == JS_CFUNC_generic_magic
                         ? p->u.cfunc.c_function.generic_magic(ctx, this_value, argc, argv, p->u.cfunc.magic)
                         : p->u.cfunc.c_function.generic(ctx, this_value, argc, argv);
    rt->current_stack_frame = frame.prev_frame;
    return result;
}

static no_inline JSValue call_by_class(JSContext *ctx, JSValueConst function, JSValueConst this_value, int argc,
                                       JSValueConst *argv, int flags)
{
    JSObject *p = JS_VALUE_GET_OBJ(function);
    if (is_ordinary_native(ctx, p))
        return call_native(ctx, p, this_value, argc, argv);
    JSClassCall *native = ctx->rt->class_array[p->class_id].call;
    if (native && !js_poll_interrupts(ctx))
        return native(ctx, function, this_value, argc, argv, flags);
    return JS_CallInternal(ctx, function, this_value, JS_UNDEFINED, argc, argv, flags);
}

/* JS_CallInternal, without its large frame if the function is compiled or native. */
static force_inline JSValue call_directly(JSContext *ctx, JSValueConst function, JSValueConst this_value,
                                          JSValueConst new_target, int argc, JSValueConst *argv, int flags)
{
    if (jit_is_compiled(function) && polls_idly(ctx))
        return jit_enter(ctx, function, this_value, new_target, argc, argv);
    if (JS_IsObject(function) && JS_VALUE_GET_OBJ(function)->class_id != JS_CLASS_BYTECODE_FUNCTION)
        return call_by_class(ctx, function, this_value, argc, argv, flags);
    return JS_CallInternal(ctx, function, this_value, new_target, argc, argv, flags);
}

#ifndef NDEBUG
static inline uint64_t checksum_of(const JSValue *values, int count)
{
    uint64_t sum = 0;
    for (int i = 0; i < count; i++) {
        if (JS_VALUE_HAS_REF_COUNT(values[i]))
            sum = (sum + (uintptr_t)JS_VALUE_GET_PTR(values[i])) * 31 + i;
    }
    return sum;
}
#endif

/* Upstream's JS_Call copies the arguments, so its callers may pass values that the call itself frees. Compiled code only
   borrows them. The checked build holds every call to that stricter rule, whatever the callee is. */
static force_inline JSValue jit_call(JSContext *ctx, JSValueConst function, JSValueConst this_value, JSValueConst new_target,
                               int argc, JSValueConst *argv, int flags)
{
#ifndef NDEBUG
    uint64_t checksum = checksum_of(argv, argc);
    for (int i = 0; i < argc; i++)
        js_dup(argv[i]);
#endif
    JSValue result = call_directly(ctx, function, this_value, new_target, argc, argv, flags);
#ifndef NDEBUG
    assert(checksum == checksum_of(argv, argc) && "the caller must keep a call's arguments unchanged");
    for (int i = 0; i < argc; i++) {
        if (JS_VALUE_HAS_REF_COUNT(argv[i]) && --JS_REF_COUNT(JS_VALUE_GET_PTR(argv[i])) == 0)
            assert(!"the caller must keep a call's arguments alive");
    }
#endif
    return result;
}

/* Calls an array method's callback with the element, its index and the array in `argv`. For as long as the result is
   `passed_result`, which the method would do nothing about, compiled code may itself go on to the next element below
   `end`. It then replaces the first two arguments, so the caller must own the element through `argv`. */
static inline JSValue jit_search(JSContext *ctx, JSValueConst callback, JSValueConst this_value, JSValue *argv,
                                 int64_t *index, int64_t end, bool passed_result)
{
    if (end == 0 || end > INT32_MAX || !object_of_class(argv[2], JS_CLASS_ARRAY) || !jit_is_compiled(callback))
        return jit_call(ctx, callback, this_value, JS_UNDEFINED, 3, argv, 0);
    JitCall call = { .function = JS_VALUE_GET_OBJ(callback), .this_value = &this_value, .argv = argv, .argc = 3,
                     .search_end = end, .passed_result = passed_result };
    call.function->u.func.function_bytecode->jit.entries[JIT_CALL](ctx, &call);
    *index = JS_VALUE_GET_INT(argv[1]);
    return call.result;
}

/* While the compiler is off, the count starts again and takes as long as it can. */
static bool jit_is_on(JSContext *ctx, JSFunctionBytecode *b, JitEntry entry)
{
    if (!ctx->jit.hooks) {
        ctx->jit.threshold = INT32_MAX;
        b->jit.heat[entry] = 0;
    }
    return ctx->jit.hooks != NULL;
}

static no_inline JitAction jit_on_call(JSContext *ctx, JSFunctionBytecode *b)
{
    return jit_is_on(ctx, b, JIT_CALL) ? ctx->jit.hooks->on_call(b) : JIT_INTERPRET;
}

static inline bool jit_try_osr(JSContext *ctx, JSFunctionBytecode *b, JitCall *call)
{
    if (!b->jit.entries[JIT_OSR])
        return false;
    /* The next turn or resumption is due at once. */
    b->jit.heat[JIT_OSR] = ctx->jit.threshold;
    call->action = JIT_NO_ENTRANCE;
    b->jit.entries[JIT_OSR](ctx, call);
    return call->action != JIT_NO_ENTRANCE;
}

/* May run the current frame on in compiled code, and says where that stopped. */
static no_inline JitPosition jit_on_osr(JSContext *ctx, JSValueConst this_value, JSValueConst new_target, int argc,
                                           JSValueConst *argv, uint8_t *pc, JSValue *sp)
{
    /* The jump that leads here has not polled, and the code may leave again before it does. */
    js_poll_interrupts(ctx);
    JitCall call;
    call.function = JS_VALUE_GET_OBJ(ctx->rt->current_stack_frame->cur_func);
    call.this_value = &this_value;
    call.new_target = JS_IsUndefined(new_target) ? NULL : &new_target;
    call.argv = argv;
    call.argc = argc;
    call.pc = pc;
    call.sp = sp;
    JSFunctionBytecode *b = call.function->u.func.function_bytecode;
    if (!jit_try_osr(ctx, b, &call)) {
        JitCode *tried = b->jit.entries[JIT_OSR];
        JitAction action = jit_is_on(ctx, b, JIT_OSR) ? ctx->jit.hooks->on_osr(b, pc, sp) : JIT_INTERPRET;
        if (b->jit.entries[JIT_OSR] == tried || !jit_try_osr(ctx, b, &call))
            call.action = action;
    }
    return (JitPosition){ call.pc, call.sp, call.action };
}

static inline JSValue jit_interpret(JSContext *ctx, JitCall *call)
{
    JSValue new_target = call->new_target ? *call->new_target : JS_UNDEFINED;
    return JS_CallInternal(ctx, JS_MKPTR(JS_TAG_INT, call), *call->this_value, new_target, call->argc, call->argv,
                           JS_CALL_FLAG_JIT);
}

/* The functions from here on are called by compiled code. */

/* Has the interpreter run the instruction at `pc`. If that throws, `call` says where it left the frame. */
int64_t jit_step(JSContext *ctx, JitCall *call, uint8_t *pc, JSValue *sp)
{
    call->action = JIT_STEP;
    call->pc = pc;
    call->sp = sp;
    return JS_IsException(jit_interpret(ctx, call));
}

/* Has the interpreter finish the call, and release its frame. */
void jit_hand_over(JSContext *ctx, JitCall *call, JSValue *first_owned)
{
    call->first_owned = first_owned;
    call->result = jit_interpret(ctx, call);
}

static no_inline void jit_call_any(JSContext *ctx, JitCall *call)
{
    call->result = JS_Call(ctx, JS_MKPTR(JS_TAG_OBJECT, call->function), *call->this_value, call->argc, call->argv);
}

/* Calls an object that is not a compiled function. */
void jit_call_other(JSContext *ctx, JitCall *call)
{
    if (likely(is_ordinary_native(ctx, call->function)))
        call->result = call_native(ctx, call->function, *call->this_value, call->argc, call->argv);
    else
        jit_call_any(ctx, call);
}

void jit_construct(JSContext *ctx, JitCall *call)
{
    JSValue function = JS_MKPTR(JS_TAG_OBJECT, call->function);
    call->result = JS_CallConstructor2(ctx, function, *call->new_target, call->argc, call->argv);
}

void jit_overflow(JSContext *ctx, JitCall *call)
{
    call->result = JS_ThrowStackOverflow(ctx);
}

void jit_poll(JSContext *ctx)
{
    /* Our interrupt handler never asks the engine to throw. */
    if (__js_poll_interrupts(ctx))
        abort();
}

/* A closure of the function in the frame's pool of constants. */
JSObject *jit_new_closure(JSContext *ctx, JSStackFrame *frame, int64_t constant)
{
    JSObject *parent = JS_VALUE_GET_OBJ(frame->cur_func);
    JSValue code = js_dup(parent->u.func.function_bytecode->cpool[constant]);
    return JS_VALUE_GET_OBJ(js_closure(ctx, code, parent->u.func.var_refs, frame));
}

void jit_close_variables(JSContext *ctx, JSStackFrame *frame)
{
    close_var_refs(ctx->rt, frame);
}

void jit_close_variable(JSContext *ctx, JSStackFrame *frame, int64_t index)
{
    close_lexical_var(ctx, JS_VALUE_GET_OBJ(frame->cur_func)->u.func.function_bytecode, frame, index);
}
