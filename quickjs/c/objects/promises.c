/* Promises that only the engine settles: those of async functions, of `then` and of `Promise.resolve`. No guest can
   reach their two resolving functions, so none are made, and the promise itself stands in their places. */

static JSValue engine_new_private_capability(JSContext *ctx, JSValue *resolvers, JSValueConst constructor)
{
    if (!JS_IsUndefined(constructor) && !js_same_value(ctx, constructor, ctx->promise_ctor))
        return js_new_promise_capability(ctx, resolvers, constructor);
    JSValue promise = JS_NewObjectClass(ctx, JS_CLASS_PROMISE);
    JSPromiseData *state = js_arena_malloc(ctx->rt, sizeof(*state));
    *state = (JSPromiseData){ .promise_state = JS_PROMISE_PENDING, .promise_result = JS_UNDEFINED };
    init_list_head(&state->promise_reactions[0]);
    init_list_head(&state->promise_reactions[1]);
    JS_SetOpaqueInternal(promise, state);
    resolvers[0] = js_dup(promise);
    resolvers[1] = js_dup(promise);
    return promise;
}

/* Calls a resolving function, or settles the promise that stands for one. */
static JSValue engine_call_resolver(JSContext *ctx, JSValueConst resolver, bool is_reject, JSValueConst value)
{
    if (JS_IsPromise(resolver))
        return js_resolve_promise(ctx, resolver, value, is_reject);
    return JS_Call(ctx, resolver, JS_UNDEFINED, 1, &value);
}

static JSValue resume_job(JSContext *ctx, int argc, JSValueConst *argv)
{
    return js_async_function_resolve_call(ctx, argv[0], JS_UNDEFINED, 1, &argv[1], 0);
}

/* The result that awaiting `value` gives on the next turn, if that is known already and finding it runs no guest code. */
static bool find_awaited_result(JSContext *ctx, JSValueConst value, JSValueConst *result)
{
    *result = value;
    if (!JS_IsObject(value))
        return true;
    JSObject *promise = object_of_class(value, JS_CLASS_PROMISE);
    JSValue prototype = ctx->class_proto[JS_CLASS_PROMISE];
    if (!promise || promise->shape->prop_count > 0 || promise->shape->proto != JS_VALUE_GET_OBJ(prototype))
        return false;
    *result = promise->u.promise_data->promise_result;
    return promise->u.promise_data->promise_state == JS_PROMISE_FULFILLED &&
           own_object(prototype, JS_ATOM_constructor) == JS_VALUE_GET_OBJ(ctx->promise_ctor);
}

/* An `await` whose result is known needs one job, and no promise or reactions. */
static bool engine_await_known_result(JSContext *ctx, JSAsyncFunctionData *function, JSValueConst value)
{
    JSValueConst result;
    if (!find_awaited_result(ctx, value, &result))
        return false;
    JSValue resumer = JS_NewObjectProtoClass(ctx, ctx->function_proto, JS_CLASS_ASYNC_FUNCTION_RESOLVE);
    JS_VALUE_GET_OBJ(resumer)->u.async_function_data = function;
    JS_REF_COUNT(function)++;
    JS_EnqueueJob(ctx, resume_job, 2, (JSValueConst[]){ resumer, result });
    JS_FreeValue(ctx, resumer);
    return true;
}
