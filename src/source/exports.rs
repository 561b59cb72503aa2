//! Lists what a JavaScript program exports, with the edits that take its `export` syntax out.

use oxc::allocator::Allocator;
use oxc::ast::ast::{ExportDefaultDeclaration, ExportDefaultDeclarationKind, ModuleExportName, Program, Statement};
use oxc::span::{GetSpan, Span};

use super::entry::{Entry, declared_by_default, declared_names};

pub struct Edit {
    pub span: Span,
    pub replacement: String,
}

impl Edit {
    pub fn insert(offset: u32, text: impl Into<String>) -> Self {
        Self { span: Span::empty(offset), replacement: text.into() }
    }

    /// Leaves a semicolon, so that the statements on either side can't run together.
    pub fn remove(start: u32, end: u32) -> Self {
        Self { span: Span::new(start, end), replacement: ";".into() }
    }
}

pub struct NamedExport<'a> {
    /// As a string literal.
    pub key: String,
    pub binding: &'a str,
}

#[derive(Default)]
pub struct Exports<'a> {
    pub default: Option<Entry<'a>>,
    pub named: Vec<NamedExport<'a>>,
    pub edits: Vec<Edit>,
    /// Statements to run before the author's.
    pub setup: String,
}

impl<'a> Exports<'a> {
    pub fn of(allocator: &'a Allocator, program: &Program<'a>) -> Self {
        let source = program.source_text;
        let mut exports = Self::default();
        for statement in &program.body {
            match statement {
                Statement::ExportDefaultDeclaration(export) => exports.add_default(allocator, source, export),
                Statement::ExportDeclaration(export) => {
                    exports.edits.push(Edit::remove(export.span.start, export.declaration.span().start));
                    for binding in declared_names(&export.declaration) {
                        exports.named.push(NamedExport { key: format!("\"{binding}\""), binding });
                    }
                }
                Statement::ExportNamedDeclaration(export) => {
                    exports.edits.push(Edit::remove(export.span.start, export.span.end));
                    for specifier in &export.specifiers {
                        exports.add(source, &specifier.exported, specifier.local.name().as_str());
                    }
                }
                _ => {}
            }
        }
        exports
    }

    pub fn add(&mut self, source: &str, name: &ModuleExportName, binding: &'a str) {
        if name.name() == "default" {
            self.default = Some(Entry::named(binding));
        } else {
            self.named.push(NamedExport { key: key_literal(source, name), binding });
        }
    }

    fn add_default(&mut self, allocator: &'a Allocator, source: &str, export: &ExportDefaultDeclaration<'a>) {
        let value = export.declaration.span();
        if let Some(id) = declared_by_default(&export.declaration) {
            self.edits.push(Edit::remove(export.span.start, value.start));
            self.default = Some(Entry::named(id.name.as_str()));
            return;
        }

        // As a property's value, an anonymous function gets the name `default`, as it does in a module.
        let binding = allocator.alloc_str(&unused_name(source, "__default"));
        let replacement = format!(";const {binding} = {{ default: ");
        self.edits.push(Edit { span: Span::new(export.span.start, value.start), replacement });
        self.edits.push(Edit::insert(value.end, " }.default;"));
        let name = match &export.declaration {
            ExportDefaultDeclarationKind::Identifier(id) => id.name.as_str(),
            _ => "default",
        };
        self.default = Some(Entry { binding, name });
    }
}

pub fn key_literal(source: &str, name: &ModuleExportName) -> String {
    match name {
        ModuleExportName::StringLiteral(literal) => literal.span.source_text(source).into(),
        name => format!("\"{}\"", name.name()),
    }
}

/// A name for our own use that can't hide one of the author's, or clash with it.
pub fn unused_name(source: &str, stem: &str) -> String {
    let longest_tail = source.split(stem).skip(1).map(|rest| rest.bytes().take_while(|&byte| byte == b'$').count());
    format!("{stem}{}", "$".repeat(longest_tail.max().map_or(0, |length| length + 1)))
}
