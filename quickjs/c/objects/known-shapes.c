/* Objects that the engine makes all the time are made in one step, from shapes that the context keeps. */

typedef enum {
    KNOWN_EMPTY,
    KNOWN_ITERATOR_RESULT,
    KNOWN_ARRAY_ITERATOR,
    KNOWN_STRING_ITERATOR,
    KNOWN_FUNCTION,
    KNOWN_CONSTRUCTOR,
    KNOWN_ASYNC_FUNCTION,
    KNOWN_DATE,
    KNOWN_COUNT,
} KnownShape;

_Static_assert(KNOWN_COUNT <= countof(((JSContext *)0)->known_shapes), "the context has room for each");

static const JSShapeProperty iterator_result_properties[] = {
    { .atom = JS_ATOM_value, .flags = JS_PROP_C_W_E },
    { .atom = JS_ATOM_done, .flags = JS_PROP_C_W_E },
};

static const JSShapeProperty function_properties[] = {
    { .atom = JS_ATOM_length, .flags = JS_PROP_CONFIGURABLE },
    { .atom = JS_ATOM_name, .flags = JS_PROP_CONFIGURABLE },
    { .atom = JS_ATOM_prototype, .flags = JS_PROP_WRITABLE | JS_PROP_AUTOINIT },
};

static const struct {
    JSClassID class_id;
    const JSShapeProperty *properties;
    int count;
} known_objects[KNOWN_COUNT] = {
    [KNOWN_EMPTY] = { JS_CLASS_OBJECT, NULL, 0 },
    [KNOWN_ITERATOR_RESULT] = { JS_CLASS_OBJECT, iterator_result_properties, 2 },
    [KNOWN_ARRAY_ITERATOR] = { JS_CLASS_ARRAY_ITERATOR, NULL, 0 },
    [KNOWN_STRING_ITERATOR] = { JS_CLASS_STRING_ITERATOR, NULL, 0 },
    [KNOWN_FUNCTION] = { JS_CLASS_BYTECODE_FUNCTION, function_properties, 2 },
    [KNOWN_CONSTRUCTOR] = { JS_CLASS_BYTECODE_FUNCTION, function_properties, 3 },
    [KNOWN_ASYNC_FUNCTION] = { JS_CLASS_ASYNC_FUNCTION, function_properties, 2 },
    [KNOWN_DATE] = { JS_CLASS_DATE, NULL, 0 },
};

static no_inline void make_known_shape(JSContext *ctx, KnownShape kind)
{
    JSObject *prototype = JS_VALUE_GET_OBJ(ctx->class_proto[known_objects[kind].class_id]);
    ctx->known_shapes[kind] =
        shape_with(ctx, prototype, known_objects[kind].properties, known_objects[kind].count, JS_ATOM_NULL);
}

/* A new reference. */
static inline JSShape *known_shape(JSContext *ctx, KnownShape kind)
{
    if (unlikely(!ctx->known_shapes[kind]))
        make_known_shape(ctx, kind);
    return js_dup_shape(ctx->known_shapes[kind]);
}

/* The caller sets the properties. */
static inline JSObject *new_known_object(JSContext *ctx, KnownShape kind)
{
    return allocate_object(ctx->rt, known_shape(ctx, kind), known_objects[kind].class_id, known_objects[kind].count, 0);
}

/* An empty object with room for `count` properties. */
static inline JSValue engine_new_literal(JSContext *ctx, uint32_t count)
{
    return JS_MKPTR(JS_TAG_OBJECT, allocate_plain_object(ctx->rt, known_shape(ctx, KNOWN_EMPTY), count));
}

static inline JSValue engine_new_empty_object(JSContext *ctx)
{
    return engine_new_literal(ctx, 0);
}

/* The operand of the `special_object` that starts a literal with `count` keys. */
static inline uint8_t engine_literal_operand(uint32_t count, bool has_spread)
{
    uint32_t expected = has_spread ? max_uint32(count, PLAIN_OBJECT_CAPACITY) : count;
    return min_uint32(OP_SPECIAL_OBJECT_LITERAL + expected, UINT8_MAX);
}

/* The `this` of a constructor, with room for as many properties as its last instance got. */
static inline JSValue engine_new_instance(JSContext *ctx, JSValueConst new_target)
{
    JSFunctionBytecode *code = JS_GetFunctionBytecode(new_target);
    JSObject *prototype = code ? own_object(new_target, JS_ATOM_prototype) : NULL;
    JSShape *shape = prototype ? find_hashed_shape_proto(ctx->rt, prototype) : NULL;
    if (!shape)
        return js_create_from_ctor(ctx, new_target, JS_CLASS_OBJECT);
    return JS_MKPTR(JS_TAG_OBJECT, allocate_plain_object(ctx->rt, js_dup_shape(shape), code->instance_size));
}

/* Passes on what a constructor has made. The instance is complete unless a derived class has asked for it. */
static inline JSValue engine_note_instance(JSValueConst constructor, JSValueConst new_target, JSValue instance)
{
    if (JS_IsObject(instance) && object_or_null(new_target) == JS_VALUE_GET_OBJ(constructor)) {
        int count = JS_VALUE_GET_OBJ(instance)->shape->prop_count;
        JS_GetFunctionBytecode(constructor)->instance_size = min_int(count, UINT8_MAX);
    }
    return instance;
}

/* Takes over `value`. */
static JSValue js_create_iterator_result(JSContext *ctx, JSValue value, bool done)
{
    JSObject *result = new_known_object(ctx, KNOWN_ITERATOR_RESULT);
    result->prop[0].u.value = value;
    result->prop[1].u.value = js_bool(done);
    return JS_MKPTR(JS_TAG_OBJECT, result);
}

JSValue engine_new_date(JSContext *ctx, double time)
{
    JSObject *date = new_known_object(ctx, KNOWN_DATE);
    date->u.object_data = js_float64(time_clip(time));
    return JS_MKPTR(JS_TAG_OBJECT, date);
}

/* The object of a function that is not a generator, with its properties but not yet its code. */
static inline JSValue engine_new_function(JSContext *ctx, JSFunctionBytecode *code)
{
    JSObject *function;
    if (code->func_kind == JS_FUNC_ASYNC) {
        function = new_known_object(ctx, KNOWN_ASYNC_FUNCTION);
    } else if (code->has_prototype) {
        function = new_known_object(ctx, KNOWN_CONSTRUCTOR);
        function->is_constructor = true;
        function->prop[2].u.init.realm_and_id = (uintptr_t)JS_DupContext(ctx) | JS_AUTOINIT_ID_PROTOTYPE;
        function->prop[2].u.init.opaque = NULL;
    } else {
        function = new_known_object(ctx, KNOWN_FUNCTION);
    }
    bool has_name = code->func_name != JS_ATOM_NULL;
    function->prop[0].u.value = js_int32(code->defined_arg_count);
    function->prop[1].u.value = has_name ? JS_AtomToString(ctx, code->func_name) : js_empty_string(ctx->rt);
    return JS_MKPTR(JS_TAG_OBJECT, function);
}
