//! Finds mistakes in code that parses: bad regular expressions, and names that won't be there.

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{Declaration, Expression, IdentifierReference, Program, RegExpLiteral, UnaryOperator};
use oxc::ast_visit::Visit;
use oxc::regular_expression::{LiteralParser, Options};
use oxc::semantic::Scoping;
use oxc::span::Span;

use super::super::Form;
use super::super::entry::{Entry, top_level_declarations};
use super::super::problem::Problem;
use super::super::rewrite::COMMON_JS_NAMES;
use super::Finding;
use super::advice::{self, Advice};

pub fn lint<'a>(program: &Program<'a>, scoping: &Scoping, form: Form, granted: &'a [String]) -> Vec<Finding> {
    let mut excused: Vec<&str> = granted.iter().map(String::as_str).collect();
    if form == Form::CommonJs {
        excused.extend(COMMON_JS_NAMES);
    }
    let mut walk = Walk { source: program.source_text, scoping, excused, uses: Vec::new(), findings: Vec::new() };
    walk.visit_program(program);

    let Walk { excused, uses, mut findings, .. } = walk;
    for (name, span, Advice { code, instead }) in uses {
        if !excused.contains(&name) {
            findings.push(Finding::warning(code, format!("`{name}` is not available here. {instead}"), span));
        }
    }
    findings
}

/// The name in a top-level `const run = () => …`, which looks like an entry but isn't one.
pub fn function_in_run_variable(program: &Program) -> Option<Span> {
    top_level_declarations(program).find_map(|declaration| {
        let Declaration::VariableDeclaration(variables) = declaration else { return None };
        variables.declarations.iter().find_map(|variable| {
            let id = variable.id.get_binding_identifier()?;
            (id.name == "run" && variable.init.as_ref()?.get_inner_expression().is_function()).then_some(id.span)
        })
    })
}

pub fn run_is_not_entry(span: Span, entry: Option<Entry>) -> Finding {
    let outcome = entry.map(|entry| format!(", so `{}` will be called instead", entry.name)).unwrap_or_default();
    let message = format!(
        "A function in a variable is not an entry{outcome}. Write function run(inputs, utils), or add export default run"
    );
    Finding::warning("run-not-entry", message, span)
}

struct Walk<'a, 's> {
    source: &'a str,
    scoping: &'s Scoping,
    /// Globals that will exist, or that the code shows it can do without.
    excused: Vec<&'a str>,
    uses: Vec<(&'a str, Span, Advice)>,
    findings: Vec<Finding>,
}

impl<'a> Visit<'a> for Walk<'a, '_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::IdentifierReference(id) => self.note_use(id),
            AstKind::UnaryExpression(unary) if unary.operator == UnaryOperator::Typeof => {
                if let Expression::Identifier(id) = unary.argument.get_inner_expression()
                    && self.advice_for(id).is_some()
                {
                    self.excuse(id.name.as_str());
                }
            }
            AstKind::ImportExpression(import) => {
                let message = "import() always fails here, because modules can't be imported".into();
                self.findings.push(Finding::warning("dynamic-import", message, import.span));
            }
            AstKind::RegExpLiteral(literal) => self.check_pattern(literal),
            _ => {}
        }
    }
}

impl<'a> Walk<'a, '_> {
    fn advice_for(&self, id: &IdentifierReference) -> Option<Advice> {
        let reference = self.scoping.get_reference(id.reference_id.get()?);
        let is_global = reference.symbol_id().is_none() && reference.is_value();
        advice::for_global(&id.name).filter(|_| is_global)
    }

    fn note_use(&mut self, id: &IdentifierReference<'a>) {
        let Some(advice) = self.advice_for(id) else { return };
        if self.scoping.get_reference(id.reference_id()).flags().is_write_only() {
            // In sloppy mode an assignment creates the global.
            self.excuse(id.name.as_str());
        } else {
            self.uses.push((id.name.as_str(), id.span, advice));
        }
    }

    fn excuse(&mut self, name: &'a str) {
        if !self.excused.contains(&name) {
            self.excused.push(name);
        }
    }

    fn check_pattern(&mut self, literal: &RegExpLiteral) {
        let Some((pattern, flags)) = literal.span.source_text(self.source)[1..].rsplit_once('/') else { return };
        let options = Options {
            pattern_span_offset: literal.span.start + 1,
            flags_span_offset: literal.span.end - flags.len() as u32,
        };
        if let Err(error) = LiteralParser::new(&Allocator::new(), pattern, Some(flags), options).parse() {
            self.findings.push(Problem::from_oxc(&error, self.source).into());
        }
    }
}
