//! From the engine's opcodes to instructions.

#![expect(non_upper_case_globals, reason = "the opcodes have the engine's names")]

use quickjs::layout::*;

use super::{
    Arithmetic, Bitwise, Comparison, Constant, EngineCall, FunctionBytecode, Instruction, Op, Special, Variable,
};
use crate::jit::events::Refusal;
use crate::jit::runtime::Opcode;
use crate::jit::types::Types;

/// Fails if there is an opcode that is not listed here, such as those of `with`, `using` and a direct `eval`.
pub fn decode(bytecode: &FunctionBytecode) -> Result<Vec<Instruction>, Refusal> {
    let starts: Vec<usize> = Opcode::all_in(&bytecode.code).map(|(pc, _)| pc).collect();
    let decode_one = |(pc, opcode): (usize, Opcode)| {
        let operand = operand(opcode, &bytecode.code[pc + 1..]);
        let op = Decoder { bytecode, starts: &starts, pc, opcode, operand }
            .op()
            .ok_or_else(|| Refusal::Opcode(opcode.name()))?;
        let arguments = if matches!(opcode.format, OP_FMT_npop | OP_FMT_npopx) { operand as usize } else { 0 };
        // These two reach further down than the engine's table says, to clear an iterator that is done.
        let reach = match opcode.number {
            OP_for_of_next => operand as usize,
            OP_iterator_get_value_done => 3,
            _ => 0,
        };
        let pops = opcode.pops + arguments + reach;
        let pushes = opcode.pushes + reach;
        Ok(Instruction {
            op,
            opcode: opcode.number as u8,
            pc: pc as u32,
            next_pc: (pc + opcode.size) as u32,
            pops,
            pushes,
        })
    };
    Opcode::all_in(&bytecode.code).map(decode_one).collect()
}

/// The first operand, which the short forms have in their opcode.
fn operand(opcode: Opcode, bytes: &[u8]) -> i32 {
    match opcode.format {
        OP_FMT_none => 0,
        OP_FMT_none_int => opcode.number - OP_push_0,
        OP_FMT_npopx => opcode.number - OP_call0,
        OP_FMT_none_loc => (opcode.number - OP_get_loc0) % 4,
        OP_FMT_none_arg => (opcode.number - OP_get_arg0) % 4,
        OP_FMT_none_var_ref => (opcode.number - OP_get_var_ref0) % 4,
        OP_FMT_u8 | OP_FMT_loc8 | OP_FMT_const8 => bytes[0].into(),
        OP_FMT_i8 | OP_FMT_label8 => bytes[0].cast_signed().into(),
        OP_FMT_i16 | OP_FMT_label16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        _ if opcode.size == 3 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        _ => i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
    }
}

struct Decoder<'a> {
    bytecode: &'a FunctionBytecode,
    starts: &'a [usize],
    pc: usize,
    opcode: Opcode,
    operand: i32,
}

