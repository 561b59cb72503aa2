/* Where a dense array keeps its elements: a few in its own block, and more in a block of their own. That block can
   have room before the first element too, so that `shift` and `unshift` need not move the others.

     | skipped | count       | free |
               ^ values      size counts from `values` to the end                                                   */

#define INNER_ELEMENTS_MAX 8
/* The room that an empty array gets for its first element. Many stay this short. */
#define FIRST_ELEMENTS 4
/* From this many elements an array grows in smaller steps, since its unused room counts against the run. */
#define LARGE_ARRAY (1 << 19)
/* Up to here, a length that was asked for, as by `new Array(n)`, is taken to be meant. */
#define MEANT_LENGTH_MAX (8 * 1024 * 1024)

static inline JSValue *inner_elements(JSObject *array)
{
    return (JSValue *)(array + 1) + 1;
}

static inline void engine_free_element_block(JSRuntime *rt, JSObject *array)
{
    JSValue *block = array->u.array.u.values - array->u.array.skipped;
    if (block && block != inner_elements(array))
        js_arena_free(rt, block);
    array->u.array.skipped = 0;
}

/* Gives the array room for `before` elements in front of its first, and for `size` from there on. */
static no_inline void move_elements(JSRuntime *rt, JSObject *array, uint32_t before, uint32_t size)
{
    JSValue *values = array->u.array.u.values;
    JSValue *block = values - array->u.array.skipped;
    size_t bytes = ((size_t)before + size) * sizeof(JSValue);
    if (block && block != inner_elements(array) && before == array->u.array.skipped) {
        block = js_arena_realloc(rt, block, bytes);
    } else {
        block = js_arena_malloc(rt, bytes);
        if (values)
            memcpy(block + before, values, array->u.array.count * sizeof(JSValue));
        engine_free_element_block(rt, array);
    }
    array->u.array.u.values = block + before;
    array->u.array.skipped = before;
    array->u.array.u1.size = size;
}

static inline uint32_t spare_room_for(uint32_t count)
{
    return count < LARGE_ARRAY ? count / 2 + 8 : count / 8;
}

/* An empty array gets what it needs, or what its length announces. One that grows is likely to again, and gets more. */
static no_inline void grow_elements(JSRuntime *rt, JSObject *array, uint32_t count)
{
    uint32_t held = array->u.array.count;
    uint32_t size = max_uint32(count, held + spare_room_for(held));
    if (held == 0) {
        JSValue length = array->prop[0].u.value;
        bool is_meant = JS_VALUE_GET_TAG(length) == JS_TAG_INT && JS_VALUE_GET_INT(length) <= MEANT_LENGTH_MAX;
        uint32_t announced = max_uint32(count, is_meant ? JS_VALUE_GET_INT(length) : 0);
        size = announced > 1 ? announced : FIRST_ELEMENTS;
    }
    /* A queue leaves a growing gap in front, which is dropped once it outweighs the elements. */
    move_elements(rt, array, array->u.array.skipped > held ? 0 : array->u.array.skipped, size);
}

/* Makes room for `count` elements in all. */
static inline void engine_reserve_elements(JSRuntime *rt, JSObject *array, uint32_t count)
{
    if (unlikely(count > array->u.array.u1.size))
        grow_elements(rt, array, count);
}

/* Adds an element after a dense array's last, and gives its place, which the caller fills. */
static inline JSValue *engine_append_element(JSRuntime *rt, JSObject *array)
{
    uint32_t count = array->u.array.count + 1;
    engine_reserve_elements(rt, array, count);
    array->u.array.count = count;
    JSValue *length = &array->prop[0].u.value;
    if (JS_VALUE_GET_TAG(*length) == JS_TAG_INT && JS_VALUE_GET_INT(*length) < count)
        *length = js_int32(count);
    return &array->u.array.u.values[count - 1];
}

static inline void set_element_count(JSObject *array, uint32_t count)
{
    array->u.array.count = count;
    array->prop[0].u.value = js_int32(count);
}

/* Moves the start of the array by `distance` places, which must be within its block. */
static inline void move_array_start(JSObject *array, int32_t distance)
{
    array->u.array.u.values += distance;
    array->u.array.skipped += distance;
    array->u.array.u1.size -= distance;
    set_element_count(array, array->u.array.count - distance);
}

/* An empty array with room for exactly `size` elements. */
static inline JSObject *new_array_with_room(JSContext *ctx, uint32_t size)
{
    uint32_t inner_size = size <= INNER_ELEMENTS_MAX ? size : 0;
    JSObject *array = allocate_object(ctx->rt, js_dup_shape(ctx->array_shape), JS_CLASS_ARRAY, 1, inner_size);
    array->is_exotic = true;
    array->fast_array = true;
    array->prop[0].u.value = js_int32(0);
    array->u.array.u1.size = size;
    if (size <= INNER_ELEMENTS_MAX)
        array->u.array.u.values = inner_elements(array);
    else
        array->u.array.u.values = js_arena_malloc(ctx->rt, (size_t)size * sizeof(JSValue));
    return array;
}

static inline void copy_values(JSValue *to, const JSValue *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] = js_dup(from[i]);
}

/* Takes over `values`. */
static inline JSValue engine_array_taking(JSContext *ctx, uint32_t count, const JSValue *values)
{
    JSObject *array = new_array_with_room(ctx, count);
    for (uint32_t i = 0; i < count; i++)
        array->u.array.u.values[i] = by_halves(values[i]);
    set_element_count(array, count);
    return JS_MKPTR(JS_TAG_OBJECT, array);
}

static inline JSValue engine_array_copying(JSContext *ctx, uint32_t count, const JSValue *values)
{
    JSObject *array = new_array_with_room(ctx, count);
    copy_values(array->u.array.u.values, values, count);
    set_element_count(array, count);
    return JS_MKPTR(JS_TAG_OBJECT, array);
}
