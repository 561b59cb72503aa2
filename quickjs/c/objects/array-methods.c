/* Array methods that work on a dense array's elements in bulk. Each tells whether it did, and if not has done nothing,
   so that the engine's own method can follow. */

/* Reads an argument as a place in `0..length`, counted from the end if negative, unless that could run guest code. */
static inline bool read_place(JSContext *ctx, int argc, JSValueConst *argv, int at, uint32_t length, int64_t *place)
{
    if (at >= argc || JS_IsUndefined(argv[at]))
        return true;
    return JS_IsNumber(argv[at]) && !JS_ToInt64Clamp(ctx, place, argv[at], 0, length, length);
}

/* The array that `map`, `filter` and their kin start from. One for a `map` has its room from the start. */
static inline bool engine_new_result_array(JSContext *ctx, JSValueConst source, JSValueConst length, JSValue *result)
{
    JSObject *array = plain_array(ctx, source);
    if (!array || JS_VALUE_GET_TAG(length) != JS_TAG_INT || !has_plain_species(ctx))
        return false;
    JSObject *made = new_array_with_room(ctx, min_uint32(JS_VALUE_GET_INT(length), array->u.array.count));
    made->prop[0].u.value = length;
    *result = JS_MKPTR(JS_TAG_OBJECT, made);
    return true;
}

/* `new Array()` and `new Array(length)`. */
static inline bool engine_construct_array(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv,
                                          JSValue *result)
{
    JSValue length = argc == 0 ? js_int32(0) : argv[0];
    if (argc > 1 || JS_VALUE_GET_TAG(length) != JS_TAG_INT || JS_VALUE_GET_INT(length) < 0)
        return false;
    if (!JS_IsUndefined(new_target) && !is_original(ctx, ORIGINAL_ARRAY_CONSTRUCTOR, new_target))
        return false;
    JSObject *made = new_array_with_room(ctx, JS_VALUE_GET_INT(length) <= INNER_ELEMENTS_MAX ? JS_VALUE_GET_INT(length) : 0);
    made->prop[0].u.value = length;
    *result = JS_MKPTR(JS_TAG_OBJECT, made);
    return true;
}

static bool engine_slice(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, JSValue *result)
{
    JSObject *array = plain_array(ctx, receiver);
    if (!array || !has_plain_species(ctx))
        return false;
    uint32_t length = array->u.array.count;
    int64_t start = 0;
    int64_t end = length;
    if (!read_place(ctx, argc, argv, 0, length, &start) || !read_place(ctx, argc, argv, 1, length, &end))
        return false;
    *result = engine_array_copying(ctx, max_int64(end - start, 0), array->u.array.u.values + start);
    return true;
}

/* Puts copies of `items` in place of `removed` elements, which the caller has taken over. It moves whichever side of
   them is shorter. */
static void replace_elements(JSRuntime *rt, JSObject *array, uint32_t start, uint32_t removed, const JSValue *items,
                             uint32_t item_count)
{
    uint32_t count = array->u.array.count;
    uint32_t following = count - start - removed;
    int32_t growth = (int32_t)(item_count - removed);
    if (growth != 0 && start < following) {
        if (growth > 0 && growth > array->u.array.skipped) {
            /* A queue that is filled from the front leaves a growing gap behind, which must not move along with it. */
            uint32_t spare = spare_room_for(count);
            move_elements(rt, array, growth + spare / 2, min_uint32(array->u.array.u1.size, count + spare));
        }
        JSValue *first = array->u.array.u.values;
        move_array_start(array, -growth);
        memmove(array->u.array.u.values, first, start * sizeof(JSValue));
    } else if (growth != 0) {
        engine_reserve_elements(rt, array, count + growth);
        JSValue *place = array->u.array.u.values + start;
        memmove(place + item_count, place + removed, following * sizeof(JSValue));
        set_element_count(array, count + growth);
    }
    copy_values(array->u.array.u.values + start, items, item_count);
}

static inline bool has_room_for(JSContext *ctx, JSObject *array, uint32_t more)
{
    return can_grow(ctx, array) && array->u.array.count <= INT32_MAX - more;
}

static bool engine_splice(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, JSValue *result)
{
    JSObject *array = plain_array(ctx, receiver);
    if (!array || argc == 0 || !has_room_for(ctx, array, argc) || !has_plain_species(ctx))
        return false;
    int64_t start = 0;
    if (!read_place(ctx, argc, argv, 0, array->u.array.count, &start))
        return false;
    int64_t removed = array->u.array.count - start;
    if (argc > 1 && (!JS_IsNumber(argv[1]) || JS_ToInt64Clamp(ctx, &removed, argv[1], 0, removed, 0)))
        return false;
    *result = engine_array_taking(ctx, removed, array->u.array.u.values + start);
    replace_elements(ctx->rt, array, start, removed, argv + 2, max_int(argc - 2, 0));
    return true;
}

static inline bool engine_push_or_unshift(JSContext *ctx, JSValueConst receiver, bool is_unshift, int argc,
                                          JSValueConst *argv, JSValue *result)
{
    JSObject *array = plain_array(ctx, receiver);
    if (!array || !has_room_for(ctx, array, argc))
        return false;
    if (is_unshift) {
        replace_elements(ctx->rt, array, 0, 0, argv, argc);
    } else {
        for (int i = 0; i < argc; i++)
            *engine_append_element(ctx->rt, array) = js_dup(argv[i]);
    }
    *result = js_int32(array->u.array.count);
    return true;
}

