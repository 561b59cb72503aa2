/* The shorter ways to free plain strings, plain objects and dense arrays, which most values are. */

/* What lies deeper in an object waits on the engine's list, so that the stack stays small. */
#define FREEING_DEPTH_MAX 4

/* Whether it is a string that holds nothing else. */
static inline bool is_plain_string(JSValue value)
{
    JSString *string = JS_VALUE_GET_PTR(value);
    return JS_VALUE_GET_TAG(value) == JS_TAG_STRING && string->atom_type == 0 && string->kind == JS_STRING_KIND_NORMAL &&
           string->hash_next != JS_STRING_HAS_ATTACHMENT;
}

static inline bool is_freed_simply(JSObject *p)
{
    return (p->class_id == JS_CLASS_OBJECT || (p->class_id == JS_CLASS_ARRAY && p->fast_array)) && !p->first_weak_ref;
}

static void free_simply(JSRuntime *rt, JSObject *p, int depth);

static force_inline void release_member(JSRuntime *rt, JSValue value, int depth)
{
    if (!JS_VALUE_HAS_REF_COUNT(value) || --JS_REF_COUNT(JS_VALUE_GET_PTR(value)) > 0)
        return;
    if (is_plain_string(value))
        js_arena_free(rt, JS_VALUE_GET_PTR(value));
    else if (depth < FREEING_DEPTH_MAX && JS_IsObject(value) && is_freed_simply(JS_VALUE_GET_OBJ(value)))
        free_simply(rt, JS_VALUE_GET_OBJ(value), depth + 1);
    else
        js_free_value_rt(rt, value);
}

/* What `free_object` does for such an object, when it is in no cycle. */
static void free_simply(JSRuntime *rt, JSObject *p, int depth)
{
    JSShape *shape = p->shape;
    JSShapeProperty *entry = get_shape_prop(shape);
    for (JSProperty *property = p->prop, *end = property + shape->prop_count; property < end; property++, entry++) {
        if (unlikely(entry->flags & JS_PROP_TMASK))
            free_property(rt, property, entry->flags);
        else
            release_member(rt, property->u.value, depth);
    }
    engine_free_property_block(rt, p);
    if (p->class_id == JS_CLASS_ARRAY) {
        for (JSValue *element = p->u.array.u.values, *end = element + p->u.array.count; element < end; element++)
            release_member(rt, *element, depth);
        engine_free_element_block(rt, p);
    }
    js_free_shape(rt, shape);
    remove_gc_object(&p->header);
    js_arena_free(rt, p);
}

/* For an object whose count has reached zero outside a collection of cycles. */
static inline void engine_free_object(JSRuntime *rt, JSObject *p)
{
    if (is_freed_simply(p))
        free_simply(rt, p, 0);
    else
        free_object(rt, p);
}

/* Without a turn on the engine's list, where only what the object leaves behind has to wait. */
static no_inline void free_at_once(JSRuntime *rt, JSObject *p)
{
    rt->gc_phase = JS_GC_PHASE_DECREF;
    engine_free_object(rt, p);
    rt->gc_phase = JS_GC_PHASE_NONE;
    if (!list_empty(&rt->gc_zero_ref_count_list))
        free_zero_refcount(rt);
}

/* For a value whose count has just reached zero. */
static no_inline void engine_free_value(JSRuntime *rt, JSValue value)
{
    if (is_plain_string(value))
        js_arena_free(rt, JS_VALUE_GET_PTR(value));
    else if (JS_IsObject(value) && rt->gc_phase == JS_GC_PHASE_NONE)
        free_at_once(rt, JS_VALUE_GET_OBJ(value));
    else
        js_free_value_rt(rt, value);
}
