//! Finds mistakes in code that parses: bad regular expressions, and globals that won't be there.

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{Expression, IdentifierReference, Program, RegExpLiteral, UnaryOperator};
use oxc::ast_visit::Visit;
use oxc::regular_expression::{LiteralParser, Options};
use oxc::semantic::Scoping;
use oxc::span::Span;
use rustc_hash::FxHashSet;

use super::super::advice::{Advice, advice_for};
use super::super::names::{is_global, is_only_written};
use super::super::problem::Problem;
use super::super::rewrite::{BODY_NAMES, COMMON_JS_NAMES};
use super::super::{Form, Grants};
use super::{Finding, MAX_DIAGNOSTICS, Prelude};

pub fn lint(program: &Program, scoping: &Scoping, form: Form, grants: &Grants, prelude: &Prelude) -> Vec<Finding> {
    let parameters: &[&str] = match form {
        Form::CommonJs => &COMMON_JS_NAMES,
        Form::Body => &BODY_NAMES,
        Form::Script | Form::Prelude => &[],
    };
    let excused = parameters.iter().copied().collect();
    let mut walk =
        Walk { source: program.source_text, scoping, grants, excused, uses: Vec::new(), findings: Vec::new() };
    walk.visit_program(program);

    let Walk { excused, uses, mut findings, .. } = walk;
    let warnings = uses.into_iter().filter(|(name, _)| !excused.contains(name)).filter_map(|(name, span)| {
        if grants.refused_names.iter().any(|(refused, _)| refused == name) {
            return None;
        }
        let Advice { code, instead } =
            advice_for(name, grants).filter(|_| !grants.has_global(name) && !prelude.declares(name))?;
        Some(Finding::warning(code, format!("`{name}` is not available here. {instead}"), span))
    });
    findings.extend(warnings.take(MAX_DIAGNOSTICS));
    findings
}

struct Walk<'a, 's> {
    source: &'a str,
    scoping: &'s Scoping,
    grants: &'s Grants<'s>,
    /// Globals that will exist, or that the code shows it can do without.
    excused: FxHashSet<&'a str>,
    uses: Vec<(&'a str, Span)>,
    findings: Vec<Finding>,
}

impl<'a> Visit<'a> for Walk<'a, '_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::IdentifierReference(id) if is_global(self.scoping, id) => self.note_use(id),
            AstKind::UnaryExpression(unary) if unary.operator == UnaryOperator::Typeof => {
                if let Expression::Identifier(id) = unary.argument.get_inner_expression()
                    && is_global(self.scoping, id)
                {
                    self.excused.insert(id.name.as_str());
                }
                self.excuse_tested(&unary.argument);
            }
            // Only to read `globalThis.name` is harmless, and is how code asks whether it is there.
            AstKind::StaticMemberExpression(it) if !it.optional => {
                self.uses.extend(member_of_global_object(&it.object))
            }
            AstKind::CallExpression(it) if !it.optional => self.uses.extend(member_of_global_object(&it.callee)),
            AstKind::NewExpression(it) => self.uses.extend(member_of_global_object(&it.callee)),
            AstKind::LogicalExpression(it) => self.excuse_tested(&it.left),
            AstKind::IfStatement(it) => self.excuse_tested(&it.test),
            AstKind::ConditionalExpression(it) => self.excuse_tested(&it.test),
            AstKind::AssignmentExpression(assignment) => {
                let member = assignment.left.as_member_expression();
                let of_global_object = member.filter(|member| member.object().is_specific_id("globalThis"));
                self.excused.extend(of_global_object.and_then(|member| member.static_property_name()));
            }
            AstKind::RegExpLiteral(literal) => self.check_pattern(literal),
            _ => {}
        }
    }
}

/// The name in `globalThis.name`, and its place.
fn member_of_global_object<'a>(expression: &Expression<'a>) -> Option<(&'a str, Span)> {
    let Expression::StaticMemberExpression(member) = expression.get_inner_expression() else { return None };
    member.object.is_specific_id("globalThis").then(|| (member.property.name.as_str(), member.property.span))
}

impl<'a> Walk<'a, '_> {
    fn excuse_tested(&mut self, test: &Expression<'a>) {
        self.excused.extend(member_of_global_object(test).map(|(name, _)| name));
    }

    fn note_use(&mut self, id: &'a IdentifierReference<'a>) {
        if is_only_written(self.scoping, id) {
            // In sloppy mode an assignment creates the global.
            self.excused.insert(id.name.as_str());
        } else {
            self.uses.push((id.name.as_str(), id.span));
        }
    }

    fn check_pattern(&mut self, literal: &RegExpLiteral) {
        let text = literal.span.source_text(self.source);
        let Some((pattern, flags)) = text[1..].rsplit_once('/') else { return };
        let options = Options {
            pattern_span_offset: literal.span.start + 1,
            flags_span_offset: literal.span.end - flags.len() as u32,
        };
        if let Err(error) = LiteralParser::new(&Allocator::new(), pattern, Some(flags), options).parse()
            && !self.grants.takes_literal.is_some_and(|takes| takes(text))
        {
            self.findings.push(Problem::from_oxc(&error, self.source).into());
        }
    }
}
