/* More instructions that are one function of the engine, and that only read their operands. Each gives its value, if it
   has one, or an exception. `pc` points past the opcode. */

typedef void JitExpression(JSContext *ctx, JitCall *call, JSValue *sp, const uint8_t *pc);

static inline JSValue jit_outcome(int status)
{
    return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static inline JSValue jit_rest(JSContext *ctx, JitCall *call, int first)
{
    return engine_array_copying(ctx, max_int(call->argc - first, 0), call->argv + min_int(first, call->argc));
}

/* The compiler asks for no other kind than these two. */
static inline JSValue jit_arguments(JSContext *ctx, JitCall *call, int kind)
{
    if (kind == OP_SPECIAL_OBJECT_ARGUMENTS)
        return js_build_arguments(ctx, call->argc, call->argv);
    int declared = call->function->u.func.function_bytecode->arg_count;
    return js_build_mapped_arguments(ctx, call->argc, call->argv, ctx->rt->current_stack_frame, min_int(call->argc, declared));
}

static inline int jit_copy_properties(JSContext *ctx, JSValue *sp, int places)
{
    return JS_CopyDataProperties(ctx, sp[-1 - (places & 3)], sp[-1 - (places >> 2 & 7)], sp[-1 - (places >> 5 & 7)], false);
}

#define JIT_EACH_VALUE(X) \
    X(apply, js_function_apply(ctx, sp[-3], 2, sp - 2, get_u16(pc))) \
    X(get_array_el, JS_GetPropertyValue(ctx, sp[-2], js_dup(sp[-1]))) \
    X(get_array_el2, JS_GetPropertyValue(ctx, sp[-2], js_dup(sp[-1]))) \
    X(get_field, JS_GetProperty(ctx, sp[-1], get_u32(pc))) \
    X(get_field2, JS_GetProperty(ctx, sp[-1], get_u32(pc))) \
    X(get_length, JS_GetProperty(ctx, sp[-1], JS_ATOM_length)) \
    X(regexp, js_regexp_constructor_internal(ctx, JS_UNDEFINED, js_dup(sp[-2]), js_dup(sp[-1]))) \
    X(rest, jit_rest(ctx, call, get_u16(pc))) \
    X(special_object, jit_arguments(ctx, call, *pc))

#define JIT_EACH_EFFECT(X) \
    X(add_brand, JS_AddBrand(ctx, sp[-2], sp[-1])) \
    X(copy_data_properties, jit_copy_properties(ctx, sp, *pc)) \
    X(define_array_el, \
      JS_DefinePropertyValueValue(ctx, sp[-3], js_dup(sp[-2]), js_dup(sp[-1]), JS_PROP_C_W_E | JS_PROP_THROW)) \
    X(define_private_field, JS_DefinePrivateField(ctx, sp[-3], sp[-2], js_dup(sp[-1]))) \
    X(put_array_el, JS_SetPropertyValue(ctx, sp[-3], js_dup(sp[-2]), js_dup(sp[-1]), JS_PROP_THROW_STRICT)) \
    X(put_field, JS_SetPropertyInternal2(ctx, sp[-2], get_u32(pc), js_dup(sp[-1]), sp[-2], JS_PROP_THROW_STRICT)) \
    X(set_name, JS_DefineObjectName(ctx, sp[-1], get_u32(pc), JS_PROP_CONFIGURABLE))

#define JIT_DEFINE_VALUE(name, body) \
    static void jit_##name##_expression(JSContext *ctx, JitCall *call, JSValue *sp, const uint8_t *pc) { call->result = body; }
#define JIT_DEFINE_EFFECT(name, body) JIT_DEFINE_VALUE(name, jit_outcome(body))
JIT_EACH_VALUE(JIT_DEFINE_VALUE)
JIT_EACH_EFFECT(JIT_DEFINE_EFFECT)

#define JIT_LIST(name, body) [OP_##name] = jit_##name##_expression,

/* These two give NULL for any other opcode. */
JitExpression *jit_value_of(uint8_t opcode)
{
    static JitExpression *const table[256] = { JIT_EACH_VALUE(JIT_LIST) };
    return table[opcode];
}

JitExpression *jit_effect_of(uint8_t opcode)
{
    static JitExpression *const table[256] = { JIT_EACH_EFFECT(JIT_LIST) };
    return table[opcode];
}
