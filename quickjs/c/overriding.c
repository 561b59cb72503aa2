/* What src/engine/overriding.rs needs to put Rust in the place of a built-in. */

typedef struct {
    JSCFunctionType function;
    int convention;
    int magic;
} EngineVersion;

/* Makes a built-in method call `replacement`, with `magic`. Returns false if it is no such method. */
bool engine_redirect(JSValue function, JSCFunctionMagic *replacement, int magic, EngineVersion *replaced)
{
    if (JS_GetClassID(function) != JS_CLASS_C_FUNCTION || JS_VALUE_GET_OBJ(function)->is_constructor)
        return false;
    JSObject *object = JS_VALUE_GET_OBJ(function);
    *replaced = (EngineVersion){ object->u.cfunc.c_function, object->u.cfunc.cproto, object->u.cfunc.magic };
    object->u.cfunc.c_function.generic_magic = replacement;
    object->u.cfunc.cproto = JS_CFUNC_generic_magic;
    object->u.cfunc.magic = magic;
    /* Rust reads no further than it was given, so no arguments need to be made up. The guest's `length` is a property. */
    object->u.cfunc.length = 0;
    return true;
}

/* That of the native function that is running. */
int engine_running_magic(JSContext *ctx)
{
    return JS_VALUE_GET_OBJ(ctx->rt->current_stack_frame->cur_func)->u.cfunc.magic;
}
