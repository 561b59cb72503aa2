/* Small blocks come from a list of spare ones for each size, so that taking or returning one is a few instructions
   where it is needed. The engine's arenas stand behind the lists. A spare block's first word points to the next. */

/* Beyond this many, freed blocks go back to their arenas, so that their memory can serve other sizes. */
#define SPARE_BLOCKS_MAX 128

#define SMALL_BLOCK_MAX (JS_ARENA_MAX_SMALL_SIZE - sizeof(JSMallocBlockHeader))

/* Makes an arena, with all of its blocks on the empty list. */
static inline void spare_new_arena(JSRuntime *rt, int size_class)
{
    JSSpareBlocks *spare = &rt->arena_state.spare[size_class];
    unsigned size = arena_block_sizes[size_class];
    unsigned count = (JS_ARENA_SIZE - sizeof(JSArena)) / size;
    JSArena *arena = rt->mf.js_malloc(rt->malloc_state.opaque, sizeof(JSArena) + count * size);
    *arena = (JSArena){ .block_size_idx = size_class, .n_used_blocks = count, .n_blocks = count,
                        .first_free_block = JS_ARENA_FREE_NIL };
    list_add(&arena->link, &rt->arena_state.arena_list[size_class]);

    void **link = &spare->first;
    for (unsigned index = 0; index < count; index++) {
        JSMallocBlockHeader *block = arena_get_block(arena, index, size);
        *block = (JSMallocBlockHeader){ .u.block_idx = index, .block_size_idx = size_class };
        *link = block->user_data;
        link = (void **)block->user_data;
        /* In a heap that grows, the next arena lies there. */
        prefetch((char *)block + JS_ARENA_SIZE);
    }
    *link = NULL;
    spare->count = count;
}

/* Moves all free blocks of one arena to the empty list. */
static no_inline void refill_spare_blocks(JSRuntime *rt, int size_class)
{
    JSSpareBlocks *spare = &rt->arena_state.spare[size_class];
    struct list_head *with_room = &rt->arena_state.free_arena_list[size_class];
    if (list_empty(with_room)) {
        spare_new_arena(rt, size_class);
        return;
    }
    JSArena *arena = list_entry(with_room->next, JSArena, free_link);

    void **link = &spare->first;
    for (unsigned index = arena->first_free_block; index != JS_ARENA_FREE_NIL;) {
        JSMallocBlockHeader *block = arena_get_block(arena, index, arena_block_sizes[size_class]);
        unsigned next = block->u.free_next;
        block->u.block_idx = index;
        *link = block->user_data;
        link = (void **)block->user_data;
        index = next;
    }
    *link = NULL;

    spare->count = arena->n_blocks - arena->n_used_blocks;
    arena->n_used_blocks = arena->n_blocks;
    arena->first_free_block = JS_ARENA_FREE_NIL;
    list_del(&arena->free_link);
}

static inline void *js_arena_malloc(JSRuntime *rt, size_t size)
{
    if (unlikely(size > SMALL_BLOCK_MAX || JS_ARENA_LARGE_BLOCKS_ONLY))
        return arena_malloc_large(rt, size);
    int size_class = arena_get_size_index(size + sizeof(JSMallocBlockHeader));
    JSSpareBlocks *spare = &rt->arena_state.spare[size_class];
    if (unlikely(!spare->first))
        refill_spare_blocks(rt, size_class);
    void **block = spare->first;
    spare->first = *block;
    spare->count--;
    return block;
}

static inline void js_arena_free(JSRuntime *rt, void *block)
{
    JSMallocBlockHeader *header = js_rc(block);
    if (likely(header->u.block_idx != JS_ARENA_FREE_NIL)) {
        JSSpareBlocks *spare = &rt->arena_state.spare[header->block_size_idx];
        if (likely(spare->count < SPARE_BLOCKS_MAX)) {
            *(void **)block = spare->first;
            spare->first = block;
            spare->count++;
            return;
        }
    }
    js_arena_give_back(rt, block);
}

/* A spare block keeps its whole arena in use, which must not count against a run at its limit. */
static void engine_return_spare_blocks(JSRuntime *rt)
{
    for (int size_class = 0; size_class < JS_ARENA_BLOCK_SIZE_COUNT; size_class++) {
        JSSpareBlocks *spare = &rt->arena_state.spare[size_class];
        while (spare->first) {
            void **block = spare->first;
            spare->first = *block;
            js_arena_give_back(rt, block);
        }
        spare->count = 0;
    }
}
