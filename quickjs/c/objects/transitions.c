/* Remembers which shape follows from another when a key is added or deleted. Without this the engine hashes and
   compares whole lists of keys, and builds every shape on the way to an object again for the next object.

   The table holds a reference to both shapes, so the engine copies them before any change. A copy for each added key
   would be quadratic in a large object that is built once, so a transition is remembered only when it comes again. */

/* An object with this many keys is a dictionary, and gets a shape of its own. Two dictionaries that are filled in step
   would otherwise share their shape, and copy it, for each key. */
#define SHARED_KEYS_MAX 256

/* The table is emptied when its shapes have this many keys, or there are this many of them: under 3 MiB. */
#define REMEMBERED_KEYS_MAX (128 * 1024)
#define TRANSITIONS_MAX 4096
#define TRANSITIONS_FIRST_SIZE 64

#define SIGHTING_BITS 13

/* A change is the flags of an added property, or one of these. */
enum { CHANGE_DELETE = -1, CHANGE_NONE = -2 };

typedef struct Transition {
    JSShape *from; /* NULL in a free entry */
    JSShape *to;
    JSAtom atom;
    int change;
} Transition;

struct JSTransitions {
    uint32_t mask;
    uint32_t count;
    uint32_t key_count;
    uint32_t sighting_count;
    /* A bit for the hash of each transition that was made lately. */
    uint8_t sightings[(1 << SIGHTING_BITS) / 8];
    Transition entries[];
};

static struct JSTransitions *engine_new_transitions(JSRuntime *rt, uint32_t size)
{
    size = max_uint32(size, TRANSITIONS_FIRST_SIZE);
    struct JSTransitions *table = js_mallocz_rt(rt, sizeof(*table) + size * sizeof(Transition));
    table->mask = size - 1;
    return table;
}

/* The entry that has the transition, or the free one where it belongs. At least half are free. */
static inline Transition *transition_entry(struct JSTransitions *table, JSShape *from, JSAtom atom, int change)
{
    for (uint32_t index = from->hash + (hash32(atom) >> 16);; index++) {
        Transition *entry = &table->entries[index & table->mask];
        if (likely(entry->from == from && entry->atom == atom && entry->change == change) || !entry->from)
            return entry;
    }
}

static inline bool is_full(struct JSTransitions *table)
{
    return table->count >= TRANSITIONS_MAX || table->key_count >= REMEMBERED_KEYS_MAX;
}

/* Notes the transition, and tells whether it was made lately and there is room for it. */
static bool is_worth_remembering(JSRuntime *rt, JSShape *from, JSAtom atom, int change)
{
    struct JSTransitions *table = rt->transitions;
    uint32_t bit = shape_hash(rt, from->hash, atom, change) >> (32 - SIGHTING_BITS);
    if (table->sightings[bit / 8] & (1 << bit % 8))
        return !is_full(table);
    /* With more than a bit in eight set, too many new transitions would pass for known ones. */
    if (++table->sighting_count > sizeof(table->sightings)) {
        memset(table->sightings, 0, sizeof(table->sightings));
        table->sighting_count = 0;
    }
    table->sightings[bit / 8] |= 1 << bit % 8;
    return false;
}

/* Takes over a reference to `to`. */
static void remember_transition(JSRuntime *rt, JSShape *from, JSAtom atom, int change, JSShape *to)
{
    struct JSTransitions *table = rt->transitions;
    if (table->count > table->mask / 2) {
        struct JSTransitions *larger = engine_new_transitions(rt, 2 * (table->mask + 1));
        for (Transition *entry = table->entries; entry <= &table->entries[table->mask]; entry++) {
            if (entry->from)
                *transition_entry(larger, entry->from, entry->atom, entry->change) = *entry;
        }
        table->mask = larger->mask;
        memcpy(larger, table, sizeof(*table));
        js_free_rt(rt, table);
        rt->transitions = table = larger;
    }
    *transition_entry(table, from, atom, change) = (Transition){ js_dup_shape(from), to, atom, change };
    table->count++;
    table->key_count += to->prop_count;
}

/* Letting go of a shape can free its prototype, and so any object. It is done only where a collection could run. */
static void engine_forget_transitions(JSRuntime *rt)
{
    struct JSTransitions *table = rt->transitions;
    rt->transitions = engine_new_transitions(rt, 0);
    /* Compiled code remembers transitions too, and relies on the table to keep their shapes alive. */
    end_epoch(rt);
    for (Transition *entry = table->entries; entry <= &table->entries[table->mask]; entry++) {
        if (entry->from) {
            js_free_shape(rt, entry->from);
            js_free_shape(rt, entry->to);
        }
    }
    js_free_rt(rt, table);
}

static void engine_forget_transitions_if_full(JSRuntime *rt)
{
    if (is_full(rt->transitions))
        engine_forget_transitions(rt);
}

