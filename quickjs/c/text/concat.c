/* `a + b` on strings, in time linear in the text that is added, whichever end it is added to.

   A short result is copied. A long one starts out *pending*: it only names its two halves. When its units are first
   read it becomes a slice of a *buffer*, a string that no value refers to. A buffer that is added to has room at that
   end, and a slice that reaches to the room is extended into it. Older slices of the buffer keep their own length, so
   they do not change. */

/* Up to this many bytes, copying costs less than keeping track. */
#define CONCAT_COPY_BYTES 256
/* A pending string this deep is joined, so that the next pieces go into a buffer and need no keeping. */
#define CONCAT_JOIN_DEPTH 32
/* About what each level of a pending string takes. */
#define PENDING_BYTES 64
/* In `hash_next`, which only atoms use. */
#define BUFFER_MARK 1

typedef struct {
    JSString *left;
    JSString *right;
    JSRuntime *rt;
    int depth;
    /* Another string took the room that this one would have grown into, and would take it again after a copy. */
    bool is_crowded_out;
} PendingString;

_Static_assert(sizeof(PendingString) >= sizeof(JSStringSlice), "a pending string turns into a slice in place");

/* Starts a buffer's bytes. Offsets count from there, as a slice's do. */
typedef struct {
    uint32_t used_start;
    uint32_t used_end;
    uint32_t size;
    bool grows_at_start;
    bool grows_at_end;
} BufferHeader;

static inline PendingString *pending_of(JSString *string)
{
    return (PendingString *)&string[1];
}

static inline JSStringSlice *slice_of(JSString *string)
{
    return (JSStringSlice *)&string[1];
}

static inline uint32_t string_bytes(JSString *string)
{
    return (uint32_t)string->len << string->is_wide_char;
}

/* The header of the buffer that `string` is a slice of, if it is one. */
static inline BufferHeader *buffer_of(JSString *string)
{
    if (string->kind != JS_STRING_KIND_SLICE)
        return NULL;
    JSString *parent = slice_of(string)->parent;
    if (parent->atom_type != 0 || parent->hash_next != BUFFER_MARK)
        return NULL;
    BufferHeader *buffer = (BufferHeader *)&parent[1];
    if (JS_REF_COUNT(parent) == 1) {
        /* The other slices are gone, so what they used is room again. */
        buffer->used_start = slice_of(string)->start;
        buffer->used_end = buffer->used_start + string_bytes(string);
    }
    return buffer;
}

/* Writes the units of `string` at `to`, in the given width, and returns their end. Leaves a pending string pending.
   It recurses only into the shorter half, which bounds the recursion however deep the string is. */
static uint8_t *write_units(uint8_t *to, JSString *string, bool is_wide)
{
    uint8_t *end = to + ((size_t)string->len << is_wide);
    while (string->kind == JS_STRING_KIND_PENDING) {
        PendingString *halves = pending_of(string);
        if (halves->left->len < halves->right->len) {
            to = write_units(to, halves->left, is_wide);
            string = halves->right;
        } else {
            write_units(to + ((size_t)halves->left->len << is_wide), halves->right, is_wide);
            string = halves->left;
        }
    }
    if (is_wide && !string->is_wide_char)
        copy_str16((uint16_t *)to, string, 0, string->len);
    else
        copy_bytes(to, strv(string), string_bytes(string));
    return end;
}

/* Lets go of the shorter half, and returns the longer one. */
static JSString *free_shorter_half(JSRuntime *rt, JSString *string)
{
    PendingString *halves = pending_of(string);
    bool is_left_shorter = halves->left->len < halves->right->len;
    js_free_string(rt, is_left_shorter ? halves->left : halves->right);
    return is_left_shorter ? halves->right : halves->left;
}

/* Lets go of both halves. This too recurses only into the shorter one. */
static void js_free_pending_string(JSRuntime *rt, JSString *string)
{
    JSString *longer = free_shorter_half(rt, string);
    while (longer->kind == JS_STRING_KIND_PENDING && JS_REF_COUNT(longer) == 1) {
        JSString *emptied = longer;
        longer = free_shorter_half(rt, emptied);
        emptied->kind = JS_STRING_KIND_NORMAL;
        js_free_string(rt, emptied);
    }
    js_free_string(rt, longer);
}