impl Decoder<'_> {
    fn op(&self) -> Option<Op> {
        let families =
            [Self::constant, Self::shuffle, Self::variable, Self::property, Self::operator, Self::control, Self::step];
        families.into_iter().find_map(|family| family(self))
    }

    /// Each of these has been checked against the interpreter: it does not jump, and it changes no operand below those
    /// that it pops and no local that is not captured.
    #[rustfmt::skip]
    fn step(&self) -> Option<Op> {
        Some(match self.opcode.number {
            OP_in => Op::EngineCall(EngineCall::In),
            OP_instanceof => Op::EngineCall(EngineCall::InstanceOf),
            OP_for_in_start => Op::EngineCall(EngineCall::StartForIn),
            OP_for_in_next => Op::EngineCall(EngineCall::NextForIn),
            OP_append => Op::EngineCall(EngineCall::Spread),
            OP_rest | OP_regexp => Op::Step(Types::OBJECT),
            OP_private_in | OP_delete | OP_delete_var => Op::Step(Types::BOOL),
            // Values and variables.
            OP_push_bigint_i32 | OP_push_atom_value | OP_private_symbol | OP_special_object | OP_import | OP_apply
            | OP_put_var_init | OP_put_var_ref_check_init | OP_define_var | OP_check_define_var | OP_define_func
            | OP_make_loc_ref | OP_make_arg_ref | OP_make_var_ref_ref | OP_make_var_ref | OP_get_ref_value
            | OP_put_ref_value
            // Objects.
            | OP_get_field | OP_get_field2 | OP_put_field | OP_define_field | OP_define_array_el
            | OP_copy_data_properties | OP_set_name | OP_set_name_computed | OP_set_proto | OP_check_object
            // Classes.
            | OP_define_class | OP_define_class_computed | OP_define_method | OP_define_method_computed | OP_init_ctor
            | OP_set_home_object | OP_get_super_value | OP_put_super_value | OP_add_brand
            | OP_define_private_field
            // Iterators.
            | OP_for_await_of_start | OP_iterator_next | OP_iterator_call | OP_iterator_get_value_done => {
                Op::Step(Types::ANY)
            }
            _ => return None,
        })
    }

    fn index(&self) -> usize {
        self.operand as usize
    }

    fn has_name(&self) -> bool {
        matches!(self.operand, JIT_ATOM_NAME | JIT_ATOM_LENGTH)
    }

    fn constant(&self) -> Option<Op> {
        let number = |types, payload: i32| match i8::try_from(payload) {
            Ok(_) => Op::Push(types, payload),
            Err(_) => Op::PushConstant(types, Constant::Payload(payload.cast_unsigned().into())),
        };
        Some(match self.opcode.number {
            OP_push_minus1..=OP_push_7 | OP_push_i8 | OP_push_i16 | OP_push_i32 => number(Types::INT, self.operand),
            OP_catch => number(Types::CATCH, self.pc as i32 + 1 + self.operand),
            OP_undefined => Op::Push(Types::UNDEFINED, 0),
            OP_null => Op::Push(Types::NULL, 0),
            OP_push_false => Op::Push(Types::BOOL, 0),
            OP_push_true => Op::Push(Types::BOOL, 1),
            OP_push_const | OP_push_const8 => {
                Op::PushConstant(self.bytecode.constants[self.index()], Constant::Pool(self.index()))
            }
            OP_push_atom_value if self.operand != JIT_ATOM_SYMBOL => {
                Op::PushConstant(Types::STRING, Constant::Atom(self.pc as u32 + 1))
            }
            OP_push_empty_string => Op::PushConstant(Types::STRING, Constant::EmptyString),
            OP_push_this => Op::PushThis,
            OP_special_object => match self.operand {
                OP_SPECIAL_OBJECT_THIS_FUNC => Op::PushSpecial(Special::Callee),
                OP_SPECIAL_OBJECT_NEW_TARGET => Op::PushSpecial(Special::NewTarget),
                OP_SPECIAL_OBJECT_HOME_OBJECT => Op::PushSpecial(Special::Home),
                OP_SPECIAL_OBJECT_ARGUMENTS | OP_SPECIAL_OBJECT_MAPPED_ARGUMENTS => Op::PushArguments,
                _ => return None,
            },
            _ => return None,
        })
    }

    fn shuffle(&self) -> Option<Op> {
        Some(Op::Shuffle(match self.opcode.number {
            OP_nop | OP_drop => &[],
            OP_nip => &[1],
            OP_nip1 => &[1, 2],
            OP_dup => &[0, 0],
            OP_dup1 => &[0, 0, 1],
            OP_dup2 => &[0, 1, 0, 1],
            OP_dup3 => &[0, 1, 2, 0, 1, 2],
            OP_insert2 => &[1, 0, 1],
            OP_insert3 => &[2, 0, 1, 2],
            OP_insert4 => &[3, 0, 1, 2, 3],
            OP_perm3 => &[1, 0, 2],
            OP_perm4 => &[2, 0, 1, 3],
            OP_perm5 => &[3, 0, 1, 2, 4],
            OP_swap => &[1, 0],
            OP_swap2 => &[2, 3, 0, 1],
            OP_rot3l => &[1, 2, 0],
            OP_rot3r => &[2, 0, 1],
            OP_rot4l => &[1, 2, 3, 0],
            OP_rot5l => &[1, 2, 3, 4, 0],
            _ => return None,
        }))
    }

    fn variable(&self) -> Option<Op> {
        let local = self.bytecode.argument_count.wrapping_add(self.index());
        let variable = match self.opcode.format {
            OP_FMT_arg | OP_FMT_none_arg => Variable::Local(self.index()),
            OP_FMT_var_ref | OP_FMT_none_var_ref => Variable::Outer(self.index()),
            _ => Variable::Local(local),
        };
        Some(match self.opcode.number {
            OP_get_loc | OP_get_loc8 | OP_get_arg | OP_get_var_ref => Op::Get { variable, is_checked: false },
            OP_get_loc0..=OP_get_loc3 | OP_get_arg0..=OP_get_arg3 | OP_get_var_ref0..=OP_get_var_ref3 => {
                Op::Get { variable, is_checked: false }
            }
            OP_get_loc_check | OP_get_var_ref_check => Op::Get { variable, is_checked: true },
            OP_get_loc0_loc1 => Op::GetFirstTwoVariables,
            OP_put_loc | OP_put_loc8 | OP_put_arg | OP_put_var_ref => Op::Put { variable, is_checked: false },
            OP_set_loc | OP_set_loc8 | OP_set_arg | OP_set_var_ref => Op::Put { variable, is_checked: false },
            OP_put_loc0..=OP_set_loc3 | OP_put_arg0..=OP_set_arg3 | OP_put_var_ref0..=OP_set_var_ref3 => {
                Op::Put { variable, is_checked: false }
            }
            OP_put_loc_check | OP_put_var_ref_check => Op::Put { variable, is_checked: true },
            OP_put_loc_check_init => Op::InitializeOnce(local),
            OP_set_loc_uninitialized => Op::Uninitialize(local),
            OP_close_loc => Op::Close(local),
            OP_add_loc | OP_inc_loc => Op::Update(local, Arithmetic::Add),
            OP_dec_loc => Op::Update(local, Arithmetic::Subtract),
            OP_get_var | OP_get_var_undef => Op::GetGlobal,
            OP_put_var => Op::PutGlobal,
            _ => return None,
        })
    }

    fn property(&self) -> Option<Op> {
        Some(match self.opcode.number {
            OP_fclosure | OP_fclosure8 => Op::NewClosure(self.index()),
            OP_array_from => Op::NewArray,
            OP_object => Op::NewObject(0),
            OP_special_object if self.operand >= OP_SPECIAL_OBJECT_LITERAL => {
                Op::NewObject((self.operand - OP_SPECIAL_OBJECT_LITERAL) as usize)
            }
            OP_define_field if self.has_name() => Op::DefineField,
            OP_get_length => Op::GetField { is_length: true },
            OP_get_field | OP_get_field2 if self.has_name() => {
                Op::GetField { is_length: self.operand == JIT_ATOM_LENGTH }
            }
            OP_put_field if self.has_name() => Op::PutField,
            OP_check_brand => Op::CheckBrand,
            OP_get_super => Op::GetSuper,
            OP_get_private_field => Op::GetPrivate,
            OP_put_private_field => Op::PutPrivate,
            OP_get_array_el | OP_get_array_el2 => Op::GetElement,
            OP_put_array_el => Op::PutElement,
            OP_to_object => Op::ToObject,
            OP_to_propkey | OP_to_propkey2 => Op::ToKey,
            OP_for_of_start => Op::StartForOf,
            OP_for_of_next => Op::NextOf,
            OP_iterator_close => Op::CloseIterator,
            _ => return None,
        })
    }

    fn operator(&self) -> Option<Op> {
        Some(match self.opcode.number {
            OP_add => Op::Arithmetic(Arithmetic::Add),
            OP_sub => Op::Arithmetic(Arithmetic::Subtract),
            OP_mul => Op::Arithmetic(Arithmetic::Multiply),
            OP_div => Op::Arithmetic(Arithmetic::Divide),
            OP_mod => Op::Arithmetic(Arithmetic::Remainder),
            OP_pow => Op::Arithmetic(Arithmetic::Power),
            OP_and => Op::Bitwise(Bitwise::And),
            OP_or => Op::Bitwise(Bitwise::Or),
            OP_xor => Op::Bitwise(Bitwise::Xor),
            OP_shl => Op::Bitwise(Bitwise::ShiftLeft),
            OP_sar => Op::Bitwise(Bitwise::ShiftRight),
            OP_shr => Op::Bitwise(Bitwise::ShiftRightUnsigned),
            OP_inc | OP_post_inc => Op::Increment(Arithmetic::Add),
            OP_dec | OP_post_dec => Op::Increment(Arithmetic::Subtract),
            OP_neg => Op::Negate,
            OP_plus => Op::ToNumber,
            OP_not => Op::BitwiseNot,
            OP_lt => Op::Compare(Comparison::Less),
            OP_lte => Op::Compare(Comparison::LessOrEqual),
            OP_gt => Op::Compare(Comparison::Greater),
            OP_gte => Op::Compare(Comparison::GreaterOrEqual),
            OP_eq => Op::Equal { is_strict: false, is_negated: false },
            OP_neq => Op::Equal { is_strict: false, is_negated: true },
            OP_strict_eq => Op::Equal { is_strict: true, is_negated: false },
            OP_strict_neq => Op::Equal { is_strict: true, is_negated: true },
            OP_lnot => Op::Not,
            OP_is_null => Op::Is(Types::NULL),
            OP_is_undefined | OP_typeof_is_undefined => Op::Is(Types::UNDEFINED),
            OP_is_undefined_or_null => Op::Is(Types::NULLISH),
            OP_typeof => Op::TypeOf,
            OP_typeof_is_function => Op::TypeOfIsFunction,
            _ => return None,
        })
    }

    fn control(&self) -> Option<Op> {
        let target = || self.starts.binary_search(&(self.pc + 1).wrapping_add_signed(self.operand as isize)).ok();
        Some(match self.opcode.number {
            OP_goto | OP_goto8 | OP_goto16 => Op::Jump(target()?),
            OP_if_true | OP_if_true8 => Op::JumpIf(true, target()?),
            OP_if_false | OP_if_false8 => Op::JumpIf(false, target()?),
            OP_call | OP_call0..=OP_call3 => Op::Call { has_receiver: false, is_tail: false },
            OP_tail_call => Op::Call { has_receiver: false, is_tail: true },
            OP_call_method => Op::Call { has_receiver: true, is_tail: false },
            OP_tail_call_method => Op::Call { has_receiver: true, is_tail: true },
            OP_return | OP_return_undef => Op::Return,
            OP_check_ctor => Op::CheckConstructing,
            OP_check_ctor_return => Op::CheckConstructorResult,
            OP_call_constructor => Op::Construct,
            OP_gosub => Op::Finally(target()?),
            OP_ret => Op::EndFinally,
            OP_nip_catch => Op::Unwind,
            OP_throw | OP_throw_error | OP_invalid => Op::Leave,
            OP_await | OP_yield | OP_yield_star | OP_async_yield_star | OP_initial_yield | OP_return_async => Op::Leave,
            _ => return None,
        })
    }
}
