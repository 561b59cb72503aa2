/* Most strings are a few units long, and then a call to the allocator or to libc is most of the cost. */

/* `memcpy`, without the call for a few bytes. */
static inline void copy_bytes(uint8_t *to, const uint8_t *from, size_t count)
{
    if (count > 16) {
        memcpy(to, from, count);
    } else if (count >= 8) {
        memcpy(to, from, 8);
        memcpy(to + count - 8, from + count - 8, 8);
    } else if (count >= 4) {
        memcpy(to, from, 4);
        memcpy(to + count - 4, from + count - 4, 4);
    } else if (count > 0) {
        to[0] = from[0];
        to[count / 2] = from[count / 2];
        to[count - 1] = from[count - 1];
    }
}

/* The same for `memcmp`. Longer strings that differ mostly do so at one end. */
static inline bool equal_bytes(const uint8_t *left, const uint8_t *right, size_t count)
{
    if (count >= 8) {
        return get_u64(left) == get_u64(right) && get_u64(left + count - 8) == get_u64(right + count - 8) &&
               (count <= 16 || !memcmp(left + 8, right + 8, count - 16));
    }
    if (count >= 4)
        return get_u32(left) == get_u32(right) && get_u32(left + count - 4) == get_u32(right + count - 4);
    return count == 0 || (left[0] == right[0] && left[count / 2] == right[count / 2] && left[count - 1] == right[count - 1]);
}

/* They are atoms, as literals are, so that comparing the two is comparing addresses. A digit's atom is a number. */
static void js_init_char_strings(JSRuntime *rt)
{
    for (int unit = 0; unit < countof(rt->char_strings); unit++) {
        JSString *string = js_alloc_string_rt(rt, 1, false);
        str8(string)[0] = unit;
        str8(string)[1] = '\0';
        if (!is_digit(unit)) {
            JSAtom atom = __JS_NewAtom(rt, string, JS_ATOM_TYPE_STRING);
            string = rt->atom_array[atom];
            JS_REF_COUNT(string) += __JS_AtomIsConst(atom);
        }
        rt->char_strings[unit] = string;
    }
}

#define WIDE_CHAR_STRINGS 256

static no_inline JSValue js_wide_char_string(JSContext *ctx, uint16_t unit)
{
    if (unlikely(!ctx->wide_char_strings))
        ctx->wide_char_strings = js_mallocz(ctx, WIDE_CHAR_STRINGS * sizeof(JSString *));
    JSString **recent = &ctx->wide_char_strings[unit % WIDE_CHAR_STRINGS];
    if (!*recent || str16(*recent)[0] != unit) {
        if (*recent)
            js_free_string(ctx->rt, *recent);
        *recent = JS_VALUE_GET_STRING(js_new_string16_len(ctx, &unit, 1));
    }
    return js_dup(JS_MKPTR(JS_TAG_STRING, *recent));
}

/* The units from `start` to `end`. A few are copied, and many are shared. */
JSValue engine_substring(JSContext *ctx, JSString *string, int start, int end)
{
    return end - start == 1 ? js_new_string_char(ctx, string_get(string, start)) : js_sub_string(ctx, string, start, end);
}

JSValue engine_char_string(JSContext *ctx, uint16_t unit)
{
    return js_new_string_char(ctx, unit);
}
