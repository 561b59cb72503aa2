/* Whether a built-in is still the original: the object that stood in its place when the boot had installed our own
   built-ins. So overriding one in Rust never turns a direct path off. C, Rust and compiled code all ask here. */

typedef struct OriginalProperty OriginalProperty;

#define X(name, holder, key) LAYOUT_NUMBER(ORIGINAL_##name);
EACH_ORIGINAL(X)
#undef X

void engine_capture_originals(JSContext *ctx)
{
#define X(name, holder, key) holder "," key ","
    static const char source[] = "[" EACH_ORIGINAL(X) "]";
#undef X
    JSValue list = JS_Eval(ctx, source, sizeof(source) - 1, "built-in", JS_EVAL_TYPE_GLOBAL);
    const JSValue *pair = JS_VALUE_GET_OBJ(list)->u.array.u.values;
    for (int i = 0; i < ORIGINAL_COUNT; i++, pair += 2) {
        OriginalProperty *original = &ctx->originals.list[i];
        original->holder = JS_VALUE_GET_OBJ(js_dup(pair[0]));
        original->key = JS_ValueToAtom(ctx, pair[1]);
        /* This makes a method that has not been read yet. */
        JSPropertyDescriptor descriptor;
        JS_GetOwnPropertyInternal(ctx, &descriptor, original->holder, original->key);
        JSProperty *property;
        original->kind = find_own_property(&property, original->holder, original->key)->flags & JS_PROP_TMASK;
        original->content = property->u.value;
        /* The descriptor's references are kept, so no other object can come to have the original's address. */
    }
    JS_FreeValue(ctx, list);
    end_epoch(ctx->rt);
}

JSObject *engine_original(JSContext *ctx, Original original)
{
    return JS_VALUE_GET_OBJ(ctx->originals.list[original].content);
}

static inline bool is_original(JSContext *ctx, Original original, JSValueConst function)
{
    return JS_IsObject(function) && JS_VALUE_GET_OBJ(function) == engine_original(ctx, original);
}

static no_inline void locate_original(JSContext *ctx, OriginalProperty *original)
{
    JSProperty *property;
    JSShapeProperty *found = original->holder ? find_own_property(&property, original->holder, original->key) : NULL;
    original->place = found && (found->flags & JS_PROP_TMASK) == original->kind ? &property->u.value : NULL;
    original->epoch = ctx->epoch;
    if (original->holder)
        watch_object(original->holder);
}

static inline bool holds_original(const OriginalProperty *original)
{
    return original->place && !memcmp(original->place, &original->content, sizeof(JSValue));
}

/* Whether it still stands in its place. It runs no guest code. */
static inline bool is_untouched(JSContext *ctx, Original which)
{
    OriginalProperty *original = &ctx->originals.list[which];
    if (unlikely(original->epoch != ctx->epoch))
        locate_original(ctx, original);
    return holds_original(original);
}

bool engine_is_exec_untouched(JSContext *ctx)
{
    return is_untouched(ctx, ORIGINAL_REGEXP_EXEC);
}

/* All that the methods of strings read from a regular expression. Within an epoch only its methods can change. */
bool engine_is_regexp_untouched(JSContext *ctx)
{
    if (unlikely(ctx->originals.epoch_with_plain_regexp != ctx->epoch)) {
        for (Original which = ORIGINAL_REGEXP_FLAGS; which <= ORIGINAL_REGEXP_SPLIT; which++) {
            if (!is_untouched(ctx, which))
                return false;
        }
        ctx->originals.epoch_with_plain_regexp = ctx->epoch;
    }
    for (Original which = ORIGINAL_REGEXP_EXEC; which <= ORIGINAL_REGEXP_SPLIT; which++) {
        if (!holds_original(&ctx->originals.list[which]))
            return false;
    }
    return true;
}

/* Whether the methods of plain arrays make plain arrays. */
static inline bool has_plain_species(JSContext *ctx)
{
    return is_untouched(ctx, ORIGINAL_ARRAY_CONSTRUCTOR) && is_untouched(ctx, ORIGINAL_ARRAY_SPECIES);
}
