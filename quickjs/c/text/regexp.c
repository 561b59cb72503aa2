/* What src/text/regexp and src/engine/regexp.rs need of the engine's regular expressions, and a cache of compiled ones. */

enum {
#define DEF(name, size) REOP_##name,
#include "libregexp-opcode.h"
#undef DEF
};
#define DEF(name, size) LAYOUT_NUMBER(REOP_##name);
#include "libregexp-opcode.h"
#undef DEF

LAYOUT_RECORD("number", REGEXP_GLOBAL, LRE_FLAG_GLOBAL);
LAYOUT_RECORD("number", REGEXP_STICKY, LRE_FLAG_STICKY);
LAYOUT_RECORD("number", REGEXP_UNICODE, LRE_FLAG_UNICODE | LRE_FLAG_UNICODE_SETS);
LAYOUT_RECORD("number", REGEXP_INDICES, LRE_FLAG_INDICES);

/* What Rust has made of a pattern's bytecode. It is freed with the string that holds the bytecode, and is kept in two
   of that string's fields that only keys use. No guest can reach that string. */
typedef struct Attachment {
    void (*release)(struct Attachment *);
} Attachment;

static void js_release_attachment(JSString *bytecode)
{
    Attachment *attachment = (Attachment *)bytecode->first_weak_ref;
    attachment->release(attachment);
}

Attachment *engine_regexp_attachment(JSObject *regexp)
{
    JSString *bytecode = regexp->u.regexp.bytecode;
    return bytecode->hash_next == JS_STRING_HAS_ATTACHMENT ? (Attachment *)bytecode->first_weak_ref : NULL;
}

void engine_regexp_attach(JSObject *regexp, Attachment *attachment)
{
    JSString *bytecode = regexp->u.regexp.bytecode;
    assert(bytecode->atom_type == 0);
    bytecode->hash_next = JS_STRING_HAS_ATTACHMENT;
    bytecode->first_weak_ref = (JSWeakRefRecord *)attachment;
}

JSValue engine_regexp_bytecode(JSObject *regexp)
{
    return js_dup(JS_MKPTR(JS_TAG_STRING, regexp->u.regexp.bytecode));
}

/* Where `lastIndex` is, if it is a writable integer and the only own property, and the prototype is `RegExp`'s. */
JSValue *engine_plain_last_index(JSContext *ctx, JSObject *regexp)
{
    JSShape *shape = regexp->shape;
    bool is_plain = shape == ctx->regexp_shape
        || (shape->proto == ctx->regexp_shape->proto && shape->prop_count == 1
            && (get_shape_prop(shape)[0].flags & JS_PROP_WRITABLE));
    JSValue *last_index = &regexp->prop[0].u.value;
    return is_plain && JS_VALUE_GET_TAG(*last_index) == JS_TAG_INT ? last_index : NULL;
}

/* What `exec` returns. Takes over all values. */
JSValue engine_match_array(JSContext *ctx, const JSValue *groups, int count, int index, JSValue input, JSValue named)
{
    JSObject *array = allocate_object(ctx->rt, js_dup_shape(ctx->regexp_result_shape), JS_CLASS_ARRAY, 4, 0);
    array->is_exotic = true;
    array->fast_array = true;
    array->prop[1].u.value = js_int32(index);
    array->prop[2].u.value = input;
    array->prop[3].u.value = named;
    array->u.array.u1.size = count;
    array->u.array.u.values = js_arena_malloc(ctx->rt, count * sizeof(JSValue));
    for (int i = 0; i < count; i++)
        array->u.array.u.values[i] = by_halves(groups[i]);
    set_element_count(array, count);
    return JS_MKPTR(JS_TAG_OBJECT, array);
}

