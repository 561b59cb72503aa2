/* A string that is used as a key remembers the atom with its text. It holds no reference, and a freed atom's number is
   given out again, so what it remembers is good only until some atom is freed. */

/* Without a reference, or JS_ATOM_NULL if the string does not know. */
static inline JSAtom remembered_atom(JSRuntime *rt, JSString *string)
{
    /* Symbol.for may have made a symbol of this very string. */
    bool is_good = string->atom_type == 0 ? string->freed_atoms == rt->freed_atoms : string->atom_type == JS_ATOM_TYPE_STRING;
    return is_good ? string->atom : JS_ATOM_NULL;
}

static inline void remember_atom(JSRuntime *rt, JSString *string, JSAtom atom)
{
    assert(string->atom_type != 0 || string->hash_next != JS_STRING_HAS_ATTACHMENT);
    /* The other kinds may be extended in place. */
    if (string->atom_type == 0 && string->kind == JS_STRING_KIND_NORMAL) {
        string->atom = atom;
        string->freed_atoms = rt->freed_atoms;
    }
}

/* A new reference. */
static inline JSAtom engine_atom_of_string(JSContext *ctx, JSString *string)
{
    JSAtom atom = remembered_atom(ctx->rt, string);
    if (atom != JS_ATOM_NULL)
        return JS_DupAtom(ctx, atom);
    JS_REF_COUNT(string)++;
    atom = JS_NewAtomStr(ctx, string);
    remember_atom(ctx->rt, string, atom);
    return atom;
}
