//! Compiles TypeScript to JavaScript of the same edition, with its exports left in.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::ast::Program;
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc::transformer::{JsxOptions, TransformOptions, Transformer};

use super::parse::analyze;
use super::position::{Lines, OffsetMap};
use super::problem::Problem;

/// oxc asks for a path, but never opens it.
const FILE_NAME: &str = "code.ts";

/// Call on each thread that will prepare source, outside any run.
///
/// oxc's transformer makes one map with std's hasher, whose seed is a thread-local that the system
/// fills on first use. After that, making a map only adds one to it, with no lock and no allocation.
#[expect(clippy::disallowed_types, reason = "it sets the thread-local up before any slot needs it")]
pub fn warm_up() {
    std::hint::black_box(std::hash::RandomState::new());
}

pub fn compile<'a>(allocator: &'a Allocator, mut program: Program<'a>) -> Result<(String, OffsetMap), Problem> {
    let source = program.source_text;
    let (scoping, problems) = analyze(&program);
    if let Some(problem) = problems.into_iter().min_by_key(|problem| problem.span.start) {
        return Err(problem);
    }

    let options = TransformOptions { jsx: JsxOptions::disable(), ..TransformOptions::default() };
    let transformed =
        Transformer::new(allocator, Path::new(FILE_NAME), &options).build_with_scoping(scoping, &mut program);
    // Even a warning means that the output would not do what the source says.
    if let Some(diagnostic) = transformed.diagnostics.first() {
        return Err(Problem::from_oxc(diagnostic, source));
    }

    let options = CodegenOptions {
        comments: CommentOptions::disabled(),
        source_map_path: Some(FILE_NAME.into()),
        ..CodegenOptions::default()
    };
    let generated = Codegen::new().with_options(options).build(&program);
    let source_lines = Lines::new(source);
    let generated_lines = Lines::new(&generated.code);
    let mut offsets = OffsetMap::default();
    for token in generated.map.iter().flat_map(|map| map.get_tokens()) {
        offsets.add_point(
            generated_lines.offset(token.get_dst_line(), token.get_dst_col()),
            source_lines.offset(token.get_src_line(), token.get_src_col()),
        );
    }
    Ok((generated.code, offsets))
}
