/* Has the parser lay code out as the compiler expects it: with backward jumps only for loops. */

/* Swaps the code from `first` to `second` with that from there to the end. Their labels are those from `first_label` on. */
static void engine_swap_code(JSFunctionDef *function, int first, int second, int first_label)
{
    uint8_t *code = function->byte_code.buf;
    int first_size = second - first;
    int second_size = function->byte_code.size - second;
    uint8_t *copy = js_malloc(function->ctx, first_size);
    memcpy(copy, code + first, first_size);
    memmove(code + first, code + second, second_size);
    memcpy(code + first + second_size, copy, first_size);
    js_free(function->ctx, copy);

    /* A label's position is the end of its instruction. */
    for (LabelSlot *label = &function->label_slots[first_label]; label < &function->label_slots[function->label_count]; label++) {
        if (label->pos > first)
            label->pos += label->pos > second ? -first_size : second_size;
    }
    function->last_opcode_pos = -1;
}
