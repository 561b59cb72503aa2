/* The built-ins that direct paths and compiled code stand in for. Each has its holder and its key, as JavaScript.
   The order matters: RegExp's are checked as two ranges, its accessors and then its methods. */

#define EACH_ORIGINAL(X) \
    X(ARRAY_CONSTRUCTOR, "Array.prototype", "'constructor'") \
    X(ARRAY_SPECIES, "Array", "Symbol.species") \
    X(ARRAY_ITERATOR, "Array.prototype", "Symbol.iterator") \
    X(ARRAY_ITERATOR_NEXT, "[].values().__proto__", "'next'") \
    X(ARRAY_PUSH, "Array.prototype", "'push'") \
    X(IS_ARRAY, "Array", "'isArray'") \
    X(TYPED_LENGTH, "Uint8Array.prototype.__proto__", "'length'") \
    X(STRING_ITERATOR, "String.prototype", "Symbol.iterator") \
    X(STRING_ITERATOR_NEXT, "''[Symbol.iterator]().__proto__", "'next'") \
    X(CHAR_AT, "String.prototype", "'charAt'") \
    X(CHAR_CODE_AT, "String.prototype", "'charCodeAt'") \
    X(DATE_TO_PRIMITIVE, "Date.prototype", "Symbol.toPrimitive") \
    X(DATE_VALUE_OF, "Date.prototype", "'valueOf'") \
    X(PROMISE_CONSTRUCTOR, "Promise.prototype", "'constructor'") \
    X(PROMISE_SPECIES, "Promise", "Symbol.species") \
    X(PROMISE_THEN, "Promise.prototype", "'then'") \
    X(MATH_ABS, "Math", "'abs'") \
    X(MATH_ACOS, "Math", "'acos'") \
    X(MATH_ASIN, "Math", "'asin'") \
    X(MATH_ATAN, "Math", "'atan'") \
    X(MATH_CEIL, "Math", "'ceil'") \
    X(MATH_COS, "Math", "'cos'") \
    X(MATH_EXP, "Math", "'exp'") \
    X(MATH_FLOOR, "Math", "'floor'") \
    X(MATH_IMUL, "Math", "'imul'") \
    X(MATH_LOG, "Math", "'log'") \
    X(MATH_MAX, "Math", "'max'") \
    X(MATH_MIN, "Math", "'min'") \
    X(MATH_POW, "Math", "'pow'") \
    X(MATH_ROUND, "Math", "'round'") \
    X(MATH_SIN, "Math", "'sin'") \
    X(MATH_SQRT, "Math", "'sqrt'") \
    X(MATH_TRUNC, "Math", "'trunc'") \
    X(REGEXP_FLAGS, "RegExp.prototype", "'flags'") \
    X(REGEXP_DOT_ALL, "RegExp.prototype", "'dotAll'") \
    X(REGEXP_GLOBAL, "RegExp.prototype", "'global'") \
    X(REGEXP_HAS_INDICES, "RegExp.prototype", "'hasIndices'") \
    X(REGEXP_IGNORE_CASE, "RegExp.prototype", "'ignoreCase'") \
    X(REGEXP_MULTILINE, "RegExp.prototype", "'multiline'") \
    X(REGEXP_STICKY, "RegExp.prototype", "'sticky'") \
    X(REGEXP_UNICODE, "RegExp.prototype", "'unicode'") \
    X(REGEXP_UNICODE_SETS, "RegExp.prototype", "'unicodeSets'") \
    X(REGEXP_SPECIES, "RegExp", "Symbol.species") \
    X(REGEXP_EXEC, "RegExp.prototype", "'exec'") \
    X(REGEXP_CONSTRUCTOR, "RegExp.prototype", "'constructor'") \
    X(REGEXP_MATCH, "RegExp.prototype", "Symbol.match") \
    X(REGEXP_MATCH_ALL, "RegExp.prototype", "Symbol.matchAll") \
    X(REGEXP_REPLACE, "RegExp.prototype", "Symbol.replace") \
    X(REGEXP_SEARCH, "RegExp.prototype", "Symbol.search") \
    X(REGEXP_SPLIT, "RegExp.prototype", "Symbol.split")

#define X(name, holder, key) ORIGINAL_##name,
typedef enum { EACH_ORIGINAL(X) ORIGINAL_COUNT } Original;
#undef X

/* Part of the context. It starts as zeroes. */
typedef struct Originals {
    struct OriginalProperty {
        uint64_t epoch;
        const JSValue *place; /* where the holder has such a property in that epoch, or NULL */
        JSValue content;      /* the value, or a getter and a setter. Either way it starts with the object. */
        struct JSObject *holder;
        JSAtom key;
        int kind;
    } list[ORIGINAL_COUNT];
    /* The last epoch in which the iterators of arrays and strings were seen to inherit no `return`. */
    uint64_t epoch_without_return;
    /* The last epoch in which all of RegExp's were seen in their places. */
    uint64_t epoch_with_plain_regexp;
} Originals;
