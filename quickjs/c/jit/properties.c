/* Finds properties for compiled code. None of these runs guest code or throws: where an access would, or is otherwise
   unusual, the answer is NULL, and the interpreter does it.

   A site is an inline cache. It remembers an own property by the id of the object's shape, which stands for its keys, their
   flags and its prototype. An id is given out on demand and never twice, and a shape that changes loses it. What depends on
   other objects as well is remembered for an epoch (objects/epoch.c). */

typedef enum JitAccess {
    JIT_READ,
    JIT_WRITE,
    JIT_DEFINE,
    JIT_ACCESSOR, /* the result points at the accessor's pair of functions */
} JitAccess;

static inline bool jit_allows(JitAccess access, int flags)
{
    switch (access) {
    case JIT_READ:
        return (flags & JS_PROP_TMASK) == JS_PROP_NORMAL;
    case JIT_WRITE:
        return (flags & (JS_PROP_TMASK | JS_PROP_WRITABLE | JS_PROP_LENGTH)) == JS_PROP_WRITABLE;
    case JIT_DEFINE:
        return flags == JS_PROP_C_W_E;
    default:
        return (flags & JS_PROP_TMASK) == JS_PROP_GETSET;
    }
}

static inline uint64_t jit_id_of(JSContext *ctx, JSShape *shape)
{
    if (!shape->id)
        shape->id = ++ctx->jit.last_shape_id;
    return shape->id;
}

/* Whether a name that the object's shape lacks is looked up in its prototype. The compiler passes no name that could be
   a number, which these exotic classes would treat differently. */
static inline bool jit_inherits_plainly(JSObject *p)
{
    return !p->is_exotic || p->fast_array || p->class_id == JS_CLASS_ARRAY || p->class_id == JS_CLASS_STRING;
}

/* Built-in methods, and a function's prototype, are made when they are first read. */
static inline JSShapeProperty *jit_find_own(JSContext *ctx, JSProperty **property, JSObject *p, JSAtom atom)
{
    JSShapeProperty *entry = find_own_property(property, p, atom);
    if (entry && unlikely((entry->flags & JS_PROP_TMASK) == JS_PROP_AUTOINIT)) {
        JSAutoInitIDEnum kind = js_autoinit_get_id(*property);
        if (kind == JS_AUTOINIT_ID_PROP || kind == JS_AUTOINIT_ID_PROTOTYPE) {
            JS_AutoInitProperty(ctx, p, atom, *property, entry);
            entry = find_own_property(property, p, atom);
        }
    }
    return entry;
}

static inline JSValue *jit_found_own(JSContext *ctx, JitSite *site, JSObject *p, JSShapeProperty *entry,
                                     JSProperty *property, JitAccess access)
{
    if (!jit_allows(access, entry->flags))
        return NULL;
    site->own_id = jit_id_of(ctx, p->shape);
    site->offset = (uint8_t *)property - (uint8_t *)p->prop;
    return &property->u.value;
}

/* Looks from `p` on along the prototypes, and watches them. A missing property reads as undefined. */
static inline JSValue *jit_look_up(JSContext *ctx, JSObject *p, JSAtom atom, JitAccess access)
{
    for (; p; p = p->shape->proto) {
        JSProperty *property;
        JSShapeProperty *entry = jit_find_own(ctx, &property, p, atom);
        watch_object(p);
        if (entry)
            return jit_allows(access, entry->flags) ? &property->u.value : NULL;
        if (!jit_inherits_plainly(p))
            return NULL;
    }
    return access == JIT_READ ? (JSValue *)&jit_undefined : NULL;
}

static inline void *jit_remember(JSContext *ctx, JitSite *site, void *found)
{
    site->epoch = ctx->epoch;
    return site->found = found;
}

/* For reading a value or an accessor. */
JSValue *jit_find_property(JSContext *ctx, JitSite *site, JSObject *p, int64_t access)
{
    JSProperty *property;
    JSShapeProperty *entry = jit_find_own(ctx, &property, p, site->atom);
    if (entry)
        return jit_found_own(ctx, site, p, entry, property, access);
    JSValue *place = jit_inherits_plainly(p) ? jit_look_up(ctx, p->shape->proto, site->atom, access) : NULL;
    /* A proxy has the shape of an object with no prototype. */
    if (!place || !p->shape->proto)
        return place;
    site->lacking_id = jit_id_of(ctx, p->shape);
    return jit_remember(ctx, site, place);
}