static inline bool engine_pop_or_shift(JSValueConst receiver, bool is_shift, JSValue *result)
{
    JSObject *array = dense_array(receiver);
    if (!array || array->u.array.count == 0)
        return false;
    *result = array->u.array.u.values[is_shift ? 0 : array->u.array.count - 1];
    if (is_shift)
        move_array_start(array, 1);
    else
        set_element_count(array, array->u.array.count - 1);
    return true;
}

static bool has_spreadable_key(JSObject *p)
{
    for (; p; p = p->shape->proto) {
        if (p->class_id == JS_CLASS_PROXY || find_own_property1(p, JS_ATOM_Symbol_isConcatSpreadable))
            return true;
    }
    return false;
}

static bool engine_concat(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, JSValue *result)
{
    if (!plain_array(ctx, receiver) || !has_plain_species(ctx))
        return false;
    uint64_t total = 0;
    for (int i = -1; i < argc; i++) {
        JSValueConst part = i < 0 ? receiver : argv[i];
        JSObject *array = object_of_class(part, JS_CLASS_ARRAY);
        if (has_spreadable_key(object_or_null(part)) || (array && !dense_array(part)))
            return false;
        total += array ? array->u.array.count : 1;
    }
    if (total > INT32_MAX)
        return false;
    JSObject *joined = new_array_with_room(ctx, total);
    JSValue *next = joined->u.array.u.values;
    for (int i = -1; i < argc; i++) {
        JSValueConst part = i < 0 ? receiver : argv[i];
        JSObject *array = object_of_class(part, JS_CLASS_ARRAY);
        uint32_t count = array ? array->u.array.count : 1;
        copy_values(next, array ? array->u.array.u.values : &part, count);
        next += count;
    }
    set_element_count(joined, total);
    *result = JS_MKPTR(JS_TAG_OBJECT, joined);
    return true;
}

/* Also serves `new Array(n)`, whose holes all come after its elements. */
static bool engine_fill(JSContext *ctx, JSValueConst receiver, int64_t start, int64_t end, JSValueConst value)
{
    JSObject *array = object_of_class(receiver, JS_CLASS_ARRAY);
    int64_t length;
    if (!array || !array->fast_array || array->shape != ctx->array_shape || !can_grow(ctx, array))
        return false;
    uint32_t count = array->u.array.count;
    if (!engine_get_array_length(receiver, &length) || start > count || end > length)
        return false;
    engine_reserve_elements(ctx->rt, array, end);
    JSValue *values = array->u.array.u.values;
    for (int64_t i = start; i < min_int64(end, count); i++)
        set_value(ctx, &values[i], js_dup(value));
    for (int64_t i = count; i < end; i++)
        values[i] = js_dup(value);
    array->u.array.count = max_int64(count, end);
    return true;
}

/* The index of the first of `values`, from `start` on, that could equal `wanted`; or `count`. */
static inline int64_t engine_skip_unequal(const JSValue *values, int64_t start, int64_t count, JSValueConst wanted)
{
    int64_t i = start;
    if (JS_IsObject(wanted)) {
        while (i < count && JS_VALUE_GET_PTR(values[i]) != JS_VALUE_GET_PTR(wanted))
            i++;
    } else if (JS_VALUE_GET_TAG(wanted) == JS_TAG_INT) {
        while (i < count && JS_VALUE_GET_TAG(values[i]) == JS_TAG_INT &&
               JS_VALUE_GET_INT(values[i]) != JS_VALUE_GET_INT(wanted))
            i++;
    } else if (JS_IsNumber(wanted) && !isnan(JS_VALUE_GET_FLOAT64(wanted))) {
        double number;
        while (i < count && js_arith_to_float64(values[i], &number) && number != JS_VALUE_GET_FLOAT64(wanted))
            i++;
    } else if (JS_VALUE_GET_TAG(wanted) == JS_TAG_STRING) {
        JSString *text = JS_VALUE_GET_STRING(wanted);
        while (i < count && JS_VALUE_GET_TAG(values[i]) == JS_TAG_STRING &&
               !js_string_eq(JS_VALUE_GET_STRING(values[i]), text))
            i++;
    } else if (JS_IsUndefined(wanted) || JS_IsNull(wanted) || JS_IsBool(wanted)) {
        while (i < count && JS_VALUE_GET_TAG(values[i]) != JS_VALUE_GET_TAG(wanted))
            i++;
    }
    return i;
}

/* For a search of an array with holes: the index, from `start` on, before which nothing equals `wanted`. */
static int64_t engine_skip_in_holey(JSContext *ctx, JSValueConst receiver, int64_t start, int64_t length,
                                  JSValueConst wanted)
{
    JSObject *array = object_of_class(receiver, JS_CLASS_ARRAY);
    if (!array || array->shape != ctx->array_shape || !inherits_no_elements(ctx) || JS_IsUndefined(wanted))
        return start;
    HoleyElements *holey = holey_of(array);
    if (!holey)
        return array->fast_array && start >= array->u.array.count ? length : start;
    int64_t end = min_int64(holey->end, length);
    for (int64_t i = start; (i = engine_skip_unequal(holey->values, i, end, wanted)) < end; i++) {
        if (element_in(holey, i) && js_strict_eq2(ctx, wanted, holey->values[i], JS_EQ_SAME_VALUE_ZERO))
            return i;
    }
    return length;
}
