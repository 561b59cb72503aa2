/* The parts of objects, shapes and strings that Rust reads in place. */

LAYOUT_RECORD("size", REFERENCE_COUNT_DISTANCE, sizeof(JSMallocBlockHeader) - offsetof(JSMallocBlockHeader, ref_count));
LAYOUT_OFFSET(CONTEXT_POLL_COUNTER, JSContext, interrupt_counter);

LAYOUT_OFFSET(OBJECT_CLASS, JSObject, class_id);
LAYOUT_OFFSET(OBJECT_SHAPE, JSObject, shape);
LAYOUT_OFFSET(OBJECT_PROPERTIES, JSObject, prop);
LAYOUT_OFFSET(OBJECT_BOXED_VALUE, JSObject, u.object_data);
LAYOUT_OFFSET(OBJECT_ELEMENTS, JSObject, u.array.u.values);
LAYOUT_OFFSET(OBJECT_ELEMENT_COUNT, JSObject, u.array.count);
LAYOUT_BITS(OBJECT_IS_DENSE, JSObject, fast_array);

LAYOUT_OFFSET(SHAPE_COUNT, JSShape, prop_count);

LAYOUT_SIZE(STRING_HEADER, JSString);
LAYOUT_BITS(STRING_LENGTH, JSString, len);
LAYOUT_BITS(STRING_IS_WIDE, JSString, is_wide_char);
LAYOUT_BITS(STRING_KIND, JSString, kind);
LAYOUT_NUMBER(JS_STRING_KIND_NORMAL);

LAYOUT_NUMBER(JS_CLASS_OBJECT);
LAYOUT_NUMBER(JS_CLASS_ARRAY);
LAYOUT_NUMBER(JS_CLASS_ERROR);
LAYOUT_NUMBER(JS_CLASS_NUMBER);
LAYOUT_NUMBER(JS_CLASS_STRING);
LAYOUT_NUMBER(JS_CLASS_BOOLEAN);
LAYOUT_NUMBER(JS_CLASS_SYMBOL);
LAYOUT_NUMBER(JS_CLASS_BIG_INT);
LAYOUT_NUMBER(JS_CLASS_DATE);
LAYOUT_NUMBER(JS_CLASS_RAWJSON);

/* Rust reads an object's properties as an array of values. */
_Static_assert(sizeof(JSProperty) == sizeof(JSValue), "a data property is its value alone");

/* A string whose units the caller fills in, or an exception if it is too long. */
JSValue engine_new_string(JSContext *ctx, size_t length, bool is_wide)
{
    if (length > JS_STRING_LEN_MAX)
        return JS_ThrowRangeError(ctx, "Invalid string length");
    JSString *string = js_alloc_string(ctx, length, is_wide);
    if (!is_wide)
        str8(string)[length] = '\0';
    return JS_MKPTR(JS_TAG_STRING, string);
}

const void *engine_string_units(JSString *string)
{
    return strv(string);
}

/* A new reference to the shape of `object`, if that shape can be shared and has exactly `keys`, all as ordinary data. */
JSShape *engine_plain_shape(JSObject *object, const JSAtom *keys, size_t count)
{
    JSShape *shape = object->shape;
    if (!shape->is_hashed || (size_t)shape->prop_count != count)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        JSShapeProperty *property = &get_shape_prop(shape)[i];
        if (property->atom != keys[i] || property->flags != JS_PROP_C_W_E)
            return NULL;
    }
    return js_dup_shape(shape);
}

void engine_release_shape(JSRuntime *rt, JSShape *shape)
{
    js_free_shape(rt, shape);
}

/* A plain object that takes over one of `values` for each of the shape's keys. */
JSValue engine_object_from_shape(JSContext *ctx, JSShape *shape, JSValue *values)
{
    JSObject *p = allocate_plain_object(ctx->rt, js_dup_shape(shape), shape->prop_count);
    for (int i = 0; i < shape->prop_count; i++)
        p->prop[i].u.value = by_halves(values[i]);
    return JS_MKPTR(JS_TAG_OBJECT, p);
}
