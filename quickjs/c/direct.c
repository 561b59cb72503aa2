/* What src/engine/direct.rs needs to put a direct path in front of a built-in. */

typedef struct {
    JSCFunctionType function;
    int magic;
    bool takes_magic;
} EngineOriginal;

/* Makes a built-in function call `replacement`, with `magic`. Returns false if it is no ordinary one. */
bool engine_redirect(JSValue function, JSCFunctionMagic *replacement, int magic, EngineOriginal *original)
{
    if (JS_GetClassID(function) != JS_CLASS_C_FUNCTION)
        return false;
    JSObject *object = JS_VALUE_GET_OBJ(function);
    bool takes_magic = object->u.cfunc.cproto == JS_CFUNC_generic_magic;
    if (!takes_magic && object->u.cfunc.cproto != JS_CFUNC_generic)
        return false;
    *original = (EngineOriginal){ object->u.cfunc.c_function, object->u.cfunc.magic, takes_magic };
    object->u.cfunc.c_function.generic_magic = replacement;
    object->u.cfunc.cproto = JS_CFUNC_generic_magic;
    object->u.cfunc.magic = magic;
    return true;
}
