/* Arrays with holes, such as one that starts at 1 or is filled from its end. The engine would make each a table of
   properties for good. Here it keeps its elements in a row, with a mark in each hole, and is dense again once the holes
   are filled. To the rest of the engine it is an exotic object that is not dense, so no path for dense arrays ever
   meets a mark. It becomes a table only when it is very sparse, or is used in an unusual way. */

#define HOLE JS_UNINITIALIZED

/* A row may be this long however few elements it has, or `HOLES_PER_ELEMENT` longer for each. */
#define FREE_ROW_LENGTH 1024
#define HOLES_PER_ELEMENT 8

typedef struct Row {
    JSValue *values;
    uint32_t size;
    /* How many of `values` are set, to an element or to a hole, and how many of those are elements. */
    uint32_t end;
    uint32_t present;
} Row;

/* The row of an array with holes, and NULL for any other object. */
static inline Row *row_of(JSObject *p)
{
    return p->class_id == JS_CLASS_ARRAY && !p->fast_array ? p->u.array.u.ptr : NULL;
}

static inline JSValue *element_in(Row *row, uint32_t index)
{
    return index < row->end && !JS_IsUninitialized(row->values[index]) ? &row->values[index] : NULL;
}

static Row *open_row(JSRuntime *rt, JSObject *array)
{
    JSValue *values = array->u.array.u.values;
    if (!values || values == inner_elements(array) || array->u.array.skipped)
        move_elements(rt, array, 0, array->u.array.count + 1);
    Row *row = js_arena_malloc(rt, sizeof(*row));
    *row = (Row){ array->u.array.u.values, array->u.array.u1.size, array->u.array.count, array->u.array.count };
    array->fast_array = false;
    array->u.array.u.ptr = row;
    array->u.array.count = array->u.array.u1.size = 0;
    return row;
}

static inline void close_row_if_full(JSContext *ctx, JSObject *array, Row *row)
{
    if (row->present < row->end || array->shape != ctx->array_shape)
        return;
    array->fast_array = true;
    array->u.array.u.values = row->values;
    array->u.array.u1.size = row->size;
    array->u.array.count = row->end;
    js_arena_free(ctx->rt, row);
}

/* Leaves the elements to the engine, as properties. It does nothing to an object without a row. */
static void engine_spill_row(JSContext *ctx, JSObject *array)
{
    Row *row = row_of(array);
    if (!row)
        return;
    array->u.array.u.ptr = NULL;
    js_shape_prepare_update(ctx, array, NULL);
    for (uint32_t i = 0; i < row->end; i++) {
        if (!element_in(row, i))
            continue;
        /* Only an array of many gigabytes has more elements than a shape can have keys. */
        JSProperty *property = add_property(ctx, array, __JS_AtomFromUInt32(i), JS_PROP_C_W_E);
        if (property)
            property->u.value = row->values[i];
    }
    js_arena_free(ctx->rt, row->values);
    js_arena_free(ctx->rt, row);
}

static void extend_row(JSRuntime *rt, Row *row, uint32_t end, uint32_t length)
{
    if (end > row->size) {
        row->size = end + spare_room_for(end);
        if (end <= length)
            row->size = min_uint32(row->size, length);
        row->values = js_arena_realloc(rt, row->values, (size_t)row->size * sizeof(JSValue));
    }
    while (row->end < end)
        row->values[row->end++] = HOLE;
}

/* Defines an element that an extensible array with the plain shape lacks, unless the array would become too sparse.
   Takes over `value` if it does. */
static bool add_to_row(JSContext *ctx, JSObject *array, uint32_t index, JSValue value)
{
    if (index >= INT32_MAX / 2 || JS_VALUE_GET_TAG(array->prop[0].u.value) != JS_TAG_INT)
        return false;
    uint32_t length = JS_VALUE_GET_INT(array->prop[0].u.value);
    Row *row = row_of(array);
    if (!row || index >= row->end) {
        uint64_t present = row ? row->present : array->u.array.count;
        bool is_meant = index < length && length <= MEANT_LENGTH_MAX;
        if (!is_meant && index > FREE_ROW_LENGTH + present * HOLES_PER_ELEMENT)
            return false;
        row = row ? row : open_row(ctx->rt, array);
        extend_row(ctx->rt, row, index + 1, length);
    }
    row->values[index] = value;
    row->present++;
    if (index >= length)
        array->prop[0].u.value = js_int32(index + 1);
    close_row_if_full(ctx, array, row);
    return true;
}

