//! Turns `import` into calls of a loader, which the run defines as a global. Statements are hoisted, as in a module.
//!
//! | source | text |
//! | --- | --- |
//! | `import a from 'm'` | `const a = loader.default('m')` |
//! | `import { b as c } from 'm'` | `const c = loader.exports('m')["b"]` |
//! | `import * as d from 'm'` | `const d = loader.namespace('m')` |
//! | `import('m')` | `loader.later('m')` |

use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{
    IdentifierReference, ImportDeclaration, ImportDeclarationSpecifier, ModuleExportName, Program, Statement,
    StringLiteral, TSModuleReference,
};
use oxc::ast_visit::Visit;
use oxc::span::{GetSpan, Span};
use rustc_hash::FxHashSet;

use super::exports::{Edit, Exports, key_literal, unused_name};
use super::problem::Problem;
use super::{Form, Grants, SourceError};

const KEYWORD: &str = "import";

/// A statement that loads a module.
#[derive(Clone, Debug)]
pub struct Import {
    pub specifier: String,
    /// In the source as typed.
    pub span: Span,
    /// TypeScript drops an import that only gives types, whether it says so or not.
    pub is_dropped: bool,
}

/// What a run must check and define before its text can run. It does not depend on the grants.
#[derive(Clone, Debug, Default)]
pub struct Imports {
    pub statements: Vec<Import>,
    /// The name under which the text expects the loader, if it does.
    pub loader: Option<String>,
}

impl Imports {
    /// Takes the statements that are left after compiling TypeScript.
    pub(super) fn note_dropped(&mut self, left: &[Import]) {
        let left: FxHashSet<_> = left.iter().map(|import| &import.specifier).collect();
        self.statements.iter_mut().for_each(|import| import.is_dropped = !left.contains(&import.specifier));
    }

    pub(super) fn refused<'s>(&'s self, grants: &'s Grants) -> impl Iterator<Item = Problem> + 's {
        let is_refused = |it: &&Import| !(grants.can_require(&it.specifier) || (it.is_dropped && grants.has_require()));
        self.statements
            .iter()
            .filter(is_refused)
            .map(|it| Problem::import(grants.not_importable(&it.specifier), it.span))
    }

    pub fn check(&self, grants: &Grants) -> Result<(), SourceError> {
        self.refused(grants).next().map_or(Ok(()), |problem| Err(problem.into()))
    }
}

/// The name of the module that this statement loads, unless it says that it wants only types.
pub fn loaded_by<'a>(node: AstKind<'a>) -> Option<&'a StringLiteral<'a>> {
    match node {
        AstKind::ImportDeclaration(import) => (!imports_only_types(import)).then_some(&import.source),
        AstKind::ExportAllDeclaration(export) => export.export_kind.is_value().then_some(&export.source),
        AstKind::ExportFromDeclaration(export) => {
            let names = &export.specifiers;
            let has_value = names.is_empty() || names.iter().any(|name| name.export_kind.is_value());
            (export.export_kind.is_value() && has_value).then_some(&export.source)
        }
        AstKind::TSImportEqualsDeclaration(import) => match &import.module_reference {
            TSModuleReference::ExternalModuleReference(it) if import.import_kind.is_value() => Some(&it.expression),
            _ => None,
        },
        _ => None,
    }
}

fn imports_only_types(import: &ImportDeclaration) -> bool {
    let is_type = |name: &ImportDeclarationSpecifier| match name {
        ImportDeclarationSpecifier::ImportSpecifier(name) => name.import_kind.is_type(),
        _ => false,
    };
    import.import_kind.is_type()
        || import.specifiers.as_ref().is_some_and(|names| !names.is_empty() && names.iter().all(is_type))
}

/// Adds the edits that take a JavaScript program's `import` syntax out, and gives the loader's name.
/// `calls` has the offset of each `import()`.
pub fn rewrite<'a>(
    allocator: &'a Allocator,
    program: &Program<'a>,
    calls: &[u32],
    form: Form,
    exports: &mut Exports<'a>,
) -> String {
    let source = program.source_text;
    let mut used = UsedNames::default();
    used.visit_program(program);
    let mut writer = Writer { allocator, source, loader: unused_name(source, "__import"), used, exports };
    for statement in &program.body {
        match statement {
            Statement::ImportDeclaration(import) => writer.import(import),
            Statement::ExportFromDeclaration(export) => {
                for name in &export.specifiers {
                    writer.export(&name.exported, &writer.member(&export.source, &name.local));
                }
            }
            Statement::ExportAllDeclaration(export) => match &export.exported {
                Some(name) => writer.export(name, &writer.call("namespace", &export.source)),
                None if form == Form::CommonJs => {
                    let exported = writer.call("exports", &export.source);
                    writer.exports.setup += &format!(";({{}}).constructor.assign(this, {exported});");
                }
                None => {}
            },
            _ => continue,
        }
        writer.exports.edits.push(Edit::remove(statement.span().start, statement.span().end));
    }
    for &start in calls {
        let replacement = format!("{}.later", writer.loader);
        writer.exports.edits.push(Edit { span: Span::sized(start, KEYWORD.len() as u32), replacement });
    }
    writer.loader
}

/// The names that a program refers to, in whichever scope.
#[derive(Default)]
struct UsedNames<'a>(FxHashSet<&'a str>);

impl UsedNames<'_> {
    fn may_include(&self, name: &str) -> bool {
        self.0.contains(name) || self.0.contains("eval")
    }
}

impl<'a> Visit<'a> for UsedNames<'a> {
    fn visit_identifier_reference(&mut self, id: &IdentifierReference<'a>) {
        self.0.insert(id.name.as_str());
    }
}

struct Writer<'a, 'e> {
    allocator: &'a Allocator,
    source: &'a str,
    loader: String,
    used: UsedNames<'a>,
    exports: &'e mut Exports<'a>,
}

impl Writer<'_, '_> {
    fn call(&self, method: &str, module: &StringLiteral) -> String {
        format!("{}.{method}({})", self.loader, module.span.source_text(self.source))
    }

    fn member(&self, module: &StringLiteral, name: &ModuleExportName) -> String {
        if name.name() == "default" {
            return self.call("default", module);
        }
        format!("{}[{}]", self.call("exports", module), key_literal(self.source, name))
    }

    fn declare(&mut self, binding: &str, value: &str) {
        self.exports.setup += &format!(";const {binding} = {value};");
    }

    fn import(&mut self, import: &ImportDeclaration) {
        for name in import.specifiers.iter().flatten() {
            let value = match name {
                // Reading a member that only Node has would throw, and code often imports more than it uses.
                ImportDeclarationSpecifier::ImportSpecifier(name) if !self.used.may_include(&name.local.name) => {
                    self.call("exports", &import.source)
                }
                ImportDeclarationSpecifier::ImportSpecifier(name) => self.member(&import.source, &name.imported),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => self.call("default", &import.source),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => self.call("namespace", &import.source),
            };
            self.declare(&name.local().name, &value);
        }
    }

    fn export(&mut self, name: &ModuleExportName, value: &str) {
        let binding = self.allocator.alloc_str(&format!("{}_{}", self.loader, name.span().start));
        self.declare(binding, value);
        self.exports.add(self.source, name, binding);
    }
}
