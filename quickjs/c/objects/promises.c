/* Promises that only the engine settles: those of async functions and generators, of `then` and of `Promise.resolve`.
   No guest can reach their two resolving functions, so none are made, and the promise stands in their places. */

static JSValue engine_new_private_capability(JSContext *ctx, JSValue *resolvers, JSValueConst constructor)
{
    if (!JS_IsUndefined(constructor) && !js_same_value(ctx, constructor, ctx->promise_ctor))
        return js_new_promise_capability(ctx, resolvers, constructor);
    JSValue promise = JS_NewObjectClass(ctx, JS_CLASS_PROMISE);
    JSPromiseData *state = js_arena_malloc(ctx->rt, sizeof(*state));
    *state = (JSPromiseData){ .promise_state = JS_PROMISE_PENDING, .promise_result = JS_UNDEFINED };
    init_list_head(&state->promise_reactions);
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

/* The first argument is no value but a pointer, and has a reference that keeps the function alive. */
static JSValue resume_job(JSContext *ctx, int argc, JSValueConst *argv)
{
    JSAsyncFunctionData *function = JS_VALUE_GET_PTR(argv[0]);
    function->func_state.throw_flag = false;
    function->func_state.frame.cur_sp[-1] = js_dup(argv[1]);
    bool is_ok = js_async_function_resume(ctx, function);
    js_async_function_free(ctx->rt, function);
    return is_ok ? JS_UNDEFINED : JS_EXCEPTION;
}

/* A promise of no subclass, whose `constructor` is found without running guest code; or NULL. */
static JSObject *plain_promise(JSContext *ctx, JSValueConst value)
{
    JSObject *promise = object_of_class(value, JS_CLASS_PROMISE);
    JSValue prototype = ctx->class_proto[JS_CLASS_PROMISE];
    if (!promise || promise->shape->prop_count > 0 || promise->shape->proto != JS_VALUE_GET_OBJ(prototype))
        return NULL;
    return is_untouched(ctx, ORIGINAL_PROMISE_CONSTRUCTOR) ? promise : NULL;
}

/* An `await` of a primitive or of a fulfilled promise needs one job, and no promise or reactions. */
static bool engine_await_known_result(JSContext *ctx, JSAsyncFunctionData *function, JSValueConst value)
{
    if (JS_IsObject(value)) {
        JSObject *promise = plain_promise(ctx, value);
        if (!promise || promise->u.promise_data->promise_state != JS_PROMISE_FULFILLED)
            return false;
        value = promise->u.promise_data->promise_result;
    }
    JS_REF_COUNT(function)++;
    JS_EnqueueJob(ctx, resume_job, 2, (JSValueConst[]){ JS_MKPTR(JS_TAG_INT, function), value });
    return true;
}

/* Calls `then` for `Promise.all` and its kin, and takes over `promise`. They drop the promise that `then` returns, so
   none is made where nothing could tell: with the built-in constructor, their handlers do not throw. */
static JSValue engine_then_for_all(JSContext *ctx, JSValueConst constructor, JSValue promise, JSValueConst *handlers)
{
    bool is_plain = is_original(ctx, ORIGINAL_PROMISE_CONSTRUCTOR, constructor) && plain_promise(ctx, promise) &&
                    is_untouched(ctx, ORIGINAL_PROMISE_THEN) && is_untouched(ctx, ORIGINAL_PROMISE_SPECIES);
    if (!is_plain)
        return JS_InvokeFree(ctx, promise, JS_ATOM_then, 2, handlers);
    int status = perform_promise_then(ctx, promise, handlers, (JSValueConst[]){ JS_UNDEFINED, JS_UNDEFINED });
    JS_FreeValue(ctx, promise);
    return status ? JS_EXCEPTION : JS_UNDEFINED;
}