/* If most of a pending string came out of a buffer, it is being built up, and will grow at the same ends again. */
static BufferHeader expected_growth(JSString *string)
{
    BufferHeader growth = { 0 };
    while (string->kind == JS_STRING_KIND_PENDING) {
        PendingString *halves = pending_of(string);
        bool is_appended_to = halves->left->len >= halves->right->len;
        growth.grows_at_end |= is_appended_to;
        growth.grows_at_start |= !is_appended_to;
        string = is_appended_to ? halves->left : halves->right;
    }
    BufferHeader *source = buffer_of(string);
    if (!source)
        return (BufferHeader){ 0 };
    growth.grows_at_start |= source->grows_at_start;
    growth.grows_at_end |= source->grows_at_end;
    return growth;
}

/* Turns a pending string into a slice, and returns its units. */
static no_inline void *js_join_pending_string(JSString *string)
{
    JSRuntime *rt = pending_of(string)->rt;
    uint32_t bytes = string_bytes(string);
    /* Large strings get less room, since it counts against the memory limit. */
    uint32_t room = (bytes < (1 << 20) ? bytes : bytes / 4) & ~1u;
    BufferHeader header = expected_growth(string);
    header.used_start = sizeof(header) + (header.grows_at_start ? room : 0);
    header.used_end = header.used_start + bytes;
    header.size = header.used_end + (header.grows_at_end ? room : 0);

    JSString *buffer = js_malloc_rt(rt, sizeof(JSString) + (size_t)header.size);
    *buffer = (JSString){ .is_wide_char = string->is_wide_char, .kind = JS_STRING_KIND_NORMAL, .hash_next = BUFFER_MARK };
    JS_REF_COUNT(buffer) = 1;
    *(BufferHeader *)&buffer[1] = header;
    uint8_t *units = (uint8_t *)&buffer[1] + header.used_start;
    write_units(units, string, string->is_wide_char);

    js_free_pending_string(rt, string);
    string->kind = JS_STRING_KIND_SLICE;
    *slice_of(string) = (JSStringSlice){ .parent = buffer, .start = header.used_start };
    return units;
}

/* A string of another kind than normal, with `size` bytes for what that kind keeps. */
static JSString *new_string_of_kind(JSRuntime *rt, JSStringKind kind, size_t size, uint32_t len, bool is_wide)
{
    JSString *string = js_alloc_string_rt(rt, size / 2, true);
    string->kind = kind;
    string->len = len;
    string->is_wide_char = is_wide;
    return string;
}

static int pending_depth(JSString *string)
{
    return string->kind == JS_STRING_KIND_PENDING ? pending_of(string)->depth : 0;
}

/* Whether another string reaches past this one's end, or start, in the buffer that both lie in. */
static bool is_crowded_out(JSString *string, bool at_end)
{
    if (string->kind == JS_STRING_KIND_PENDING)
        return pending_of(string)->is_crowded_out;
    BufferHeader *buffer = buffer_of(string);
    if (!buffer)
        return false;
    uint32_t start = slice_of(string)->start;
    return at_end ? start + string_bytes(string) != buffer->used_end : start != buffer->used_start;
}

/* A string that was crowded out waits until its levels take as much memory as a copy would. Otherwise keeping
   `text + '!'` for each version of a growing text would keep a whole copy every few steps. */
static bool is_worth_joining(JSString *string)
{
    PendingString *pending = pending_of(string);
    if (pending->depth <= CONCAT_JOIN_DEPTH)
        return false;
    return !pending->is_crowded_out || pending->depth >= string_bytes(string) / PENDING_BYTES;
}

/* Takes over both references. */
static JSString *new_pending_string(JSRuntime *rt, JSString *left, JSString *right)
{
    bool is_wide = left->is_wide_char | right->is_wide_char;
    JSString *sum = new_string_of_kind(rt, JS_STRING_KIND_PENDING, sizeof(PendingString), left->len + right->len, is_wide);
    int depth = max_int(pending_depth(left), pending_depth(right)) + 1;
    *pending_of(sum) = (PendingString){ .left = left, .right = right, .rt = rt, .depth = depth };
    pending_of(sum)->is_crowded_out = left->len >= right->len ? is_crowded_out(left, true) : is_crowded_out(right, false);
    return sum;
}

