/* Every function of ours that a patch calls, by the file that defines it. This comes before the engine's source, so a
   patch needs no declarations. */

#include "quickjs.h"

#include "jit/jit.h"
#include "objects/originals.h"

typedef struct JSAsyncFunctionData JSAsyncFunctionData;
typedef struct JSFunctionBytecode JSFunctionBytecode;
typedef struct JSFunctionDef JSFunctionDef;
typedef struct JSProperty JSProperty;
typedef struct JSShape JSShape;
typedef struct JSString JSString;

#ifdef __GNUC__
#define force_inline inline __attribute__((always_inline))
#define prefetch(address) __builtin_prefetch(address)
#else
#define force_inline inline
#define prefetch(address) ((void)0)
#endif

/* A value is mostly written as two words. GCC may copy it with one wide load, which has to wait until both are in the cache. */
static force_inline JSValue by_halves(JSValueConst value)
{
    return (JSValue){ .u.uint64 = value.u.uint64, .tag = value.tag };
}

/* Added to a count of references, which then never reaches zero. An audit does not take that for a leak. */
#define JS_NEVER_FREED (1 << 30)

/* From this many limbs on, the faster algorithms make up for copying the operands. */
#define LONG_BIGINT_LIMBS 24

/* src/engine/bigint.rs */
void engine_multiply_limbs(uint32_t *product, const uint32_t *left, size_t left_len, const uint32_t *right,
                           size_t right_len);
void engine_divide_limbs(uint32_t *quotient, uint32_t *dividend, size_t dividend_len, const uint32_t *divisor,
                         size_t divisor_len);
void engine_parse_limbs(uint32_t *limbs, size_t len, const char *digits, size_t digit_count);
size_t engine_format_limbs(char *output, size_t room, const uint32_t *limbs, size_t len, uint8_t radix);

/* src/engine/decimal.rs */
size_t engine_format_decimal(double number, char output[32]);

/* errors.c */
static JSValue engine_new_error(JSContext *ctx, JSValueConst proto);
static bool engine_report_error(JSContext *ctx, JSValueConst thrown, JSValueConst filter_func, const char *filename,
                                int col_num, int flags);

/* objects/blocks.c */
static inline void *js_arena_malloc(JSRuntime *rt, size_t size);
static inline void js_arena_free(JSRuntime *rt, void *block);
static void engine_return_spare_blocks(JSRuntime *rt);

/* objects/epoch.c */
static inline void engine_note_change(JSRuntime *rt, JSObject *p);

/* objects/storage.c */
static inline JSObject *engine_allocate_object(JSRuntime *rt, JSShape *shape, JSClassID class_id);
static inline void engine_reserve_properties(JSRuntime *rt, JSObject *p, uint32_t count);
static void engine_shrink_properties(JSRuntime *rt, JSObject *p, uint32_t capacity);
static inline void engine_free_property_block(JSRuntime *rt, JSObject *p);

/* objects/transitions.c */
static struct JSTransitions *engine_new_transitions(JSRuntime *rt, uint32_t size);
static void engine_forget_transitions(JSRuntime *rt);
static void engine_forget_transitions_if_full(JSRuntime *rt);
static void engine_keep_empty_shape(JSRuntime *rt, JSShape *shape);
static inline JSProperty *engine_add_by_transition(JSContext *ctx, JSObject *p, JSAtom atom, int flags);
static bool engine_delete_by_transition(JSContext *ctx, JSObject *p, int index);

/* objects/elements.c */
static inline void engine_free_element_block(JSRuntime *rt, JSObject *array);
static inline void engine_reserve_elements(JSRuntime *rt, JSObject *array, uint32_t count);
static inline JSValue *engine_append_element(JSRuntime *rt, JSObject *array);
static inline JSValue engine_array_taking(JSContext *ctx, uint32_t count, const JSValue *values);
static inline JSValue engine_array_copying(JSContext *ctx, uint32_t count, const JSValue *values);

/* objects/freeing.c */
static inline void engine_free_object(JSRuntime *rt, JSObject *p);
static void engine_free_value(JSRuntime *rt, JSValue value);

/* objects/ordinary.c */
static inline void engine_note_key(JSContext *ctx, JSShape *shape, JSAtom atom);