/* Reads from an array's row. A hole reads as `HOLE`, and only if no prototype could have that index. */
static inline bool read_from_row(JSContext *ctx, JSObject *p, uint32_t index, JSValue *value)
{
    Row *row = row_of(p);
    JSValue *element = row ? element_in(row, index) : NULL;
    *value = element ? js_dup(*element) : HOLE;
    bool has_no_more = row || (p->fast_array && index >= p->u.array.count);
    return element || (has_no_more && p->shape == ctx->array_shape && inherits_no_elements(ctx));
}

/* `array[index] = value`, for an index past the dense elements. Takes over `value` if it does. */
static bool engine_set_in_row(JSContext *ctx, JSObject *array, uint32_t index, JSValue value)
{
    Row *row = row_of(array);
    JSValue *element = row ? element_in(row, index) : NULL;
    if (element) {
        set_value(ctx, element, value);
        return true;
    }
    return array->shape == ctx->array_shape && can_grow(ctx, array) && add_to_row(ctx, array, index, value);
}

/* Defines an array's element as ordinary data, where that leaves a hole or the array has a row. Anything else that is
   defined at an index makes an array with a row a table. */
static bool engine_define_in_row(JSContext *ctx, JSObject *array, JSAtom atom, JSValueConst value, int flags)
{
    uint32_t index;
    if (!JS_AtomIsArrayIndex(ctx, &index, atom) || (array->fast_array && index <= array->u.array.count))
        return false;
    Row *row = row_of(array);
    JSValue *element = row ? element_in(row, index) : NULL;
    bool is_data = (flags & JS_PROP_HAS_VALUE) && get_prop_flags(flags, element ? JS_PROP_C_W_E : 0) == JS_PROP_C_W_E;
    if (is_data && element) {
        set_value(ctx, element, js_dup(value));
        return true;
    }
    if (is_data && array->shape == ctx->array_shape && array->extensible && add_to_row(ctx, array, index, value)) {
        js_dup(value);
        return true;
    }
    engine_spill_row(ctx, array);
    return false;
}

/* Deleting one of a dense array's elements leaves a hole. */
static bool engine_open_row(JSContext *ctx, JSObject *p)
{
    return p->shape == ctx->array_shape && open_row(ctx->rt, p);
}

static void engine_truncate_row(JSContext *ctx, JSObject *array, uint32_t length)
{
    Row *row = row_of(array);
    if (!row)
        return;
    while (row->end > length) {
        JSValue value = row->values[--row->end];
        row->present -= !JS_IsUninitialized(value);
        JS_FreeValue(ctx, value);
    }
    close_row_if_full(ctx, array, row);
}

static void engine_mark_row(JSRuntime *rt, JSObject *array, JS_MarkFunc *mark)
{
    Row *row = row_of(array);
    for (uint32_t i = 0; row && i < row->end; i++)
        JS_MarkValue(rt, row->values[i], mark);
}

static inline void engine_free_row(JSRuntime *rt, JSObject *array)
{
    Row *row = row_of(array);
    if (likely(!row))
        return;
    array->u.array.u.ptr = NULL;
    for (uint32_t i = 0; i < row->end; i++)
        JS_FreeValueRT(rt, row->values[i]);
    js_arena_free(rt, row->values);
    js_arena_free(rt, row);
}

static JSValue *element_named(JSValueConst array, JSAtom atom)
{
    Row *row = row_of(JS_VALUE_GET_OBJ(array));
    return row && __JS_AtomIsTaggedInt(atom) ? element_in(row, __JS_AtomToUInt32(atom)) : NULL;
}

static int row_get_own_property(JSContext *ctx, JSPropertyDescriptor *descriptor, JSValueConst array, JSAtom atom)
{
    JSValue *element = element_named(array, atom);
    if (element && descriptor)
        *descriptor = (JSPropertyDescriptor){ JS_PROP_C_W_E, js_dup(*element), JS_UNDEFINED, JS_UNDEFINED };
    return element != NULL;
}

static int row_delete_property(JSContext *ctx, JSValueConst array, JSAtom atom)
{
    JSValue *element = element_named(array, atom);
    if (element) {
        row_of(JS_VALUE_GET_OBJ(array))->present--;
        set_value(ctx, element, HOLE);
    }
    return true;
}

static const JSClassExoticMethods engine_row_methods = {
    .get_own_property = row_get_own_property,
    .delete_property = row_delete_property,
};
