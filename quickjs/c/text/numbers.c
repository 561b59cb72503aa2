/* The engine reads numbers from C strings. Of a long text, only the part that can decide the number is made one. */

/* Up to this length, copying it all costs less than looking for the number's end. */
#define SHORT_NUMBER_TEXT 64
/* One in front, and one in the exponent. */
#define NUMBER_SIGNS_MAX 2
/* "Infinity" has the most. */
#define NUMBER_LETTERS_MAX 8

static uint32_t skip_string_spaces(JSString *text, uint32_t index)
{
    while (index < text->len && lre_is_space(string_get(text, index)))
        index++;
    return index;
}

/* An index that no number which starts at `index` reaches past. */
static uint32_t skip_number_units(JSString *text, uint32_t index, bool has_radix)
{
    uint32_t signs = 0;
    uint32_t letters = 0;
    for (int previous = 0; index < text->len; index++) {
        int unit = string_get(text, index);
        int lower = unit | 0x20;
        bool is_sign = unit == '+' || unit == '-';
        bool is_letter = lower >= 'a' && lower <= 'z';
        has_radix |= previous == '0' && lower == 'x';
        signs += is_sign;
        letters += is_letter && !has_radix;
        if (!(is_sign || is_letter || is_digit(unit) || unit == '.'))
            break;
        if (signs > NUMBER_SIGNS_MAX || letters > NUMBER_LETTERS_MAX)
            break;
        previous = unit;
    }
    return index;
}

/* As `JS_ToCStringLen`, for reading a number. With `has_radix`, any letter may be a digit. */
static const char *engine_number_text(JSContext *ctx, size_t *length, JSValueConst value, bool has_radix)
{
    if (JS_VALUE_GET_TAG(value) != JS_TAG_STRING || JS_VALUE_GET_STRING(value)->len <= SHORT_NUMBER_TEXT)
        return JS_ToCStringLen(ctx, length, value);
    JSString *text = JS_VALUE_GET_STRING(value);
    uint32_t start = skip_string_spaces(text, 0);
    uint32_t end = skip_string_spaces(text, skip_number_units(text, start, has_radix));
    /* One more unit shows `Number` that something follows. */
    JSValue part = js_sub_string(ctx, text, start, min_uint32(end + 1, text->len));
    const char *bytes = JS_ToCStringLen(ctx, length, part);
    JS_FreeValue(ctx, part);
    return bytes;
}

/* Up to here the digits are exact as an integer, and so is the power of ten, so one division rounds correctly. */
#define EXACT_DIGITS_MAX 15

/* Reads text such as an id or a price: digits, with perhaps a minus and a point. Tells whether it was that. */
static inline bool engine_plain_number(JSValueConst value, JSValue *number)
{
    JSString *text = JS_VALUE_GET_STRING(value);
    if (text->is_wide_char || text->len == 0 || text->len > EXACT_DIGITS_MAX)
        return false;
    const uint8_t *bytes = str8(text);
    bool is_negative = bytes[0] == '-';
    int64_t digits = 0;
    /* Zero until the point. */
    int64_t scale = 0;
    for (uint32_t i = is_negative; i < text->len; i++) {
        if (is_digit(bytes[i])) {
            digits = digits * 10 + (bytes[i] - '0');
            scale *= 10;
        } else if (bytes[i] == '.' && scale == 0) {
            scale = 1;
        } else {
            return false;
        }
    }
    if (!is_digit(bytes[text->len - 1]))
        return false;
    if (!scale && !is_negative) {
        *number = js_int64(digits);
        return true;
    }
    double magnitude = scale ? (double)digits / scale : digits;
    *number = js_number(is_negative ? -magnitude : magnitude);
    return true;
}