/* objects/known-shapes.c */
static inline JSValue engine_new_literal(JSContext *ctx, uint32_t count);
static inline JSValue engine_new_empty_object(JSContext *ctx);
static inline uint8_t engine_literal_operand(uint32_t count, bool has_spread);
static inline JSValue engine_new_instance(JSContext *ctx, JSValueConst new_target);
static inline JSValue engine_note_instance(JSValueConst constructor, JSValueConst new_target, JSValue instance);
static JSValue js_create_iterator_result(JSContext *ctx, JSValue value, bool done);
static inline JSValue engine_new_function(JSContext *ctx, JSFunctionBytecode *code);

/* objects/holey.c */
static void engine_holey_to_table(JSContext *ctx, JSObject *array);
static bool engine_set_in_holey(JSContext *ctx, JSObject *array, uint32_t index, JSValue value);
static bool engine_define_in_holey(JSContext *ctx, JSObject *array, JSAtom atom, JSValueConst value, int flags);
static bool engine_make_holey(JSContext *ctx, JSObject *p);
static void engine_truncate_holey(JSContext *ctx, JSObject *array, uint32_t length);
static void engine_mark_holey(JSRuntime *rt, JSObject *array, JS_MarkFunc *mark);
static inline void engine_free_holey(JSRuntime *rt, JSObject *array);
static const JSClassExoticMethods engine_holey_methods;

/* objects/access.c */
static force_inline JSObject *engine_first_to_ask(JSContext *ctx, JSValueConst value, JSAtom atom);
static force_inline bool engine_passes_name_on(JSObject *p, JSAtom atom);
static force_inline bool engine_get_data(JSContext *ctx, JSValueConst holder, JSAtom atom, JSValue *value);
static force_inline JSValue engine_atom_value(JSContext *ctx, JSAtom atom);
static inline int JS_TryGetPropertyInt64(JSContext *ctx, JSValueConst object, int64_t index, JSValue *element);
static inline JSValue engine_get_index(JSContext *ctx, JSValueConst object, int64_t index);
static inline bool engine_get_by_integer(JSContext *ctx, JSValueConst holder, JSValueConst key, JSValue *value);
static inline bool engine_get_array_length(JSValueConst value, int64_t *length);
static inline bool engine_define_next_element(JSContext *ctx, JSValueConst holder, JSValueConst key, JSValue value,
                                              int flags);
static inline bool engine_define_known_property(JSContext *ctx, JSValueConst holder, JSAtom atom, JSValue value,
                                                int flags);
static inline bool engine_is_plain_instance_test(JSContext *ctx, JSValueConst constructor);
static JSValue engine_class_tag(JSContext *ctx, JSAtom class_name);

/* objects/copying.c */
static bool engine_copy_properties(JSContext *ctx, JSValueConst to, JSValueConst from, JSValueConst excluded,
                                   bool is_assignment);

/* objects/enumeration.c */
static bool engine_list_properties(JSContext *ctx, JSValueConst value, int kind, JSValue *result);
static bool engine_sort_index_keys(JSRuntime *rt, JSPropertyEnum *keys, uint32_t count);
static bool engine_inherits_nothing_enumerable(JSObject *p);
static bool engine_start_for_in(JSContext *ctx, JSValue value, JSValue *result);
static int engine_for_in_still_has(JSContext *ctx, JSValueConst object, JSAtom key);

/* objects/iteration.c */
static inline bool engine_start_iterating(JSContext *ctx, JSValueConst value, JSValue *result);
static inline bool engine_needs_no_iterator(JSContext *ctx, JSValueConst value);
static inline bool is_by_index(const JSValue *record);
static inline JSValue unlike_an_index(JSValue next);
static inline int engine_next_by_index(JSContext *ctx, JSValue *record, JSValue *results);
static void engine_make_iterator(JSContext *ctx, JSValue *record);
static inline void engine_before_closing(JSContext *ctx, JSValue *record);
static bool engine_spread_array(JSContext *ctx, JSValue *operands);

/* objects/iterators.c */
static force_inline bool engine_next_directly(JSContext *ctx, JSValueConst iterator, JSValueConst next, JSValue *value);
static uint32_t engine_append_directly(JSContext *ctx, JSValueConst target, uint32_t start, JSValueConst iterator,
                                       JSValueConst next);

