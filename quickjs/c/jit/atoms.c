/* Compiled code serves every function with the same bytecode, whatever its names. So it knows only their kinds. */

/* All that compiled code may assume of an atom. */
typedef enum JitAtomKind {
    JIT_ATOM_NAME,
    JIT_ATOM_LENGTH,
    JIT_ATOM_NUMERIC, /* could be a number's text, which arrays and strings treat differently from a name */
    JIT_ATOM_SYMBOL,
} JitAtomKind;

static inline bool jit_spells(JSString *text, const char *word)
{
    bool is_same = text->len == strlen(word);
    for (int i = 0; is_same && word[i]; i++)
        is_same = string_get(text, i) == word[i];
    return is_same;
}

static inline bool jit_may_be_numeric(JSString *text)
{
    int first = text->len > 0 ? string_get(text, 0) : 0;
    return is_digit(first) || first == '-' || (first == 'N' && jit_spells(text, "NaN")) ||
           (first == 'I' && jit_spells(text, "Infinity"));
}

uint32_t jit_atom_kind(JSContext *ctx, JSAtom atom)
{
    if (atom == JS_ATOM_length)
        return JIT_ATOM_LENGTH;
    if (__JS_AtomIsTaggedInt(atom))
        return JIT_ATOM_NUMERIC;
    JSString *text = ctx->rt->atom_array[atom];
    if (atom == JS_ATOM_NULL || text->atom_type != JS_ATOM_TYPE_STRING)
        return JIT_ATOM_SYMBOL;
    return jit_may_be_numeric(text) ? JIT_ATOM_NUMERIC : JIT_ATOM_NAME;
}