/* The engine grows its table of shapes only when it makes an empty one, which is now rare. */
static void make_room_for_shape(JSRuntime *rt)
{
    if (2 * (rt->shape_hash_count + 1) > rt->shape_hash_size)
        resize_shape_hash(rt, rt->shape_hash_bits + 1);
}

/* Takes over a reference to `shape`, and gives one to the shared shape that has one more property. */
static JSShape *extended_shape(JSContext *ctx, JSShape *shape, JSAtom atom, int flags)
{
    JSShape *extended = find_hashed_shape_prop(ctx->rt, shape, atom, flags);
    if (extended) {
        js_dup_shape(extended);
    } else {
        make_room_for_shape(ctx->rt);
        extended = js_clone_shape(ctx, shape);
        extended->is_hashed = true;
        js_shape_hash_link(ctx->rt, extended);
        add_shape_property(ctx, &extended, NULL, atom, flags);
    }
    js_free_shape(ctx->rt, shape);
    return extended;
}

/* The shared shape with these properties, but for the one named `left_out`. */
static JSShape *shape_with(JSContext *ctx, JSObject *prototype, const JSShapeProperty *properties, int count,
                           JSAtom left_out)
{
    JSShape *shape = find_hashed_shape_proto(ctx->rt, prototype);
    shape = shape ? js_dup_shape(shape) : js_new_shape(ctx, prototype);
    for (int i = 0; i < count; i++) {
        if (properties[i].atom != left_out)
            shape = extended_shape(ctx, shape, properties[i].atom, properties[i].flags);
    }
    return shape;
}

/* Keeps a prototype's empty shape, which would otherwise come and go with each short-lived instance. */
static void engine_keep_empty_shape(JSRuntime *rt, JSShape *shape)
{
    if (is_worth_remembering(rt, shape, JS_ATOM_NULL, CHANGE_NONE))
        remember_transition(rt, shape, JS_ATOM_NULL, CHANGE_NONE, js_dup_shape(shape));
}

/* Gives `p` a shape from the table, which also holds the one that it has. */
static inline void follow_transition(JSObject *p, JSShape *to)
{
    assert(!p->is_watched);
    JS_REF_COUNT(p->shape)--;
    p->shape = js_dup_shape(to);
}

/* The new property, not yet set, if the transition is known. That also proves that `p` lacks the key. */
static inline JSProperty *add_by_known_transition(JSRuntime *rt, JSObject *p, JSAtom atom, int flags)
{
    if (!p->shape->is_hashed)
        return NULL;
    JSShape *to = transition_entry(rt->transitions, p->shape, atom, flags)->to;
    if (!to)
        return NULL;
    engine_reserve_properties(rt, p, to->prop_count);
    follow_transition(p, to);
    return &p->prop[to->prop_count - 1];
}

static no_inline JSProperty *add_by_new_transition(JSContext *ctx, JSObject *p, JSAtom atom, int flags)
{
    JSRuntime *rt = ctx->rt;
    JSShape *from = p->shape;
    if (from->prop_count >= SHARED_KEYS_MAX) {
        js_shape_prepare_update(ctx, p, NULL);
        return NULL;
    }
    if (!is_worth_remembering(rt, from, atom, flags)) {
        make_room_for_shape(rt);
        return NULL;
    }
    remember_transition(rt, from, atom, flags, extended_shape(ctx, js_dup_shape(from), atom, flags));
    return add_by_known_transition(rt, p, atom, flags);
}

/* The new property, or NULL if the engine is to extend the shape. */
static inline JSProperty *engine_add_by_transition(JSContext *ctx, JSObject *p, JSAtom atom, int flags)
{
    if (!p->shape->is_hashed)
        return NULL;
    JSProperty *added = add_by_known_transition(ctx->rt, p, atom, flags);
    return added ? added : add_by_new_transition(ctx, p, atom, flags);
}

/* Deletes the configurable property at `index` so that `p` keeps a shared shape, unless that is not worth it. */
static bool engine_delete_by_transition(JSContext *ctx, JSObject *p, int index)
{
    JSRuntime *rt = ctx->rt;
    JSShape *from = p->shape;
    if (p->class_id != JS_CLASS_OBJECT || p->is_prototype || !from->is_hashed)
        return false;
    JSShapeProperty deleted = get_shape_prop(from)[index];
    JSShape *to = transition_entry(rt->transitions, from, deleted.atom, CHANGE_DELETE)->to;
    if (!to) {
        if (!is_worth_remembering(rt, from, deleted.atom, CHANGE_DELETE))
            return false;
        to = shape_with(ctx, from->proto, get_shape_prop(from), from->prop_count, deleted.atom);
        remember_transition(rt, from, deleted.atom, CHANGE_DELETE, to);
    }
    JSProperty property = p->prop[index];
    for (int i = index; i < to->prop_count; i++)
        p->prop[i] = p->prop[i + 1];
    follow_transition(p, to);
    free_property(rt, &property, deleted.flags);
    return true;
}