/* What `matchAll` returns for a plain, global expression. Takes over `input`. */
JSValue engine_match_iterator(JSContext *ctx, JSObject *regexp, JSValue input, int last_index)
{
    JSValue pattern = js_dup(JS_MKPTR(JS_TAG_STRING, regexp->u.regexp.pattern));
    JSValue copy = js_regexp_constructor_internal(ctx, JS_UNDEFINED, pattern, engine_regexp_bytecode(regexp));
    JS_VALUE_GET_OBJ(copy)->prop[0].u.value = js_int32(last_index);
    JSRegExpStringIteratorData *state = js_malloc(ctx, sizeof(*state));
    *state = (JSRegExpStringIteratorData){
        .iterating_regexp = copy,
        .iterated_string = input,
        .global = true,
        .unicode = lre_get_flags(str8(regexp->u.regexp.bytecode)) & (LRE_FLAG_UNICODE | LRE_FLAG_UNICODE_SETS),
    };
    JSValue iterator = JS_NewObjectClass(ctx, JS_CLASS_REGEXP_STRING_ITERATOR);
    JS_SetOpaqueInternal(iterator, state);
    return iterator;
}

LAYOUT_NUMBER(JS_CLASS_REGEXP);

#define REGEXP_CACHE_BYTES (8 * 1024 * 1024)

/* About what an entry takes with what Rust attaches: a copy of its classes, and a step for each character. */
static size_t js_regexp_cache_weight(JSRuntime *rt, JSAtom key, JSValueConst bytecode)
{
    return 512 + 2 * (size_t)JS_VALUE_GET_STRING(bytecode)->len + 128 * (size_t)rt->atom_array[key]->len;
}

/* Drops an arbitrary entry. Were it the oldest, patterns that are used in turn and do not all fit would never be found. */
static void js_shrink_regexp_cache(JSContext *ctx, uint64_t seed)
{
    JSRuntime *rt = ctx->rt;
    JSObject *cache = JS_VALUE_GET_OBJ(rt->regexp_cache);
    JSShapeProperty *keys = get_shape_prop(cache->shape);
    uint32_t index = (xorshift64star(&seed) >> 32) % cache->shape->prop_count;
    while (keys[index].atom == JS_ATOM_NULL)
        index = (index + 1) % cache->shape->prop_count;
    JSAtom key = JS_DupAtom(ctx, keys[index].atom);
    rt->regexp_cache_bytes -= js_regexp_cache_weight(rt, key, cache->prop[index].u.value);
    JS_DeleteProperty(ctx, rt->regexp_cache, key, 0);
    JS_FreeAtom(ctx, key);
}

/* `new RegExp` in a loop compiles the same few patterns over and over. */
static JSValue js_compile_regexp_cached(JSContext *ctx, JSValueConst pattern, JSValueConst flags)
{
    bool has_flags = !JS_IsUndefined(flags);
    if (has_flags && (!JS_IsString(flags) || string_indexof_char(JS_VALUE_GET_STRING(flags), '/', 0) >= 0))
        return js_compile_regexp(ctx, pattern, flags);
    JSValue suffix = JS_ConcatString(ctx, js_new_string_char(ctx, '/'), has_flags ? js_dup(flags) : js_empty_string(ctx->rt));
    JSValue name = JS_ConcatString(ctx, js_dup(pattern), suffix);
    if (JS_IsException(name))
        return name;
    JSAtom key = JS_NewAtomStr(ctx, JS_VALUE_GET_STRING(name));

    JSRuntime *rt = ctx->rt;
    if (!JS_IsObject(rt->regexp_cache))
        rt->regexp_cache = JS_NewObjectProto(ctx, JS_NULL);
    JSValue bytecode = JS_GetProperty(ctx, rt->regexp_cache, key);
    if (JS_IsUndefined(bytecode)) {
        bytecode = js_compile_regexp(ctx, pattern, flags);
        if (!JS_IsException(bytecode)) {
            size_t weight = js_regexp_cache_weight(rt, key, bytecode);
            while (rt->regexp_cache_bytes > 0 && rt->regexp_cache_bytes + weight > REGEXP_CACHE_BYTES)
                js_shrink_regexp_cache(ctx, ++rt->regexp_cache_drops);
            rt->regexp_cache_bytes += weight;
            JS_DefinePropertyValue(ctx, rt->regexp_cache, key, js_dup(bytecode), JS_PROP_C_W_E);
        }
    }
    JS_FreeAtom(ctx, key);
    return bytecode;
}
