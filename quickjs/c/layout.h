/* Hands facts about the engine's private structures to Rust, as constants in `quickjs::layout`.
   Each macro stores a labelled record in the library, where build.rs finds it. */

#define LAYOUT_RECORD(kind, name, value) \
    const struct { char label[64]; int64_t number; } layout_##name = { "@" kind ":" #name, (int64_t)(value) }

/* These two become a `usize`. */
#define LAYOUT_OFFSET(name, type, field) LAYOUT_RECORD("size", name, offsetof(type, field))
#define LAYOUT_SIZE(name, type) LAYOUT_RECORD("size", name, sizeof(type))

/* An enumerator, which becomes an `i32` of the same name. */
#define LAYOUT_NUMBER(name) LAYOUT_RECORD("number", name, name)

/* A bit field has no address, so its record holds a sample with all of its bits set. It becomes a `Bits`. */
#define LAYOUT_BITS(name, type, field) \
    const struct { char label[64]; int64_t size; type sample; } layout_##name = \
        { "@bits:" #name, sizeof(type), { .field = -1 } }
