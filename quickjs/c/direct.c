/* What src/engine/direct.rs needs to put a direct path in front of a built-in, and to know when it may be taken. */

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

/* A copy of an object's properties. It is never freed, and holds their values, so that no address is used again. */
typedef struct {
    JSObject *object;
    int count;
    JSShapeProperty *keys;
    JSProperty *values;
} EngineSnapshot;

EngineSnapshot *engine_take_snapshot(JSContext *ctx, JSValue value)
{
    JSObject *object = JS_VALUE_GET_OBJ(js_dup(value));
    int count = object->shape->prop_count;
    for (int i = 0; i < count; i++) {
        /* This also makes the functions that the engine makes on first use. */
        JSPropertyDescriptor held;
        JS_GetOwnPropertyInternal(ctx, &held, object, get_shape_prop(object->shape)[i].atom);
    }
    EngineSnapshot *snapshot = js_malloc(ctx, sizeof(*snapshot));
    snapshot->object = object;
    snapshot->count = count;
    snapshot->keys = js_malloc(ctx, count * sizeof(JSShapeProperty));
    snapshot->values = js_malloc(ctx, count * sizeof(JSProperty));
    memcpy(snapshot->keys, get_shape_prop(object->shape), count * sizeof(JSShapeProperty));
    memcpy(snapshot->values, object->prop, count * sizeof(JSProperty));
    return snapshot;
}

/* Properties that were added since make no difference, unless the shape's table of keys had to grow for them. */
bool engine_matches_snapshot(const EngineSnapshot *snapshot)
{
    JSObject *object = snapshot->object;
    return object->shape->prop_count >= snapshot->count
        && !memcmp(snapshot->values, object->prop, snapshot->count * sizeof(JSProperty))
        && !memcmp(snapshot->keys, get_shape_prop(object->shape), snapshot->count * sizeof(JSShapeProperty));
}
