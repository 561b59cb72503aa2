//! What a source asks for by name, and so which libraries it uses.

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{Expression, IdentifierReference};
use oxc::ast_visit::Visit;
use oxc::semantic::Scoping;

use super::imports::loaded_by;
use super::parse::{analyze, parse};
use super::{Form, Language};

/// The globals that the source reads and the modules that it names, sorted.
pub fn outer_names(source: &str, language: Language, form: Form) -> Vec<String> {
    let allocator = Allocator::new();
    let program = parse(&allocator, source, language, form).program;
    let mut walk = Walk { scoping: &analyze(&program).0, names: Vec::new() };
    walk.visit_program(&program);
    walk.names.sort_unstable();
    walk.names.dedup();
    walk.names.into_iter().map(str::to_owned).collect()
}

/// Whether the name is a value that the source does not declare.
pub fn is_global(scoping: &Scoping, id: &IdentifierReference) -> bool {
    let reference = id.reference_id.get().map(|id| scoping.get_reference(id));
    reference.is_some_and(|reference| reference.symbol_id().is_none() && reference.is_value())
}

/// The module's name, if `node` is a call of `require` or `import` that spells one out.
pub fn asked_for<'a>(scoping: &Scoping, node: AstKind<'a>) -> Option<&'a str> {
    let argument = match node {
        AstKind::ImportExpression(import) => &import.source,
        AstKind::CallExpression(call) => match call.callee.get_inner_expression() {
            Expression::Identifier(id) if id.name == "require" && is_global(scoping, id) => {
                call.arguments.first()?.as_expression()?
            }
            _ => return None,
        },
        _ => return None,
    };
    match argument.get_inner_expression() {
        Expression::StringLiteral(text) => Some(text.value.as_str()),
        Expression::TemplateLiteral(template) => template.single_quasi().map(|text| text.as_str()),
        _ => None,
    }
}

struct Walk<'a, 's> {
    scoping: &'s Scoping,
    names: Vec<&'a str>,
}

impl<'a> Visit<'a> for Walk<'a, '_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.names.extend(match node {
            AstKind::IdentifierReference(id) => is_global(self.scoping, id).then_some(id.name.as_str()),
            AstKind::StaticMemberExpression(it) if it.object.is_specific_id("globalThis") => {
                Some(it.property.name.as_str())
            }
            _ => loaded_by(node).map(|name| name.value.as_str()).or_else(|| asked_for(self.scoping, node)),
        });
    }
}
