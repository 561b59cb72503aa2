/* `new Set(array)` and `new Map(pairs)`, with no iterator and no call for each element. */

static bool are_all_pairs(JSObject *array)
{
    for (uint32_t i = 0; i < array->u.array.count; i++) {
        JSObject *pair = object_of_class(array->u.array.u.values[i], JS_CLASS_ARRAY);
        if (!pair || pair->u.array.count < 2)
            return false;
    }
    return true;
}

/* `magic` is the constructor's, and `adder` is the new collection's `add` or `set`. */
static bool engine_fill_collection(JSContext *ctx, JSValueConst collection, int magic, JSValueConst adder, JSValueConst source)
{
    JSObject *method = object_of_class(adder, JS_CLASS_C_FUNCTION);
    JSObject *array = dense_array(source);
    if (!method || method->u.cfunc.c_function.generic_magic != js_map_set || method->u.cfunc.magic != magic)
        return false;
    /* A weak collection may refuse a key. */
    if ((magic & MAGIC_WEAK) || !array || !engine_iterates_by_index(ctx, array))
        return false;
    bool is_set = magic & MAGIC_SET;
    if (!is_set && !are_all_pairs(array))
        return false;
    for (JSValue *element = array->u.array.u.values, *end = element + array->u.array.count; element < end; element++) {
        JSValueConst *entry = is_set ? element : JS_VALUE_GET_OBJ(*element)->u.array.u.values;
        JS_FreeValue(ctx, js_map_set(ctx, collection, is_set ? 1 : 2, entry, magic));
    }
    return true;
}
