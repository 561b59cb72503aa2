//! Removes what the translation leaves over by working on one instruction at a time. Cranelift's optimizer would, but is off.

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{
    Block, BlockArg, BlockCall, DataFlowGraph, Function, Inst, InstBuilder, InstructionData, Opcode, Value,
};

use super::ir::constant_in;

/// How often each value is used.
type Uses = SecondaryMap<Value, u32>;

pub fn tidy(function: &mut Function) {
    let mut uses = Uses::with_capacity(function.dfg.num_values());
    let blocks: Vec<_> = function.layout.blocks().collect();
    let instructions: Vec<_> = blocks.iter().flat_map(|&block| function.layout.block_insts(block)).collect();
    for value in instructions.iter().flat_map(|&instruction| function.dfg.inst_values(instruction)) {
        uses[value] += 1;
    }
    // Both go backwards, since what they change makes earlier code unused, or an earlier block a mere test.
    for &instruction in instructions.iter().rev() {
        remove_if_unused(function, &mut uses, instruction);
    }
    for &block in blocks.iter().rev() {
        thread_jumps(function, &uses, block);
    }
}

/// The translation loads a value's two halves, for instance, without knowing whether both will be used.
fn remove_if_unused(function: &mut Function, uses: &mut Uses, instruction: Inst) {
    let graph = &function.dfg;
    let only_computes = matches!(
        graph.insts[instruction].opcode(),
        Opcode::Load | Opcode::Iconst | Opcode::Icmp | Opcode::FcvtFromSint
    );
    if only_computes && uses[graph.first_result(instruction)] == 0 {
        graph.inst_args(instruction).iter().for_each(|&operand| uses[operand] -= 1);
        function.layout.remove_inst(instruction);
    }
}

/// Jump threading. The paths of a comparison meet to give one answer, which is then mostly just tested. Each path can
/// branch by itself instead, or go straight on if its answer is a constant.
fn thread_jumps(function: &mut Function, uses: &Uses, block: Block) {
    let Some(jump) = function.layout.last_inst(block) else { return };
    for index in 0..destinations(&function.dfg, jump).len() {
        let destination = destinations(&function.dfg, jump)[index];
        let Some((answer, [if_true, if_false])) = test_at(function, uses, destination) else { continue };
        if let Some(known) = constant_in(&function.dfg, answer) {
            let graph = &mut function.dfg;
            let direct = graph.block_call(if known != 0 { if_true } else { if_false }, &[]);
            graph.insts[jump].branch_destination_mut(&mut graph.jump_tables, &mut graph.exception_tables)[index] =
                direct;
        } else if function.dfg.insts[jump].opcode() == Opcode::Jump {
            function.replace(jump).brif(answer, if_true, &[], if_false, &[]);
        }
    }
}

fn destinations(graph: &DataFlowGraph, jump: Inst) -> &[BlockCall] {
    graph.insts[jump].branch_destination(&graph.jump_tables, &graph.exception_tables)
}

/// If the destination does nothing but test the one value that it is given: that value, and where the test leads.
fn test_at(function: &Function, uses: &Uses, destination: BlockCall) -> Option<(Value, [Block; 2])> {
    let lists = &function.dfg.value_lists;
    let block = destination.block(lists);
    let &[parameter] = function.dfg.block_params(block) else { return None };
    let InstructionData::Brif { arg, blocks, .. } = function.dfg.insts[function.layout.first_inst(block)?] else {
        return None;
    };
    let BlockArg::Value(given) = destination.args(lists).next()? else { return None };
    let is_mere_test = arg == parameter && uses[parameter] == 1 && blocks.iter().all(|target| target.len(lists) == 0);
    is_mere_test.then(|| (given, blocks.map(|target| target.block(lists))))
}
