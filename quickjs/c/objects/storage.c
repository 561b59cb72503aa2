/* Where an object keeps its properties. The first ones lie in the object's own block, so most objects are one
   allocation. They move to a block of their own when they outgrow it.

     plain object   | header | properties                |    It has no use for the union that ends the header.
     short array    | header | union | length | elements |
     any other      | header | union | properties        |                                                          */

/* For an object that starts empty, and whose size is not known yet. */
#define PLAIN_OBJECT_CAPACITY 4

/* Code that used a plain object's union would compile, and corrupt its first properties. So the checked build keeps the
   union, and fills it with a pattern that is no pointer and must not change. */
#ifdef NDEBUG
#define PLAIN_HEADER_SIZE offsetof(JSObject, u)
#else
#define PLAIN_HEADER_SIZE sizeof(JSObject)
#endif
#define UNUSED_UNION 0xA5

static inline size_t object_header_size(JSClassID class_id)
{
    return class_id == JS_CLASS_OBJECT ? PLAIN_HEADER_SIZE : sizeof(JSObject);
}

static inline void check_union_is_unused(JSObject *p)
{
    for (size_t i = offsetof(JSObject, u); p->class_id == JS_CLASS_OBJECT && i < PLAIN_HEADER_SIZE; i++)
        assert(((uint8_t *)p)[i] == UNUSED_UNION && "a plain object has no union");
}

static inline JSProperty *inner_properties(JSObject *p)
{
    return (JSProperty *)((char *)p + object_header_size(p->class_id));
}

/* Takes over a reference to `shape`. The block has room for `capacity` properties, not yet set, and then for
   `element_count` values. */
static inline JSObject *allocate_object(JSRuntime *rt, JSShape *shape, JSClassID class_id, uint32_t capacity,
                                        uint32_t element_count)
{
    size_t header_size = object_header_size(class_id);
    JSObject *p = js_arena_malloc(rt, header_size + ((size_t)capacity + element_count) * sizeof(JSValue));
    memset(p, 0, offsetof(JSObject, u));
    if (header_size == sizeof(JSObject))
        memset(&p->u, class_id == JS_CLASS_OBJECT ? UNUSED_UNION : 0, sizeof(p->u));
    p->extensible = true;
    p->class_id = class_id;
    p->prop_capacity = capacity;
    p->shape = shape;
    p->prop = (JSProperty *)((char *)p + header_size);
    JS_REF_COUNT(p) = 1;
    add_gc_object(rt, &p->header, JS_GC_OBJ_TYPE_JS_OBJECT);
    return p;
}

/* Takes over a reference to `shape`. The object is expected to get `count` properties, or zero if that is not known. */
static inline JSObject *allocate_plain_object(JSRuntime *rt, JSShape *shape, uint32_t count)
{
    /* Two properties cover the union, which the engine clears when it frees any object. */
    return allocate_object(rt, shape, JS_CLASS_OBJECT, count ? max_uint32(count, 2) : PLAIN_OBJECT_CAPACITY, 0);
}

/* The same for any class, with as much room as such an object is likely to need. */
static inline JSObject *engine_allocate_object(JSRuntime *rt, JSShape *shape, JSClassID class_id)
{
    /* A shape that is not shared was made for this object, with room for what it is going to get. */
    uint32_t count = shape->is_hashed ? shape->prop_count : shape->prop_size;
    switch (class_id) {
    case JS_CLASS_OBJECT:
        return allocate_plain_object(rt, shape, count);
    case JS_CLASS_ARRAY:
        count = max_uint32(count, 1); /* `length` */
        break;
    case JS_CLASS_C_FUNCTION:
    case JS_CLASS_C_FUNCTION_DATA:
    case JS_CLASS_BYTECODE_FUNCTION:
    case JS_CLASS_BOUND_FUNCTION:
    case JS_CLASS_PROMISE_RESOLVE_FUNCTION:
    case JS_CLASS_PROMISE_REJECT_FUNCTION:
        count = max_uint32(count, 2); /* `length` and `name` */
        break;
    }
    return allocate_object(rt, shape, class_id, count, 0);
}

static no_inline void move_properties(JSRuntime *rt, JSObject *p, uint32_t capacity)
{
    engine_note_change(rt, p);
    size_t size = (size_t)capacity * sizeof(JSProperty);
    if (p->prop == inner_properties(p)) {
        JSProperty *moved = js_arena_malloc(rt, size);
        for (int i = 0; i < p->shape->prop_count; i++)
            moved[i] = p->prop[i];
        p->prop = moved;
    } else {
        p->prop = js_arena_realloc(rt, p->prop, size);
    }
    p->prop_capacity = capacity;
}

/* Makes room for `count` properties in all. */
static inline void engine_reserve_properties(JSRuntime *rt, JSObject *p, uint32_t count)
{
    if (unlikely(count > p->prop_capacity))
        move_properties(rt, p, max_uint32(count, p->prop_capacity + p->prop_capacity / 2 + 2));
}

static void engine_shrink_properties(JSRuntime *rt, JSObject *p, uint32_t capacity)
{
    if (p->prop != inner_properties(p) && capacity < p->prop_capacity)
        move_properties(rt, p, capacity);
}

static inline void engine_free_property_block(JSRuntime *rt, JSObject *p)
{
    check_union_is_unused(p);
    if (p->prop != inner_properties(p))
        js_arena_free(rt, p->prop);
}
