//! Writes the text that the engine evaluates: the author's JavaScript with a few edits.

use oxc::ast::ast::{Declaration, ExportDefaultDeclarationKind, Program, Statement};

use super::entry::{declared_by_default, declared_names, top_level_declarations};
use super::exports::{Edit, Exports, NamedExport, unused_name};
use super::position::OffsetMap;

pub const COMMON_JS_NAMES: [&str; 3] = ["exports", "require", "module"];

pub fn script(program: &Program, exports: Exports, entry_binding: &str) -> (String, OffsetMap) {
    assemble("", program, exports, &format!(";{entry_binding}"))
}

pub fn common_js(program: &Program, mut exports: Exports) -> (String, OffsetMap) {
    let source = program.source_text;
    let declare_default = unused_name(source, "__declareDefault");

    // Getters, set up first, work wherever the body returns. `this` and `({}).constructor` are
    // `exports` and `Object` under names that the file can't redeclare.
    let setup = &mut exports.setup;
    if let Some(default) = exports.default {
        *setup += &format!(";{declare_default}(() => {});", default.binding);
    }
    for NamedExport { key, binding } in &exports.named {
        let property = format!("{{ enumerable: true, configurable: true, get: () => {binding} }}");
        *setup += &format!(";({{}}).constructor.defineProperty(this, {key}, {property});");
    }

    // A `var` may share a parameter's name, and starts with its value. A `const` may not.
    let lexical = lexical_names(program);
    let parameters = COMMON_JS_NAMES
        .map(|name| if lexical.contains(&name) { unused_name(source, &format!("__{name}")) } else { name.into() });
    let header = format!("(function ({}, {declare_default}) {{", parameters.join(", "));
    assemble(&header, program, exports, "})")
}

fn lexical_names<'a>(program: &Program<'a>) -> Vec<&'a str> {
    let is_lexical = |declaration: &&Declaration| match declaration {
        Declaration::VariableDeclaration(variables) => !variables.kind.is_var(),
        other => matches!(other, Declaration::ClassDeclaration(_)),
    };
    let default_class = program.body.iter().find_map(|statement| match statement {
        Statement::ExportDefaultDeclaration(export)
            if matches!(export.declaration, ExportDefaultDeclarationKind::ClassDeclaration(_)) =>
        {
            declared_by_default(&export.declaration).map(|id| id.name.as_str())
        }
        _ => None,
    });
    let imported = program.body.iter().filter_map(|statement| match statement {
        Statement::ImportDeclaration(import) => import.specifiers.as_ref(),
        _ => None,
    });
    let declared = top_level_declarations(program).filter(is_lexical).flat_map(declared_names);
    declared.chain(default_class).chain(imported.flatten().map(|name| name.local().name.as_str())).collect()
}

/// The header has a line to itself even when empty, because the engine's columns are off by one on
/// the first line. The footer has one because the source may end in a `//` comment.
fn assemble(header: &str, program: &Program, exports: Exports, footer: &str) -> (String, OffsetMap) {
    let Exports { mut edits, setup, .. } = exports;
    if !setup.is_empty() {
        let after_directives = program.directives.last().map_or(0, |directive| directive.span.end);
        edits.push(Edit::insert(after_directives, setup + "\n"));
    }
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));

    let source = program.source_text;
    let added: usize = edits.iter().map(|edit| edit.replacement.len()).sum();
    let mut text = String::with_capacity(header.len() + source.len() + added + footer.len() + 2);
    let mut offsets = OffsetMap::default();
    let mut copy = |text: &mut String, start: u32, end: u32| {
        offsets.add_copy(text.len() as u32, start, end - start);
        text.push_str(&source[start as usize..end as usize]);
    };

    text.extend([header, "\n"]);
    let mut done = 0;
    for edit in edits {
        copy(&mut text, done, edit.span.start);
        text.push_str(&edit.replacement);
        done = edit.span.end;
    }
    copy(&mut text, done, source.len() as u32);
    text.extend(["\n", footer]);
    (text, offsets)
}
