/* Makes literals and grows arrays for compiled code. None of these runs guest code or throws. */

/* An object literal with all of its keys, which are the atoms of the `count` sites after this one, set to undefined.
   It has the room that the interpreter would give it, for `expected` keys, which is at least `count`. */
JSObject *jit_new_literal(JSContext *ctx, JitSite *site, int64_t count, int64_t expected)
{
    JSObject *p;
    if (likely(site->constant)) {
        JSShape *shape = js_dup_shape((JSShape *)(uintptr_t)site->constant);
        p = allocate_plain_object(ctx->rt, shape, expected);
        for (int64_t i = 0; i < count; i++)
            p->prop[i].u.value = JS_UNDEFINED;
        return p;
    }
    JSValue object = engine_new_literal(ctx, expected);
    for (int64_t i = 1; i <= count; i++)
        JS_DefinePropertyValue(ctx, object, site[i].atom, JS_UNDEFINED, JS_PROP_C_W_E);
    p = JS_VALUE_GET_OBJ(object);
    /* A key may stand twice. */
    if (p->shape->prop_count != count) {
        JS_FreeValue(ctx, object);
        return NULL;
    }
    if (p->shape->is_hashed)
        site->constant = (uintptr_t)js_dup_shape(p->shape);
    return p;
}

void jit_forget_literal(JSContext *ctx, uint64_t shape)
{
    js_free_shape(ctx->rt, (JSShape *)(uintptr_t)shape);
}

/* The caller stores the elements. */
JSObject *jit_new_array(JSContext *ctx, int64_t count)
{
    JSObject *array = new_array_with_room(ctx, count);
    set_element_count(array, count);
    return array;
}

/* Where to store element `index` of an array, which is added, as undefined, if it directly follows the dense ones. */
JSValue *jit_append_element(JSContext *ctx, JSObject *p, int64_t index)
{
    /* With this shape it has the usual prototype, and a length that can be written. */
    bool is_plain = p->fast_array && p->shape == ctx->array_shape && JS_VALUE_GET_TAG(p->prop[0].u.value) == JS_TAG_INT;
    if (!is_plain || !can_grow(ctx, p) || index != p->u.array.count || index == INT32_MAX)
        return NULL;
    JSValue *element = engine_append_element(ctx->rt, p);
    *element = JS_UNDEFINED;
    return element;
}
