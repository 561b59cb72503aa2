/* What `free_object` does for a plain object or a dense array that is in no cycle, and that no weak reference knows. */
static inline bool engine_free_ordinary(JSRuntime *rt, JSObject *p)
{
    bool is_array = p->class_id == JS_CLASS_ARRAY && p->fast_array;
    if ((p->class_id != JS_CLASS_OBJECT && !is_array) || p->first_weak_ref)
        return false;
    JSShape *shape = p->shape;
    JSShapeProperty *entry = get_shape_prop(shape);
    for (JSProperty *property = p->prop, *end = property + shape->prop_count; property < end; property++, entry++)
        free_property(rt, property, entry->flags);
    engine_free_property_block(rt, p);
    if (is_array) {
        for (JSValue *element = p->u.array.u.values, *end = element + p->u.array.count; element < end; element++)
            JS_FreeValueRT(rt, *element);
        engine_free_element_block(rt, p);
    }
    js_free_shape(rt, shape);
    remove_gc_object(&p->header);
    js_arena_free(rt, p);
    return true;
}

/* For a value whose count has just reached zero. Most are strings that hold nothing else. */
static no_inline void engine_free_value(JSRuntime *rt, JSValue value)
{
    JSString *string = JS_VALUE_GET_PTR(value);
    if (JS_VALUE_GET_TAG(value) == JS_TAG_STRING && string->atom_type == 0 && string->kind == JS_STRING_KIND_NORMAL &&
        string->hash_next != JS_STRING_HAS_ATTACHMENT)
        js_arena_free(rt, string);
    else
        js_free_value_rt(rt, value);
}
