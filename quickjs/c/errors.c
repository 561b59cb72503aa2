/* Tells Rust about each error, in src/engine/error_hook.rs, and answers its questions about the frames. */

typedef enum {
    ERROR_FROM_OPERATION,
    ERROR_FROM_BUILT_IN,
    ERROR_FROM_PARSER,
    ERROR_FROM_CONSTRUCTOR,
    ERROR_FROM_CAPTURE,
    ERROR_FROM_THROW,
} ErrorOrigin;

LAYOUT_NUMBER(ERROR_FROM_OPERATION);
LAYOUT_NUMBER(ERROR_FROM_BUILT_IN);
LAYOUT_NUMBER(ERROR_FROM_PARSER);
LAYOUT_NUMBER(ERROR_FROM_CONSTRUCTOR);
LAYOUT_NUMBER(ERROR_FROM_CAPTURE);
LAYOUT_NUMBER(JS_OPERATION_CALL);
LAYOUT_NUMBER(JS_OPERATION_NEW);
LAYOUT_NUMBER(JS_OPERATION_ITERATE);
LAYOUT_NUMBER(JS_OPERATION_DESTRUCTURE);

extern void engine_on_new_error(JSValueConst error);
extern bool engine_on_error(JSValueConst thrown, int origin, JSStackFrame *frame, const char *parsed_file,
                            int parsed_offset, JSValue culprit, double frame_limit);

static JSValue engine_new_error(JSContext *ctx, JSValueConst proto)
{
    JSValue error = JS_NewObjectProtoClass(ctx, proto, JS_CLASS_ERROR);
    engine_on_new_error(error);
    return error;
}

static ErrorOrigin error_origin(JSContext *ctx, JSValueConst thrown, const char *filename, int flags)
{
    JSStackFrame *frame = ctx->rt->current_stack_frame;
    if ((flags & JS_BACKTRACE_FLAG_FILTER_FUNC) || can_add_backtrace(thrown))
        return ERROR_FROM_CAPTURE;
    if (!can_store_error_stack(thrown))
        return ERROR_FROM_THROW;
    if (flags & JS_BACKTRACE_FLAG_SKIP_FIRST_LEVEL)
        return ERROR_FROM_CONSTRUCTOR;
    if (filename)
        return ERROR_FROM_PARSER;
    return frame && JS_GetFunctionBytecode(frame->cur_func) ? ERROR_FROM_OPERATION : ERROR_FROM_BUILT_IN;
}

/* The frame that called `function`, or the running one if that is not on the stack. */
static JSStackFrame *frame_under(JSContext *ctx, JSValueConst function)
{
    JSStackFrame *running = ctx->rt->current_stack_frame;
    for (JSStackFrame *frame = running; frame && JS_IsObject(function); frame = frame->prev_frame) {
        if (JS_VALUE_GET_PTR(frame->cur_func) == JS_VALUE_GET_PTR(function))
            return frame->prev_frame;
    }
    return running;
}

/* Takes the place of build_backtrace(), unless Rust has no hooks yet. */
static bool engine_report_error(JSContext *ctx, JSValueConst thrown, JSValueConst filter_func, const char *filename,
                                int col_num, int flags)
{
    JSRuntime *rt = ctx->rt;
    ErrorOrigin origin = error_origin(ctx, thrown, filename, flags);
    double limit = 0;
    if (JS_IsNumber(ctx->error_stack_trace_limit))
        JS_ToFloat64(ctx, &limit, ctx->error_stack_trace_limit);
    JSValue culprit = ctx->error_culprit;
    ctx->error_culprit = JS_UNINITIALIZED;

    JSValue pending = JS_GetException(ctx);
    rt->in_build_stack_trace = true;
    bool is_hooked = engine_on_error(thrown, origin, frame_under(ctx, filter_func), filename, col_num - 1, culprit, limit);
    rt->in_build_stack_trace = false;
    JS_Throw(ctx, pending);

    /* The engine reports again wherever one of these two is undefined. */
    if (is_hooked && can_store_error_stack(thrown))
        JS_VALUE_GET_OBJ(thrown)->u.object_data = JS_NULL;
    if (is_hooked && js_same_value(ctx, thrown, pending))
        ctx->error_back_trace = JS_NULL;
    return is_hooked;
}

/* Gives the frame's function, its file (none if it is native) and the place in its bytecode. Returns its caller. */
JSStackFrame *engine_read_frame(JSStackFrame *frame, JSValue *function, JSAtom *file, uint32_t *pc)
{
    JSFunctionBytecode *bytecode = JS_GetFunctionBytecode(frame->cur_func);
    *function = js_dup(frame->cur_func);
    *file = bytecode ? bytecode->filename : JS_ATOM_NULL;
    *pc = bytecode && frame->cur_pc > bytecode->byte_code_buf ? frame->cur_pc - bytecode->byte_code_buf - 1 : 0;
    return frame->prev_frame;
}

/* Returns the `JSOperation` at `pc`, and gives its offset in the text. */
int engine_operation_at(JSContext *ctx, JSValueConst function, uint32_t pc, uint32_t *offset)
{
    JSFunctionBytecode *bytecode = JS_GetFunctionBytecode(function);
    int position = bytecode ? bytecode->col_num : 1;
    int operation = bytecode && bytecode->pc2line_buf ? find_line_num(ctx, bytecode, pc, &position) : JS_OPERATION_OTHER;
    *offset = position - 1;
    return operation;
}

/* A data property of the object or its prototypes, or JS_UNINITIALIZED. It runs no getter and no trap of a proxy. */
JSValue engine_peek(JSValueConst object, JSAtom key)
{
    for (JSObject *holder = JS_IsObject(object) ? JS_VALUE_GET_OBJ(object) : NULL; holder; holder = holder->shape->proto) {
        JSProperty *property;
        JSShapeProperty *found = find_own_property(&property, holder, key);
        if (found)
            return found->flags & JS_PROP_TMASK ? JS_UNINITIALIZED : js_dup(property->u.value);
    }
    return JS_UNINITIALIZED;
}

/* Stores a value under a private key, even in a frozen object or a proxy. */
void engine_store_private(JSContext *ctx, JSObject *object, JSAtom key, JSValue value)
{
    JSProperty *property;
    if (find_own_property(&property, object, key))
        set_value(ctx, &property->u.value, value);
    else
        add_property(ctx, object, key, JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE)->u.value = value;
}
