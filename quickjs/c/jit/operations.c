/* Common instructions that are little more than one function of the engine. Calling that directly costs a fraction of a
   step. Each works on the operands below `sp`, and gives -1 if it throws. It then leaves a value in each operand's place. */

#define JIT_OPERATION(name, body) \
    int32_t name(JSContext *ctx, JSValue *sp, int64_t operand) { return body; }

JIT_OPERATION(jit_add, js_add_slow(ctx, sp))
JIT_OPERATION(jit_calculate, js_binary_arith_slow(ctx, sp, operand))
JIT_OPERATION(jit_calculate_unary, js_unary_arith_slow(ctx, sp, operand))
JIT_OPERATION(jit_bitwise, operand == OP_shr ? js_shr_slow(ctx, sp) : js_binary_logic_slow(ctx, sp, operand))
JIT_OPERATION(jit_compare, js_relational_slow(ctx, sp, operand))
JIT_OPERATION(jit_loosely_equal, js_eq_slow(ctx, sp, operand))
JIT_OPERATION(jit_in, js_operator_in(ctx, sp))
JIT_OPERATION(jit_instance_of, js_operator_instanceof(ctx, sp))
JIT_OPERATION(jit_start_for_in, js_for_in_start(ctx, sp))
JIT_OPERATION(jit_next_for_in, js_for_in_next(ctx, sp))
JIT_OPERATION(jit_next_for_of, js_for_of_next(ctx, sp, -operand))

int32_t jit_start_for_of(JSContext *ctx, JSValue *sp, int64_t operand)
{
    sp[1] = JS_NewCatchOffset(ctx, 0);
    return js_for_of_start(ctx, sp, false);
}

/* The operands are an array, the index to go on from, and what is spread into it. */
int32_t jit_spread(JSContext *ctx, JSValue *sp, int64_t operand)
{
    if (js_append_enumerate(ctx, sp))
        return -1;
    JS_FreeValue(ctx, sp[-1]);
    return 0;
}

/* The operands are the iterator, its `next` and the loop's marker, which must not catch what closing throws. */
int32_t jit_close_iterator(JSContext *ctx, JSValue *sp, int64_t operand)
{
    sp[-1] = JS_UNDEFINED;
    engine_before_closing(ctx, sp - 3);
    set_value(ctx, &sp[-2], JS_UNDEFINED);
    if (!JS_IsUndefined(sp[-3]) && JS_IteratorClose(ctx, sp[-3], false))
        return -1;
    JS_FreeValue(ctx, sp[-3]);
    return 0;
}
