/* Properties whose name is computed. The site caches the property for one key, which it keeps alive. Its `atom` is that of
   the last key that it looked up, which may be another. */

/* A longer key, or the string that it is a slice of, would take memory that the interpreter frees. */
#define JIT_KEY_LENGTH_MAX (JS_STRING_SLICE_LEN_MAX / 2)

/* A symbol is a JSString too. */
void jit_forget_key(JSContext *ctx, uint64_t key)
{
    js_free_string(ctx->rt, (JSString *)(uintptr_t)key);
}

static inline void jit_remember_key(JSContext *ctx, JitSite *site, JSString *key)
{
    if (site->constant == (uintptr_t)key)
        return;
    if (site->constant)
        jit_forget_key(ctx, site->constant);
    JS_REF_COUNT(key)++;
    site->constant = (uintptr_t)key;
    site->own_id = site->lacking_id = UINT64_MAX;
}

/* The atom with this text, without a reference. If there is none, no shape has the key, as none has JS_ATOM_NULL. */
static inline JSAtom jit_existing_atom(JSRuntime *rt, JSString *key)
{
    JSAtom atom = remembered_atom(rt, key);
    if (atom != JS_ATOM_NULL)
        return atom;
    uint32_t hash = js_string_hash(rt, key);
    atom = rt->atom_hash[hash & (rt->atom_hash_size - 1)];
    for (JSString *known; atom != JS_ATOM_NULL; atom = known->hash_next) {
        known = rt->atom_array[atom];
        /* Symbol.for may have made a symbol of this very string. */
        if (known->atom_type == JS_ATOM_TYPE_STRING && known->hash == hash && js_string_eq(known, key))
            break;
    }
    remember_atom(rt, key, atom);
    return atom;
}

static no_inline JSValue *find_and_cache(JSContext *ctx, JitSite *site, JSObject *p, JSString *key, int64_t access)
{
    if (key->len > JIT_KEY_LENGTH_MAX || jit_may_be_numeric(key))
        return NULL;
    jit_remember_key(ctx, site, key);
    site->atom = jit_existing_atom(ctx->rt, key);
    if (access == JIT_READ)
        return jit_find_property(ctx, site, p, access);
    if (site->atom != JS_ATOM_NULL)
        return jit_find_or_add_property(ctx, site, p, access);
    site->atom = JS_ValueToAtom(ctx, JS_MKPTR(JS_TAG_STRING, key));
    JSValue *place = jit_find_or_add_property(ctx, site, p, access);
    JS_FreeAtom(ctx, site->atom);
    return place;
}

/* Most sites see another key each time. So one that has a known atom is cached only when it comes twice in a row. */
JSValue *jit_find_keyed(JSContext *ctx, JitSite *site, JSObject *p, JSString *key, int64_t access)
{
    JSAtom atom = remembered_atom(ctx->rt, key);
    if (atom != JS_ATOM_NULL && atom != site->atom) {
        JSProperty *property;
        JSShapeProperty *entry = find_own_property(&property, p, atom);
        if (entry && jit_allows(access, entry->flags)) {
            site->atom = atom;
            return &property->u.value;
        }
    }
    return find_and_cache(ctx, site, p, key, access);
}

JSValue *jit_find_private(JSContext *ctx, JitSite *site, JSObject *p, JSString *key, int64_t access)
{
    jit_remember_key(ctx, site, key);
    site->atom = js_get_atom_index(ctx->rt, key);
    return jit_find_uninherited(ctx, site, p, access);
}