/* objects/array-methods.c */
static inline bool engine_new_result_array(JSContext *ctx, JSValueConst source, JSValueConst length, JSValue *result);
static inline bool engine_construct_array(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv,
                                          JSValue *result);
static bool engine_slice(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, JSValue *result);
static bool engine_splice(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, JSValue *result);
static inline bool engine_push_or_unshift(JSContext *ctx, JSValueConst receiver, bool is_unshift, int argc,
                                          JSValueConst *argv, JSValue *result);
static inline bool engine_pop_or_shift(JSValueConst receiver, bool is_shift, JSValue *result);
static bool engine_concat(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, JSValue *result);
static bool engine_fill(JSContext *ctx, JSValueConst receiver, int64_t start, int64_t end, JSValueConst value);
static inline int64_t engine_skip_unequal(const JSValue *values, int64_t start, int64_t count, JSValueConst wanted);
static int64_t engine_skip_in_holey(JSContext *ctx, JSValueConst receiver, int64_t start, int64_t length,
                                  JSValueConst wanted);

/* objects/collections.c */
static bool engine_fill_collection(JSContext *ctx, JSValueConst collection, int magic, JSValueConst adder, JSValueConst source);

/* objects/promises.c */
static JSValue engine_new_private_capability(JSContext *ctx, JSValue *resolvers, JSValueConst constructor);
static JSValue engine_call_resolver(JSContext *ctx, JSValueConst resolver, bool is_reject, JSValueConst value);
static bool engine_await_known_result(JSContext *ctx, JSAsyncFunctionData *function, JSValueConst value);
static JSValue engine_then_for_all(JSContext *ctx, JSValueConst constructor, JSValue promise, JSValueConst *handlers);

/* remainder.c */
static inline double engine_remainder(double dividend, double divisor);

/* text/concat.c */
static void js_free_pending_string(JSRuntime *rt, JSString *string);
static void *js_join_pending_string(JSString *string);
JSValue js_concat_strings(JSContext *ctx, JSValue left_value, JSValue right_value);

/* text/dates.c */
static inline bool engine_date_to_number(JSContext *ctx, JSValue value, JSValue *time);

/* text/keys.c */
static inline JSAtom engine_atom_of_string(JSContext *ctx, JSString *string);

/* text/numbers.c */
static const char *engine_number_text(JSContext *ctx, size_t *length, JSValueConst value, bool has_radix);
static inline bool engine_plain_number(JSValueConst value, JSValue *number);

/* text/regexp.c */
static void js_release_attachment(JSString *bytecode);
static JSValue js_compile_regexp_cached(JSContext *ctx, JSValueConst pattern, JSValueConst flags);

/* text/short-strings.c */
static inline void copy_bytes(uint8_t *to, const uint8_t *from, size_t count);
static inline bool equal_bytes(const uint8_t *left, const uint8_t *right, size_t count);
static void js_init_char_strings(JSRuntime *rt);
static JSValue js_wide_char_string(JSContext *ctx, uint16_t unit);

/* jit/parser.c */
static void engine_swap_code(JSFunctionDef *function, int first, int second, int first_label);

/* jit/frames.c */
static inline int32_t jit_call_bytes(const JSFunctionBytecode *b);
static inline JSValue jit_enter(JSContext *ctx, JSValueConst function, JSValueConst this_value, JSValueConst new_target,
                                int argc, JSValueConst *argv);
static inline JSValue jit_call(JSContext *ctx, JSValueConst function, JSValueConst this_value, JSValueConst new_target,
                               int argc, JSValueConst *argv, int flags);
static inline JSValue jit_search(JSContext *ctx, JSValueConst callback, JSValueConst this_value, JSValue *argv,
                                 int64_t *index, int64_t end, bool passed_result);
static JitAction jit_on_call(JSContext *ctx, JSFunctionBytecode *b);
static JitPosition jit_on_osr(JSContext *ctx, JSValueConst this_value, JSValueConst new_target, int argc,
                                 JSValueConst *argv, uint8_t *pc, JSValue *sp);
