/* The source text of the function that called the running native one, or undefined if there is none. */
JSValue engine_source_of_caller(JSContext *ctx)
{
    JSStackFrame *native = ctx->rt->current_stack_frame;
    if (!native || !native->prev_frame || !JS_IsFunction(ctx, native->prev_frame->cur_func))
        return JS_UNDEFINED;
    return js_function_toString(ctx, native->prev_frame->cur_func, 0, NULL);
}
