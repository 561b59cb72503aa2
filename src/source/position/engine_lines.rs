//! Where the engine thinks that lines start.
//!
//! It always counts LF and CRLF. Unlike V8, it skips a lone CR inside a comment, and U+2028 and
//! U+2029 inside a comment, a string or a template.

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast_visit::Visit;
use oxc::parser::Parser;
use oxc::span::{GetSpan, SourceType, Span};

use super::lines::line_breaks;

pub fn line_starts(text: &str) -> Vec<u32> {
    // Takes another parse, which only the rare text with such a line break pays for.
    let mut enclosures = None;
    let counted = line_breaks(text).filter(|&(end, character)| {
        character == '\n' || !enclosures.get_or_insert_with(|| Enclosures::of(text)).hide(end - 1, character)
    });
    [0].into_iter().chain(counted.map(|(end, _)| end)).collect()
}

/// Each list is in source order.
struct Enclosures {
    comments: Vec<Span>,
    literals: Vec<Span>,
}

impl Enclosures {
    fn of(text: &str) -> Self {
        let allocator = Allocator::new();
        let program = Parser::new(&allocator, text, SourceType::script()).parse().program;
        let comments = program.comments.iter().map(|comment| comment.span).collect();
        let mut enclosures = Self { comments, literals: Vec::new() };
        enclosures.visit_program(&program);
        enclosures.literals.sort_unstable_by_key(|span| span.start);
        enclosures
    }

    fn hide(&self, offset: u32, line_break: char) -> bool {
        let is_inside = |spans: &[Span]| {
            spans.get(spans.partition_point(|span| span.end <= offset)).is_some_and(|span| span.start <= offset)
        };
        is_inside(&self.comments) || (line_break != '\r' && is_inside(&self.literals))
    }
}

impl<'a> Visit<'a> for Enclosures {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if matches!(node, AstKind::StringLiteral(_) | AstKind::TemplateElement(_)) {
            self.literals.push(node.span());
        }
    }
}