/* Adds `piece` to an end of the buffer that `base` lies in, or returns null if that end is not free for it. Takes over
   both references unless it returns null. */
static JSString *extend_in_buffer(JSRuntime *rt, JSString *base, JSString *piece, bool at_end)
{
    BufferHeader *buffer = buffer_of(base);
    if (!buffer)
        return NULL;
    uint32_t start = slice_of(base)->start;
    uint32_t end = start + string_bytes(base);
    if (at_end ? end != buffer->used_end : start != buffer->used_start)
        return NULL;

    uint32_t bytes = (uint32_t)piece->len << base->is_wide_char;
    uint32_t room = at_end ? buffer->size - end : start - sizeof(*buffer);
    if (bytes > room || piece->is_wide_char > base->is_wide_char)
        return NULL;
    write_units((uint8_t *)buffer + (at_end ? end : start - bytes), piece, base->is_wide_char);
    if (at_end)
        buffer->used_end += bytes;
    else
        buffer->used_start = start -= bytes;

    JSString *sum = base;
    if (JS_REF_COUNT(base) > 1) {
        sum = new_string_of_kind(rt, JS_STRING_KIND_SLICE, sizeof(JSStringSlice), base->len, base->is_wide_char);
        slice_of(sum)->parent = slice_of(base)->parent;
        JS_REF_COUNT(slice_of(sum)->parent)++;
        JS_REF_COUNT(base)--;
    }
    slice_of(sum)->start = start;
    sum->len += piece->len;
    sum->hash = 0;
    js_free_string(rt, piece);
    return sum;
}

/* Takes over both references. */
static inline JSString *concat_by_copying(JSRuntime *rt, JSString *left, JSString *right, bool is_wide)
{
    uint32_t len = left->len + right->len;
    JSString *sum = js_alloc_string_rt(rt, len, is_wide);
    uint8_t *units = (uint8_t *)&sum[1];
    if (likely(!is_wide)) {
        copy_bytes(units, strv(left), left->len);
        copy_bytes(units + left->len, strv(right), right->len);
        units[len] = '\0';
    } else {
        write_units(write_units(units, left, true), right, true);
    }
    js_free_string(rt, left);
    js_free_string(rt, right);
    return sum;
}

static no_inline JSValue concat_long_strings(JSContext *ctx, JSString *left, JSString *right)
{
    JSRuntime *rt = ctx->rt;
    if (left->len + right->len > JS_STRING_LEN_MAX) {
        js_free_string(rt, left);
        js_free_string(rt, right);
        return JS_ThrowRangeError(ctx, "Invalid string length");
    }
    JSString *sum = left->len >= right->len ? extend_in_buffer(rt, left, right, true)
                                            : extend_in_buffer(rt, right, left, false);
    if (!sum) {
        sum = new_pending_string(rt, left, right);
        if (is_worth_joining(sum))
            js_join_pending_string(sum);
    }
    return JS_MKPTR(JS_TAG_STRING, sum);
}

/* Takes over both strings. */
JSValue js_concat_strings(JSContext *ctx, JSValue left_value, JSValue right_value)
{
    JSString *left = JS_VALUE_GET_STRING(left_value);
    JSString *right = JS_VALUE_GET_STRING(right_value);
    if (left->len == 0 || right->len == 0) {
        bool keeps_left = right->len == 0;
        js_free_string(ctx->rt, keeps_left ? right : left);
        return keeps_left ? left_value : right_value;
    }
    bool is_wide = left->is_wide_char | right->is_wide_char;
    if (left->len + right->len > CONCAT_COPY_BYTES >> is_wide)
        return concat_long_strings(ctx, left, right);
    return JS_MKPTR(JS_TAG_STRING, concat_by_copying(ctx->rt, left, right, is_wide));
}
