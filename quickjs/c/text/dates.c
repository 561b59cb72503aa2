/* `date - other` and `date < other` without the two calls that the standard makes for each date. */

/* Gives a date's time, and takes over the date, if its conversion to a number is the built-in one. */
static inline bool engine_date_to_number(JSContext *ctx, JSValue value, JSValue *time)
{
    JSObject *date = object_of_class(value, JS_CLASS_DATE);
    JSValueConst prototype = ctx->class_proto[JS_CLASS_DATE];
    if (!date || date->shape->prop_count > 0 || date->shape->proto != JS_VALUE_GET_OBJ(prototype))
        return false;
    if (!is_untouched(ctx, ORIGINAL_DATE_TO_PRIMITIVE) || !is_untouched(ctx, ORIGINAL_DATE_VALUE_OF))
        return false;
    *time = date->u.object_data;
    JS_FreeValue(ctx, value);
    return true;
}
