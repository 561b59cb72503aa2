/* Iterating over plain arrays and strings: `for…of`, destructuring, spread, and every built-in that takes an iterable.

   The first two keep a *record* on the operand stack: an iterator and its `next`. For a plain array or a string it holds
   that and an int instead, which is the next index. The iterator is made only if something could come to see it. */

/* The index of a record that has ended or thrown, and is not to be closed. It is past any length. */
#define INDEX_DONE (-1)

bool engine_is_array_iterator_untouched(JSContext *ctx)
{
    return is_untouched(ctx, ORIGINAL_ARRAY_ITERATOR) && is_untouched(ctx, ORIGINAL_ARRAY_ITERATOR_NEXT);
}

bool engine_is_string_iterator_untouched(JSContext *ctx)
{
    return is_untouched(ctx, ORIGINAL_STRING_ITERATOR) && is_untouched(ctx, ORIGINAL_STRING_ITERATOR_NEXT);
}

/* Whether the object's iterator would be the original one of an array. */
bool engine_iterates_by_index(JSContext *ctx, JSObject *p)
{
    return p->class_id == JS_CLASS_ARRAY && p->shape->proto == ctx->array_shape->proto && !p->shape->has_symbol_keys &&
           engine_is_array_iterator_untouched(ctx);
}

static inline bool engine_needs_no_iterator(JSContext *ctx, JSValueConst value)
{
    if (JS_IsString(value))
        return engine_is_string_iterator_untouched(ctx);
    return JS_IsObject(value) && engine_iterates_by_index(ctx, JS_VALUE_GET_OBJ(value));
}

static inline bool is_by_index(const JSValue *record)
{
    return JS_VALUE_GET_TAG(record[1]) == JS_TAG_INT;
}

/* A guest's iterator can have any value as its `next`. An int becomes a float, so that is_by_index stays false. */
static inline JSValue unlike_an_index(JSValue next)
{
    return JS_VALUE_GET_TAG(next) == JS_TAG_INT ? js_float64(JS_VALUE_GET_INT(next)) : next;
}

/* Takes over `walked`, which is an array or a string. */
static inline JSValue new_iterator_at(JSContext *ctx, JSValue walked, uint32_t index)
{
    JSObject *iterator = new_known_object(ctx, JS_IsString(walked) ? KNOWN_STRING_ITERATOR : KNOWN_ARRAY_ITERATOR);
    iterator->u.array_iterator_data = js_arena_malloc(ctx->rt, sizeof(JSArrayIteratorData));
    *iterator->u.array_iterator_data = (JSArrayIteratorData){ .obj = walked, .kind = JS_ITERATOR_KIND_VALUE, .idx = index };
    return JS_MKPTR(JS_TAG_OBJECT, iterator);
}

static inline bool engine_start_iterating(JSContext *ctx, JSValueConst value, JSValue *result)
{
    if (!engine_needs_no_iterator(ctx, value))
        return false;
    *result = new_iterator_at(ctx, js_dup(value), 0);
    return true;
}

static inline void next_code_point(JSContext *ctx, JSValue *record, JSValue *results)
{
    JSString *string = JS_VALUE_GET_STRING(record[0]);
    int start = JS_VALUE_GET_INT(record[1]);
    int end = start;
    bool is_done = (uint32_t)start >= string->len;
    if (!is_done)
        string_getc(string, &end);
    record[1] = js_int32(is_done ? INDEX_DONE : end);
    results[0] = is_done ? JS_UNDEFINED : js_sub_string(ctx, string, start, end);
    results[1] = js_bool(is_done);
}

/* Writes the next value, and whether the end has come, to `results`. Gives -1 if reading a hole has thrown. */
static inline int engine_next_by_index(JSContext *ctx, JSValue *record, JSValue *results)
{
    if (JS_IsString(record[0])) {
        next_code_point(ctx, record, results);
        return 0;
    }
    uint32_t index = JS_VALUE_GET_INT(record[1]);
    JSValue length = JS_VALUE_GET_OBJ(record[0])->prop[0].u.value;
    bool is_done = index >= (JS_VALUE_GET_TAG(length) == JS_TAG_INT ? (uint32_t)JS_VALUE_GET_INT(length)
                                                                    : (uint32_t)JS_VALUE_GET_FLOAT64(length));
    JSValue value = is_done ? JS_UNDEFINED : engine_get_index(ctx, record[0], index);
    record[1] = js_int32(is_done || JS_IsException(value) ? INDEX_DONE : index + 1);
    if (JS_IsException(value))
        return -1;
    results[0] = value;
    results[1] = js_bool(is_done);
    return 0;
}

/* Makes the record one that has an iterator, or `undefined` if it is done. */
static void engine_make_iterator(JSContext *ctx, JSValue *record)
{
    if (!is_by_index(record))
        return;
    Original next = JS_IsString(record[0]) ? ORIGINAL_STRING_ITERATOR_NEXT : ORIGINAL_ARRAY_ITERATOR_NEXT;
    if (JS_VALUE_GET_INT(record[1]) == INDEX_DONE)
        set_value(ctx, &record[0], JS_UNDEFINED);
    else
        record[0] = new_iterator_at(ctx, record[0], JS_VALUE_GET_INT(record[1]));
    record[1] = js_dup(JS_MKPTR(JS_TAG_OBJECT, engine_original(ctx, next)));
}

static bool inherits_no_return(JSContext *ctx, JSClassID class_id)
{
    for (JSObject *p = JS_VALUE_GET_OBJ(ctx->class_proto[class_id]); p; p = p->shape->proto) {
        if (p->is_exotic || find_own_property1(p, JS_ATOM_return))
            return false;
        watch_object(p);
    }
    return true;
}

/* Whether closing the iterator of an array or a string would do nothing. */
bool engine_closes_silently(JSContext *ctx)
{
    if (likely(ctx->originals.epoch_without_return == ctx->epoch))
        return true;
    if (!inherits_no_return(ctx, JS_CLASS_ARRAY_ITERATOR) || !inherits_no_return(ctx, JS_CLASS_STRING_ITERATOR))
        return false;
    ctx->originals.epoch_without_return = ctx->epoch;
    return true;
}

/* Leaves an iterator in the record if there is one to close, and else `undefined`. */
static inline void engine_before_closing(JSContext *ctx, JSValue *record)
{
    if (is_by_index(record) && engine_closes_silently(ctx))
        set_value(ctx, &record[0], JS_UNDEFINED);
    else
        engine_make_iterator(ctx, record);
}

/* `[a, ...b]`. The operands are the array being built, the index to go on from, and what is spread. */
static bool engine_spread_array(JSContext *ctx, JSValue *operands)
{
    JSObject *target = dense_array(operands[0]);
    JSObject *source = dense_array(operands[2]);
    if (!target || !source || !engine_iterates_by_index(ctx, source))
        return false;
    uint32_t start = target->u.array.count;
    uint32_t end = start + source->u.array.count;
    if (JS_VALUE_GET_INT(operands[1]) != start || end > INT32_MAX)
        return false;
    engine_reserve_elements(ctx->rt, target, end);
    copy_values(target->u.array.u.values + start, source->u.array.u.values, end - start);
    set_element_count(target, end);
    operands[1] = js_int32(end);
    return true;
}
