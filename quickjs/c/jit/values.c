/* The engine's rules for values, for compiled code. None of these runs guest code or throws. A value comes as its tag
   and its payload, since platforms disagree on how to pass a structure. */

static inline JSValue jit_value(int64_t tag, uint64_t payload)
{
    return (JSValue){ .u.uint64 = payload, .tag = tag };
}

/* For a value whose count has just reached zero. */
void jit_free(JSContext *ctx, int64_t tag, uint64_t payload)
{
    engine_free_value(ctx->rt, jit_value(tag, payload));
}

void jit_release_all(JSContext *ctx, JSValue *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        JS_FreeValue(ctx, values[i]);
}

int64_t jit_is_truthy(JSContext *ctx, int64_t tag, uint64_t payload)
{
    return JS_ToBool(ctx, jit_value(tag, payload));
}

int64_t jit_is_function(JSContext *ctx, int64_t tag, uint64_t payload)
{
    return js_operator_typeof(ctx, jit_value(tag, payload)) == JS_ATOM_function;
}

int64_t jit_strictly_equal(JSContext *ctx, int64_t left_tag, uint64_t left, int64_t right_tag, uint64_t right)
{
    return js_strict_eq2(ctx, jit_value(left_tag, left), jit_value(right_tag, right), JS_EQ_STRICT);
}

/* Up to this length, hashing a string once costs about as much as a few comparisons. */
#define JIT_HASHED_LENGTH_MAX 64

/* A search compares the same strings again and again. Once both have a hash, compiled code tells them apart by itself. */
int64_t jit_strings_equal(JSContext *ctx, JSString *left, JSString *right)
{
    if (js_string_eq(left, right))
        return true;
    if (left->len <= JIT_HASHED_LENGTH_MAX) {
        js_string_hash(ctx->rt, left);
        js_string_hash(ctx->rt, right);
    }
    return false;
}

/* How many elements or characters compiled code can read in place, or -1 if the value is of no such kind. */
int64_t jit_element_count(JSValueConst value)
{
    if (JS_IsString(value))
        return JS_VALUE_GET_STRING(value)->len;
    JSObject *p = object_or_null(value);
    return p && (p->class_id == JS_CLASS_ARRAY || is_typed_array(p->class_id)) ? (int64_t)p->u.array.count : -1;
}

int64_t jit_compare_strings(JSString *left, JSString *right)
{
    return js_string_compare(left, right);
}

/* Takes over both strings, whose lengths together are within the limit. */
JSString *jit_concatenate(JSContext *ctx, JSString *left, JSString *right)
{
    return JS_VALUE_GET_STRING(js_concat_strings(ctx, JS_MKPTR(JS_TAG_STRING, left), JS_MKPTR(JS_TAG_STRING, right)));
}

JSString *jit_new_character(JSContext *ctx, int64_t unit)
{
    return JS_VALUE_GET_STRING(js_new_string_char(ctx, unit));
}

/* The string of a predefined atom, which is never freed. */
JSString *jit_type_name(JSContext *ctx, int64_t tag, uint64_t payload)
{
    JSAtom name = js_operator_typeof(ctx, jit_value(tag, payload));
    if (tag != JS_TAG_OBJECT || name == JS_ATOM_object)
        ctx->jit.type_names[tag & (JIT_TYPE_NAMES - 1)] = ctx->rt->atom_array[name];
    return ctx->rt->atom_array[name];
}

int64_t jit_to_int32(JSContext *ctx, double number)
{
    int32_t result;
    JS_ToInt32(ctx, &result, js_float64(number));
    return result;
}

double jit_power(double base, double exponent)
{
    return js_math_pow(base, exponent);
}

double jit_remainder(double dividend, double divisor)
{
    return engine_remainder(dividend, divisor);
}
