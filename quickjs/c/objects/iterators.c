/* The usual step of the built-in iterators of arrays, typed arrays, Maps, Sets and strings, for whatever walks them. Each
   function gives false, and has changed nothing, if the step is the last or is unusual. */

/* Borrows both. */
static inline JSValue entry_by_kind(JSContext *ctx, JSIteratorKindEnum kind, JSValueConst key, JSValueConst value)
{
    if (kind == JS_ITERATOR_KIND_KEY_AND_VALUE)
        return engine_array_copying(ctx, 2, (JSValue[]){ key, value });
    return js_dup(kind == JS_ITERATOR_KIND_KEY ? key : value);
}

/* A typed array that is detached, or that no longer fits its buffer, has a count of zero. */
static bool next_typed_element(JSContext *ctx, JSArrayIteratorData *state, JSValue *value)
{
    JSObject *array = object_or_null(state->obj);
    if (!array || !is_typed_array(array->class_id) || state->kind != JS_ITERATOR_KIND_VALUE)
        return false;
    bool exists = js_get_fast_array_element(ctx, array, state->idx, value);
    state->idx += exists;
    return exists;
}

static force_inline bool next_element(JSContext *ctx, JSArrayIteratorData *state, JSValue *value)
{
    JSObject *array = object_of_class(state->obj, JS_CLASS_ARRAY);
    if (!array)
        return next_typed_element(ctx, state, value);
    if (state->idx >= array->u.array.count)
        return false;
    uint32_t index = state->idx++;
    *value = entry_by_kind(ctx, state->kind, js_int32(index), array->u.array.u.values[index]);
    return true;
}

static force_inline bool next_character(JSContext *ctx, JSArrayIteratorData *state, JSValue *value)
{
    if (JS_IsUndefined(state->obj) || state->idx >= JS_VALUE_GET_STRING(state->obj)->len)
        return false;
    int unit = string_get(JS_VALUE_GET_STRING(state->obj), state->idx);
    if (is_surrogate(unit))
        return false;
    state->idx++;
    *value = js_new_string_char(ctx, unit);
    return true;
}

/* An iterator holds a reference to the record that it gave last, so that it can go on from one that is deleted. */
static force_inline bool next_record(JSContext *ctx, JSMapIteratorData *state, JSValue *value)
{
    JSMapRecord *last = state->cur_record;
    if (JS_IsUndefined(state->obj) || (last && last->empty))
        return false;
    JSMapState *map = JS_VALUE_GET_OBJ(state->obj)->u.map_state;
    struct list_head *link = last ? last->link.next : map->records.next;
    if (link == &map->records)
        return false;
    JSMapRecord *record = list_entry(link, JSMapRecord, link);
    if (record->empty)
        return false;
    if (last)
        last->ref_count--;
    record->ref_count++;
    state->cur_record = record;
    *value = entry_by_kind(ctx, state->kind, record->key, map->has_values ? record->value_if_map : record->key);
    return true;
}

static force_inline bool engine_next_directly(JSContext *ctx, JSValueConst iterator, JSValueConst next, JSValue *value)
{
    JSObject *p = object_or_null(iterator);
    JSObject *method = object_of_class(next, JS_CLASS_C_FUNCTION);
    if (!p || !method)
        return false;
    JSCFunctionType native = method->u.cfunc.c_function;
    if (native.iterator_next == js_map_iterator_next)
        return p->class_id == JS_CLASS_MAP_ITERATOR + method->u.cfunc.magic && next_record(ctx, p->u.map_iterator_data, value);
    if (native.iterator_next == js_array_iterator_next)
        return p->class_id == JS_CLASS_ARRAY_ITERATOR && next_element(ctx, p->u.array_iterator_data, value);
    return native.iterator_next == js_string_iterator_next && p->class_id == JS_CLASS_STRING_ITERATOR &&
           next_character(ctx, p->u.array_iterator_data, value);
}

/* For an iterator that has just taken a step directly: at least how many values it has left. */
static inline uint32_t values_left(JSObject *iterator)
{
    JSArrayIteratorData *state = iterator->u.array_iterator_data;
    /* In a wide string, each character may take two units. */
    if (iterator->class_id == JS_CLASS_STRING_ITERATOR)
        return (JS_VALUE_GET_STRING(state->obj)->len - state->idx) >> JS_VALUE_GET_STRING(state->obj)->is_wide_char;
    if (iterator->class_id == JS_CLASS_ARRAY_ITERATOR)
        return JS_VALUE_GET_OBJ(state->obj)->u.array.count - state->idx;
    JSMapState *map = JS_VALUE_GET_OBJ(iterator->u.map_iterator_data->obj)->u.map_state;
    return &iterator->u.map_iterator_data->cur_record->link == map->records.next ? map->record_count - 1 : 0;
}

/* Adds the values of the usual steps to an array of `start` elements, and gives their number. */
static uint32_t engine_append_directly(JSContext *ctx, JSValueConst target, uint32_t start, JSValueConst iterator,
                                       JSValueConst next)
{
    JSObject *array = dense_array(target);
    JSValue value;
    if (!array || !array->extensible || array->u.array.count != start || !engine_next_directly(ctx, iterator, next, &value))
        return 0;
    engine_reserve_elements(ctx->rt, array, start + 1 + values_left(JS_VALUE_GET_OBJ(iterator)));
    do {
        *engine_append_element(ctx->rt, array) = value;
    } while (engine_next_directly(ctx, iterator, next, &value));
    return array->u.array.count - start;
}
