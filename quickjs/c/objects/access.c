/* The ordinary cases of the operations that the engine's built-ins are written in. Each is small enough to be inlined
   into their loops, and leaves any other case to the engine's own function. */

static inline int JS_ToBoolFree(JSContext *ctx, JSValue value)
{
    return likely(JS_VALUE_GET_TAG(value) == JS_TAG_BOOL) ? JS_VALUE_GET_INT(value) : js_to_bool_slow(ctx, value);
}

/* Where the search for a property begins, or NULL if the engine must say. */
static force_inline JSObject *engine_first_to_ask(JSContext *ctx, JSValueConst value, JSAtom atom)
{
    if (likely(JS_IsObject(value)))
        return JS_VALUE_GET_OBJ(value);
    bool is_inherited = JS_VALUE_GET_TAG(value) == JS_TAG_STRING && atom != JS_ATOM_length && !__JS_AtomIsTaggedInt(atom);
    return is_inherited ? JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_STRING]) : NULL;
}

/* Whether an exotic object whose shape lacks the key leaves it to its prototype. */
static force_inline bool engine_passes_name_on(JSObject *p, JSAtom atom)
{
    return p->class_id == JS_CLASS_ARRAY && p->fast_array && !__JS_AtomIsTaggedInt(atom);
}

/* Reads a value that is kept in a shape, or `undefined` if nothing has the key. */
static force_inline bool engine_get_data(JSContext *ctx, JSValueConst holder, JSAtom atom, JSValue *value)
{
    JSObject *p = engine_first_to_ask(ctx, holder, atom);
    if (!p)
        return false;
    do {
        JSProperty *property;
        JSShapeProperty *found = find_own_property(&property, p, atom);
        if (found ? found->flags & JS_PROP_TMASK : p->is_exotic && !engine_passes_name_on(p, atom))
            return false;
        if (found) {
            *value = js_dup(property->u.value);
            return true;
        }
    } while ((p = p->shape->proto));
    *value = JS_UNDEFINED;
    return true;
}

static force_inline JSValue engine_atom_value(JSContext *ctx, JSAtom atom)
{
    if (unlikely(__JS_AtomIsTaggedInt(atom) || ctx->rt->atom_array[atom]->atom_type != JS_ATOM_TYPE_STRING))
        return JS_AtomToValue(ctx, atom);
    return js_dup(JS_MKPTR(JS_TAG_STRING, ctx->rt->atom_array[atom]));
}

/* After a sort, neighbours in an array lie anywhere in memory. A loop has them fetched this many turns early. */
#define LOOK_AHEAD 8

static inline void prefetch_value(JSValueConst value)
{
    if (JS_IsObject(value)) {
        prefetch(js_rc(JS_VALUE_GET_PTR(value)));
        prefetch(JS_VALUE_GET_OBJ(value) + 1);
    }
}

static inline bool read_dense_element(JSValueConst value, int64_t index, JSValue *element)
{
    JSObject *array = object_of_class(value, JS_CLASS_ARRAY);
    if (unlikely(!array || (uint64_t)index >= array->u.array.count))
        return false;
    *element = js_dup(array->u.array.u.values[index]);
    if (index + LOOK_AHEAD < array->u.array.count)
        prefetch_value(array->u.array.u.values[index + LOOK_AHEAD]);
    return true;
}

static inline int JS_TryGetPropertyInt64(JSContext *ctx, JSValueConst object, int64_t index, JSValue *element)
{
    if (read_dense_element(object, index, element))
        return true;
    /* With a variable of its own here, the caller's can stay in registers. */
    JSValue found;
    int is_present;
    bool is_element = JS_IsObject(object) && (uint64_t)index <= INT32_MAX;
    if (is_element && read_from_holey(ctx, JS_VALUE_GET_OBJ(object), index, &found))
        is_present = !JS_IsUninitialized(found);
    else
        is_present = js_try_get_index_slow(ctx, object, index, &found);
    *element = is_present ? found : JS_UNDEFINED;
    return is_present;
}

static inline JSValue engine_get_index(JSContext *ctx, JSValueConst object, int64_t index)
{
    JSValue element;
    return read_dense_element(object, index, &element) ? element : JS_GetPropertyValue(ctx, object, js_int64(index));
}

