//! The instructions that the compiler tells apart. The engine has several opcodes for many of them.

use crate::jit::types::Types;

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    pub opcode: u8,
    /// Where it starts in the bytecode, and where the next one does.
    pub pc: u32,
    pub next_pc: u32,
    /// How many values it takes from the operand stack, and how many it leaves in their place.
    pub pops: usize,
    pub pushes: usize,
}

/// Locals are numbered with the arguments first. A jump's target is the index of an instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// A value that is too small to carry anything of the guest's choice, given as its type and payload.
    Push(Types, i32),
    PushConstant(Types, Constant),
    PushThis,
    PushSpecial(Special),
    PushArguments,
    CheckConstructing,
    /// That the lower operand is an instance of the class of the private method on top.
    CheckBrand,
    /// The prototype of a method's home, or of a constructor.
    GetSuper,
    /// Pushes whether a derived constructor returns `this` instead of the top operand.
    CheckConstructorResult,
    /// Replaces the popped values with those at these indexes among them.
    Shuffle(&'static [usize]),

    Get {
        variable: Variable,
        is_checked: bool,
    },
    GetFirstTwoVariables,
    /// Leaves the value on the stack if it has a push.
    Put {
        variable: Variable,
        is_checked: bool,
    },
    /// Sets `this` in a derived constructor, which may happen only once.
    InitializeOnce(usize),
    Uninitialize(usize),
    /// Gives closures their own copy of a local, at the end of its block.
    Close(usize),
    /// `+=` of the popped value, or `++` or `--` if it pops none.
    Update(usize, Arithmetic),
    GetGlobal,
    PutGlobal,

    /// Of the function at this index in the pool of constants.
    NewClosure(usize),
    NewArray,
    /// With room for this many properties, or for a few if it is zero.
    NewObject(usize),
    DefineField,
    GetField {
        is_length: bool,
    },
    PutField,
    GetPrivate,
    PutPrivate,
    GetElement,
    PutElement,
    /// A conversion to an object, or to a key, which leaves most values as they are.
    ToObject,
    ToKey,
    /// These three serve `for…of` and destructuring. The last two pop the record that the first has pushed, and what is above it.
    StartForOf,
    NextOf,
    CloseIterator,

    Arithmetic(Arithmetic),
    Bitwise(Bitwise),
    /// `++` or `--`. The postfix forms push the old value too.
    Increment(Arithmetic),
    Negate,
    ToNumber,
    BitwiseNot,

    Compare(Comparison),
    Equal {
        is_strict: bool,
        is_negated: bool,
    },
    Not,
    Is(Types),
    TypeOf,
    TypeOfIsFunction,

    Jump(usize),
    JumpIf(bool, usize),
    /// Runs the `finally` block at this index, which ends in `EndFinally` and comes back to the next instruction.
    Finally(usize),
    EndFinally,
    /// Drops all from under the top operand down to the innermost marker of a `try` or a `for…of`, and that marker.
    Unwind,
    Construct,
    Call {
        has_receiver: bool,
        is_tail: bool,
    },
    /// Of the popped value, or of `undefined` if it pops none.
    Return,

    /// One function of the engine does all of it.
    EngineCall(EngineCall),
    /// The interpreter runs this one instruction, which gives values of these types.
    Step(Types),
    /// The interpreter takes the frame over from here.
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Special {
    Callee,
    NewTarget,
    /// The object that a method was defined on.
    Home,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EngineCall {
    In,
    InstanceOf,
    StartForIn,
    NextForIn,
    Spread,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variable {
    Local(usize),
    /// Of an enclosing function.
    Outer(usize),
}

/// Where a site's constant comes from, in the heap that the code is linked into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Payload(u64),
    /// The string of the atom at this offset in the bytecode.
    Atom(u32),
    EmptyString,
    Pool(usize),
    /// The address of the bytecode.
    Bytecode,
    Intrinsic(crate::jit::intrinsic::Intrinsic),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bitwise {
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}
