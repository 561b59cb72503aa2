//! The checks of the inline caches that quickjs/c/jit/properties.c fills. Each gives a property's place, or goes to `missed`.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use quickjs::layout as c;

use super::ir::{Address, Ir, at};
use super::value::{VALUE_BYTES, VALUE_SHIFT};

#[derive(Clone, Copy)]
pub struct Cache {
    pub context: Value,
    pub site: Address,
}

/// What the cache holds for a shape that lacks the property.
#[derive(Clone, Copy)]
pub enum Lacking {
    Inherited,
    /// The property is added, so no guard may follow.
    Added,
}

/// The cases that are checked in line. The helper serves the others.
#[derive(Clone, Copy)]
pub struct Cases {
    pub own: bool,
    pub lacking: Option<Lacking>,
}

impl Cases {
    pub const OWN: Self = Self { own: true, lacking: None };

    pub fn of_read(own: bool, inherited: bool) -> Self {
        Self { own, lacking: inherited.then_some(Lacking::Inherited) }
    }
}

impl Cache {
    pub fn place(self, ir: &mut Ir, object: Value, cases: Cases, missed: Block) -> Value {
        let shape = ir.follow(object, &[c::OBJECT_SHAPE]);
        let id = ir.follow(shape, &[c::SHAPE_ID]);
        let Some(lacking) = cases.lacking else { return self.own(ir, object, id, missed) };
        let not_own = |ir: &mut Ir| {
            ir.guard_stored(self.site.plus(c::SITE_LACKING_ID), id, missed);
            let found = self.found(ir, missed);
            match lacking {
                Lacking::Inherited => found,
                Lacking::Added => add_property(ir, object, shape, found, missed),
            }
        };
        if !cases.own {
            return not_own(ir);
        }
        ir.first_of(I64, |ir, done| {
            let other = ir.block();
            let place = self.own(ir, object, id, other);
            ir.jump(done, &[place]);
            ir.switch_to(other);
            not_own(ir)
        })
    }

    fn own(self, ir: &mut Ir, object: Value, id: Value, missed: Block) -> Value {
        ir.guard_stored(self.site.plus(c::SITE_OWN_ID), id, missed);
        let properties = ir.follow(object, &[c::OBJECT_PROPERTIES]);
        let offset = ir.load(I32, self.site.plus(c::SITE_OFFSET));
        let offset = ir.bits(offset);
        ir.ins().iadd(properties, offset)
    }

    /// What was found in this epoch.
    pub fn found(self, ir: &mut Ir, missed: Block) -> Value {
        let epoch = ir.follow(self.context, &[c::CONTEXT_EPOCH]);
        ir.guard_stored(self.site.plus(c::SITE_EPOCH), epoch, missed);
        ir.load(I64, self.site.plus(c::SITE_FOUND))
    }
}

/// The engine's table of transitions keeps both shapes alive until the epoch ends.
fn add_property(ir: &mut Ir, object: Value, from: Value, to: Value, missed: Block) -> Value {
    ir.guard_flags(object, &[c::OBJECT_IS_EXTENSIBLE], &[c::OBJECT_IS_EXOTIC, c::OBJECT_IS_PROTOTYPE], missed);
    let count = ir.load(I32, at(to, c::SHAPE_COUNT));
    let capacity = ir.load(I32, at(object, c::OBJECT_CAPACITY));
    let has_room = ir.ins().icmp(IntCC::UnsignedLessThanOrEqual, count, capacity);
    ir.guard(has_room, missed);
    ir.count(at(from, 0).minus(c::REFERENCE_COUNT_DISTANCE), -1);
    ir.count(at(to, 0).minus(c::REFERENCE_COUNT_DISTANCE), 1);
    ir.store(at(object, c::OBJECT_SHAPE), to);
    let properties = ir.follow(object, &[c::OBJECT_PROPERTIES]);
    let place = ir.element(properties, count, VALUE_SHIFT).minus(VALUE_BYTES);
    ir.clear_value(place);
    ir.pointer_to(place)
}