/* Reads a character of a string, from an array with holes, or an own value that is kept under an integer key. */
static inline bool engine_get_by_integer(JSContext *ctx, JSValueConst holder, JSValueConst key, JSValue *value)
{
    if (JS_VALUE_GET_TAG(key) != JS_TAG_INT || JS_VALUE_GET_INT(key) < 0)
        return false;
    uint32_t index = JS_VALUE_GET_INT(key);
    if (JS_VALUE_GET_TAG(holder) == JS_TAG_STRING && index < JS_VALUE_GET_STRING(holder)->len) {
        *value = js_new_string_char(ctx, string_get(JS_VALUE_GET_STRING(holder), index));
        return true;
    }
    if (!JS_IsObject(holder))
        return false;
    if (read_from_holey(ctx, JS_VALUE_GET_OBJ(holder), index, value)) {
        if (JS_IsUninitialized(*value))
            *value = JS_UNDEFINED;
        return true;
    }
    if (JS_VALUE_GET_OBJ(holder)->fast_array)
        return false;
    JSProperty *property;
    JSShapeProperty *found = find_own_property(&property, JS_VALUE_GET_OBJ(holder), __JS_AtomFromUInt32(index));
    if (!found || (found->flags & JS_PROP_TMASK))
        return false;
    *value = js_dup(property->u.value);
    return true;
}

static inline bool engine_get_array_length(JSValueConst value, int64_t *length)
{
    JSObject *array = object_of_class(value, JS_CLASS_ARRAY);
    if (!array || JS_VALUE_GET_TAG(array->prop[0].u.value) != JS_TAG_INT)
        return false;
    *length = JS_VALUE_GET_INT(array->prop[0].u.value);
    return true;
}

/* Defines the element that follows a dense array's last. Takes over `value` if it does. */
static inline bool engine_define_next_element(JSContext *ctx, JSValueConst holder, JSValueConst key, JSValue value,
                                              int flags)
{
    JSObject *array = object_of_class(holder, JS_CLASS_ARRAY);
    if (!array || !array->fast_array || !array->extensible || (flags & JS_PROP_C_W_E) != JS_PROP_C_W_E)
        return false;
    uint32_t index = array->u.array.count;
    if (JS_VALUE_GET_TAG(key) != JS_TAG_INT || JS_VALUE_GET_INT(key) != index || index == INT32_MAX)
        return false;
    *engine_append_element(ctx->rt, array) = value;
    return true;
}

/* Adds a data property by a transition that is known. Takes over `value` if it does. */
static inline bool engine_define_known_property(JSContext *ctx, JSValueConst holder, JSAtom atom, JSValue value,
                                                int flags)
{
    JSObject *p = object_or_null(holder);
    /* Only add_property tells the engine that a prototype has changed. */
    if (!p || p->is_exotic || !p->extensible || p->is_prototype)
        return false;
    JSProperty *added = add_by_known_transition(ctx->rt, p, atom, flags & JS_PROP_C_W_E);
    if (added)
        added->u.value = value;
    return added != NULL;
}

/* Whether the constructor's `Symbol.hasInstance` is that of all functions, which cannot be changed, so that `instanceof`
   need not call it. A chain of bound functions needs the calls, which check the stack. */
static inline bool engine_is_plain_instance_test(JSContext *ctx, JSValueConst constructor)
{
    JSObject *p = JS_VALUE_GET_OBJ(constructor);
    for (; p && !p->is_exotic && p->class_id != JS_CLASS_BOUND_FUNCTION; p = p->shape->proto) {
        if (p == JS_VALUE_GET_OBJ(ctx->function_proto))
            return true;
        if (p->shape->has_symbol_keys && find_own_property1(p, JS_ATOM_Symbol_hasInstance))
            break;
    }
    return false;
}

/* "[object Array]" and the like, by which libraries tell types apart. Each is made once, and as an atom, so that
   comparing it with a literal reads no characters. */
static JSValue engine_class_tag(JSContext *ctx, JSAtom class_name)
{
    int place = class_name % countof(ctx->class_tags);
    if (ctx->class_tags[place].name != class_name) {
        JSValue text = JS_ConcatString3(ctx, "[object ", JS_AtomToString(ctx, class_name), "]");
        JS_FreeAtom(ctx, ctx->class_tags[place].tag);
        ctx->class_tags[place].name = class_name;
        ctx->class_tags[place].tag = JS_NewAtomStr(ctx, JS_VALUE_GET_STRING(text));
    }
    return JS_AtomToString(ctx, ctx->class_tags[place].tag);
}
