/* Spread, rest and `Object.assign`, for a source that has only data under string keys. Reading it runs no guest code,
   so it is walked in place, with no list of its keys. */

/* What is spread into a literal is often followed by a key or two. */
#define ROOM_AFTER_SPREAD 2

/* Whether assigning `atom` to an object that lacks it, and has this prototype, only adds a property. */
static inline bool inherits_no_obstacle(JSObject *prototype, JSAtom atom)
{
    for (; prototype; prototype = prototype->shape->proto) {
        if (prototype->is_exotic)
            return false;
        JSShapeProperty *found = find_own_property1(prototype, atom);
        if (found)
            return (found->flags & (JS_PROP_TMASK | JS_PROP_WRITABLE)) == JS_PROP_WRITABLE;
    }
    return true;
}

/* Whether adding the source's properties one by one to the empty `target` would end in the source's shape. */
static bool can_take_shape(JSObject *target, JSShape *shape, bool is_assignment)
{
    if (target->shape->prop_count > 0 || target->shape->proto != shape->proto)
        return false;
    JSShapeProperty *properties = get_shape_prop(shape);
    for (int i = 0; i < shape->prop_count; i++) {
        if (properties[i].flags != JS_PROP_C_W_E)
            return false;
        if (is_assignment && !inherits_no_obstacle(shape->proto, properties[i].atom))
            return false;
    }
    return true;
}

static void take_shape_and_values(JSContext *ctx, JSObject *target, JSObject *source)
{
    JSShape *shape = source->shape;
    if (shape->prop_count > target->prop_capacity)
        move_properties(ctx->rt, target, shape->prop_count + ROOM_AFTER_SPREAD);
    copy_values(&target->prop->u.value, &source->prop->u.value, shape->prop_count);
    js_free_shape(ctx->rt, target->shape);
    target->shape = shape->is_hashed ? js_dup_shape(shape) : js_clone_shape(ctx, shape);
}

static inline bool copy_property(JSContext *ctx, JSObject *target, JSAtom atom, JSValue value, bool is_assignment)
{
    if (is_assignment && !inherits_no_obstacle(target->shape->proto, atom))
        return false;
    JSProperty *property = add_by_known_transition(ctx->rt, target, atom, JS_PROP_C_W_E);
    if (!property) {
        JSShapeProperty *found = find_own_property(&property, target, atom);
        if (found) {
            if (found->flags == JS_PROP_C_W_E)
                set_value(ctx, &property->u.value, js_dup(value));
            return found->flags == JS_PROP_C_W_E;
        }
        if (target->shape->prop_count >= JS_PROP_COUNT_MAX)
            return false;
        property = add_property(ctx, target, atom, JS_PROP_C_W_E);
    }
    property->u.value = js_dup(value);
    return true;
}

/* Tells whether all was copied. If not, the engine starts again, and what was copied gets the same values twice. */
static bool engine_copy_properties(JSContext *ctx, JSValueConst to, JSValueConst from, JSValueConst excluded,
                                   bool is_assignment)
{
    JSObject *target = object_of_class(to, JS_CLASS_OBJECT);
    JSObject *source = object_of_class(from, JS_CLASS_OBJECT);
    if (!target || !source || target == source || !target->extensible || target->is_prototype)
        return false;
    JSShape *shape = source->shape;
    /* An obstacle half-way would show the order, in which indexes come first. */
    if (shape->has_symbol_keys || (shape->has_index_keys && is_assignment))
        return false;
    if (!JS_IsObject(excluded) && can_take_shape(target, shape, is_assignment)) {
        take_shape_and_values(ctx, target, source);
        return true;
    }
    if (!has_only_data(source))
        return false;
    for (int i = 0; i < shape->prop_count; i++) {
        JSShapeProperty *property = &get_shape_prop(shape)[i];
        if (!(property->flags & JS_PROP_ENUMERABLE))
            continue;
        if (JS_IsObject(excluded) && find_own_property1(JS_VALUE_GET_OBJ(excluded), property->atom))
            continue;
        if (!copy_property(ctx, target, property->atom, source->prop[i].u.value, is_assignment))
            return false;
    }
    return true;
}