/* For a private name. */
JSValue *jit_find_uninherited(JSContext *ctx, JitSite *site, JSObject *p, int64_t access)
{
    JSProperty *property;
    JSShapeProperty *entry = find_own_property(&property, p, site->atom);
    return entry ? jit_found_own(ctx, site, p, entry, property, access) : NULL;
}

/* For reading from a string or a number. */
JSValue *jit_find_in_class(JSContext *ctx, JitSite *site, int64_t class_id)
{
    JSValue *place = jit_look_up(ctx, JS_VALUE_GET_OBJ(ctx->class_proto[class_id]), site->atom, JIT_READ);
    return place ? jit_remember(ctx, site, place) : NULL;
}

/* Global `let`, `const` and `class` hide the global object's own properties. */
JSValue *jit_find_global(JSContext *ctx, JitSite *site, int64_t access)
{
    JSObject *scopes[] = { JS_VALUE_GET_OBJ(ctx->global_var_obj), JS_VALUE_GET_OBJ(ctx->global_obj) };
    for (int depth = 0; depth < 2; depth++) {
        JSProperty *property;
        JSShapeProperty *entry = jit_find_own(ctx, &property, scopes[depth], site->atom);
        watch_object(scopes[depth]);
        if (entry)
            return jit_allows(access, entry->flags) ? jit_remember(ctx, site, &property->u.value) : NULL;
    }
    return NULL;
}

/* Where to store a property of the object itself, which is added, as undefined, if that is what the store would do. */
JSValue *jit_find_or_add_property(JSContext *ctx, JitSite *site, JSObject *p, int64_t access)
{
    JSProperty *property;
    JSShapeProperty *entry = jit_find_own(ctx, &property, p, site->atom);
    if (entry)
        return jit_found_own(ctx, site, p, entry, property, access);
    if (!p->extensible || p->is_exotic || p->shape->prop_count >= JS_PROP_COUNT_MAX)
        return NULL;
    if (access == JIT_WRITE && !inherits_no_obstacle(p->shape->proto, site->atom))
        return NULL;
    JSShape *from = p->shape;
    /* Only add_property tells the engine that a prototype has changed. */
    property = p->is_prototype ? NULL : add_by_known_transition(ctx->rt, p, site->atom, JS_PROP_C_W_E);
    if (property) {
        for (JSObject *prototype = from->proto; prototype; prototype = prototype->shape->proto)
            watch_object(prototype);
        site->lacking_id = jit_id_of(ctx, from);
        jit_remember(ctx, site, p->shape);
    } else {
        property = add_property(ctx, p, site->atom, JS_PROP_C_W_E);
    }
    property->u.value = JS_UNDEFINED;
    return &property->u.value;
}

/* What the interpreter has seen of a property. The numbers are the kinds of src/jit/feedback.rs. */
typedef enum JitPropertyKind {
    JIT_OWN,
    JIT_NOT_OWN,
    JIT_OWN_ACCESSOR,
    JIT_INHERITED_ACCESSOR,
    JIT_UNUSUAL = -1,
} JitPropertyKind;

JitPropertyKind jit_property_kind(JSContext *ctx, JSValueConst value, JSAtom atom, bool is_read)
{
    JitSite site = { .atom = atom };
    if (is_read && (JS_IsString(value) || JS_IsNumber(value)))
        return jit_find_in_class(ctx, &site, JS_IsString(value) ? JS_CLASS_STRING : JS_CLASS_NUMBER) ? JIT_NOT_OWN : JIT_UNUSUAL;
    JSObject *p = object_or_null(value);
    if (!p)
        return JIT_UNUSUAL;
    if (jit_find_property(ctx, &site, p, JIT_READ))
        return site.own_id ? JIT_OWN : JIT_NOT_OWN;
    if (jit_find_property(ctx, &site, p, JIT_ACCESSOR))
        return site.own_id ? JIT_OWN_ACCESSOR : JIT_INHERITED_ACCESSOR;
    return JIT_UNUSUAL;
}

/* NULL unless reading the property would call a getter. */
JSObject *jit_getter_of(JSContext *ctx, JSValueConst value, JSAtom atom)
{
    JSObject *p = object_or_null(value);
    JSProperty *accessor = p ? (JSProperty *)jit_find_property(ctx, &(JitSite){ .atom = atom }, p, JIT_ACCESSOR) : NULL;
    return accessor ? accessor->u.getset.getter : NULL;
}

bool jit_has_plain_global(JSContext *ctx, JSAtom atom)
{
    return jit_find_global(ctx, &(JitSite){ .atom = atom }, JIT_READ) != NULL;
}
