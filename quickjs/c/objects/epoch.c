/* Looking along prototypes is slow, and they seldom change. So whoever wants to remember what was found there, or that
   nothing was, *watches* each object on the way and notes the context's *epoch*. The epoch ends when a watched object
   gains, loses or redefines a property, or gets another prototype. Until then its properties stay where they are, though
   their values may change. Its getters and setters stay too. */

/* For any object that is looked through, so it need not be anyone's prototype. */
static inline void watch_object(JSObject *p)
{
    /* The direct paths that add or delete a property leave such an object to the engine. */
    p->is_prototype = true;
    p->is_watched = true;
}

static no_inline void end_epoch(JSRuntime *rt)
{
    struct list_head *link;
    list_for_each(link, &rt->context_list)
        list_entry(link, JSContext, link)->epoch++;
}

/* Called before an object's shape or one of its accessors changes, or its properties move. */
static inline void engine_note_change(JSRuntime *rt, JSObject *p)
{
    if (unlikely(p->is_watched)) {
        p->is_watched = false;
        end_epoch(rt);
    }
}
