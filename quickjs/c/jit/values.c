/* The engine's rules for values, for compiled code. None of these runs guest code or throws. A value comes as its tag
   and its payload, since platforms disagree on how to pass a structure. */

static inline JSValue jit_value(int64_t tag, uint64_t payload)
{
    return (JSValue){ .u.uint64 = payload, .tag = tag };
}

/* For a value whose count has just reached zero. */
void jit_free(JSContext *ctx, int64_t tag, uint64_t payload)
{
    js_free_value_rt(ctx->rt, jit_value(tag, payload));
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

int64_t jit_strings_equal(JSString *left, JSString *right)
{
    return js_string_eq(left, right);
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
    return ctx->rt->atom_array[js_operator_typeof(ctx, jit_value(tag, payload))];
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

double jit_round(double number)
{
    return js_math_round(number);
}

double jit_remainder(double dividend, double divisor)
{
    return engine_remainder(dividend, divisor);
}
