//! The operations in a source that can fail, so that an error can name its expression and point where V8 would.
//!
//! The engine does not record where an operation is. It records *marks* (at each variable, after the `(` of a call, and
//! a few more) and blames the last one before the failure. So each site here knows how early its own last mark can be,
//! and is a suspect for any position from there to its end.

use std::ops::Range;

use oxc::allocator::Allocator;
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::ScopeFlags;
use oxc::span::{GetSpan, Span};

use super::{Form, Language, parse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Call {
        arguments: usize,
        is_method: bool,
        ends_in_method_call: bool,
    },
    New,
    /// Of a property. Its name is empty if it is computed.
    Access,
    Iterate,
    /// `for (const [a, b] of x)`, which iterates each item too.
    IterateAndUnpack,
    /// By an object pattern. Its name is the first key. A nested pattern has no subject, and names each level's.
    Destructure,
    /// To a variable.
    Assign,
}

#[derive(Clone, Debug)]
pub struct Site {
    pub operation: Operation,
    /// Where V8 would point.
    pub anchor: usize,
    /// What is called, iterated or destructured, as V8 prints it.
    pub subject: String,
    pub name: String,
    blamed: Range<u32>,
    function: u32,
}

#[derive(Clone, Default)]
pub struct Sites {
    /// In the order in which they run.
    sites: Vec<Site>,
    /// Outer ones first.
    functions: Vec<Span>,
}

impl Sites {
    pub fn of(source: &str, language: Language, form: Form) -> Self {
        let allocator = Allocator::new();
        let mut finder = Finder { source, found: Self::default(), mark: 0, function: u32::MAX };
        finder.visit_program(&parse::parse(&allocator, source, language, form).program);
        finder.found
    }

    /// The sites that the engine would blame on this offset.
    pub fn at(&self, offset: usize) -> impl Iterator<Item = &Site> {
        let offset = offset as u32;
        let around = self.functions.iter().rfind(|span| span.start < offset && offset < span.end);
        let function = around.map_or(u32::MAX, |span| span.start);
        // A function without a mark yet is blamed on its own start.
        self.sites
            .iter()
            .filter(move |site| site.blamed.contains(&offset) && [function, offset].contains(&site.function))
    }
}

struct Finder<'s> {
    source: &'s str,
    found: Sites,
    mark: u32,
    function: u32,
}

impl Finder<'_> {
    fn add(&mut self, operation: Operation, anchor: u32, end: u32, subject: Option<&Expression>, name: &str) {
        let subject = subject.map_or_else(String::new, |subject| self.print(subject, 0));
        self.push(operation, anchor, end, subject, name);
    }

    fn push(&mut self, operation: Operation, anchor: u32, end: u32, subject: String, name: &str) {
        let (anchor, blamed, function) = (anchor as usize, self.mark..end, self.function);
        self.found.sites.push(Site { operation, anchor, subject, name: name.to_owned(), blamed, function });
    }

    fn print(&self, expression: &Expression, depth: usize) -> String {
        let inner = |expression| self.print(expression, depth + 1);
        let dot = |is_optional| if is_optional { "?." } else { "." };
        match expression.get_inner_expression() {
            _ if depth > 12 => "(...)".to_owned(),
            Expression::StaticMemberExpression(it) => {
                format!("{}{}{:.100}", inner(&it.object), dot(it.optional), it.property.name.as_str())
            }
            Expression::ComputedMemberExpression(it) => match &it.expression {
                Expression::StringLiteral(key) => {
                    format!("{}{}{:.100}", inner(&it.object), dot(it.optional), key.value.as_str())
                }
                key => format!("{}{}[{}]", inner(&it.object), if it.optional { "?." } else { "" }, inner(key)),
            },
            Expression::CallExpression(it) => format!("{}(...)", inner(&it.callee)),
            Expression::StringLiteral(it) => format!("\"{:.100}\"", it.value.as_str()),
            Expression::NewExpression(_) | Expression::AwaitExpression(_) => "(intermediate value)".to_owned(),
            Expression::LogicalExpression(it) => {
                format!("({} {} {})", inner(&it.left), it.operator.as_str(), inner(&it.right))
            }
            Expression::BinaryExpression(it) => {
                format!("({} {} {})", inner(&it.left), it.operator.as_str(), inner(&it.right))
            }
            Expression::ConditionalExpression(_) => "(intermediate value)".to_owned(),
            other => match other.span().source_text(self.source) {
                text if text.len() <= 60 && !text.contains(['\n', '{']) => text.to_owned(),
                _ => "(intermediate value)".to_owned(),
            },
        }
    }

    /// The engine compiles a pattern before its initializer, so the pattern is blamed on the mark before both.
    fn add_pattern(&mut self, pattern: &BindingPattern, init: Option<&Expression>) {
        let Span { start, end, .. } = pattern.span();
        if pattern.is_array_pattern() {
            self.add(Operation::Iterate, start, end, init, "");
        }
        let mut keys = FirstKeys::default();
        keys.visit_binding_pattern(pattern);
        match keys.0.as_slice() {
            [] => {}
            [key] if pattern.is_object_pattern() => {
                let subject = init.map_or_else(|| "undefined".to_owned(), |init| self.print(init, 0));
                self.push(Operation::Destructure, start, end, subject, key);
            }
            // There is no telling which level failed.
            keys => self.add(Operation::Destructure, start, end, None, &keys[..keys.len().min(4)].join("' or '")),
        }
    }

    fn within_function(&mut self, span: Span, walk: impl FnOnce(&mut Self)) {
        self.found.functions.push(span);
        let outer = (self.mark, self.function);
        (self.mark, self.function) = (span.start, span.start);
        walk(self);
        (self.mark, self.function) = outer;
    }
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        self.within_function(it.span, |finder| walk::walk_function(finder, it, flags));
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        // The engine may place the parameters at the last word before their bracket, which is outside the function.
        it.params.items.iter().for_each(|parameter| self.add_pattern(&parameter.pattern, None));
        self.within_function(it.span, |finder| walk::walk_arrow_function_expression(finder, it));
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.mark = it.span.start;
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        self.visit_expression(&it.callee);
        // The engine gives some tokens the column of the last word before them, which is the callee's name.
        if let Expression::StaticMemberExpression(method) = it.callee.get_inner_expression() {
            self.mark = method.property.span.start;
        }
        self.visit_arguments(&it.arguments);
        let (anchor, name) = match it.callee.get_inner_expression() {
            Expression::StaticMemberExpression(callee) => (callee.property.span.start, callee.property.name.as_str()),
            Expression::Identifier(callee) => (callee.span.start, callee.name.as_str()),
            callee => (callee.span().end, ""),
        };
        let calls_method = |call: &CallExpression| call.callee.get_inner_expression().is_member_expression();
        let last = it.arguments.last().and_then(Argument::as_expression).map(Expression::get_inner_expression);
        let ends_in_method_call = matches!(last, Some(Expression::CallExpression(last)) if calls_method(last));
        let is_method = calls_method(it);
        self.add(
            Operation::Call { arguments: it.arguments.len(), is_method, ends_in_method_call },
            anchor,
            it.span.end,
            Some(&it.callee),
            name,
        );
    }

    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        walk::walk_new_expression(self, it);
        let name = it.callee.get_identifier_reference().map_or("", |callee| callee.name.as_str());
        self.add(Operation::New, it.span.start, it.span.end, Some(&it.callee), name);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        self.visit_expression(&it.object);
        self.add(Operation::Access, it.property.span.start, it.span.end, None, &it.property.name);
    }

    fn visit_computed_member_expression(&mut self, it: &ComputedMemberExpression<'a>) {
        walk::walk_computed_member_expression(self, it);
        self.add(Operation::Access, it.object.span().end, it.span.end, None, "");
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        walk::walk_assignment_expression(self, it);
        match &it.left {
            AssignmentTarget::AssignmentTargetIdentifier(left) => {
                self.add(Operation::Assign, left.span.start, it.span.end, None, &left.name)
            }
            AssignmentTarget::StaticMemberExpression(left) => {
                self.add(Operation::Access, left.property.span.start, it.span.end, None, &left.property.name);
            }
            _ => {}
        }
    }

    fn visit_update_expression(&mut self, it: &UpdateExpression<'a>) {
        walk::walk_update_expression(self, it);
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(target) = &it.argument {
            self.add(Operation::Assign, target.span.start, it.span.end, None, &target.name);
        }
    }

    fn visit_spread_element(&mut self, it: &SpreadElement<'a>) {
        self.visit_expression(&it.argument);
        self.add(Operation::Iterate, it.argument.span().start, it.span.end, Some(&it.argument), "");
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        self.visit_for_statement_left(&it.left);
        self.visit_expression(&it.right);
        let unpacks = |declared: &VariableDeclaration| declared.declarations.iter().any(|it| it.id.is_array_pattern());
        let operation = match &it.left {
            ForStatementLeft::VariableDeclaration(declared) if unpacks(declared) => Operation::IterateAndUnpack,
            _ => Operation::Iterate,
        };
        self.add(operation, it.right.span().start, it.right.span().end, Some(&it.right), "");
        self.visit_statement(&it.body);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        self.add_pattern(&it.id, it.init.as_ref());
        walk::walk_variable_declarator(self, it);
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        self.add_pattern(&it.pattern, None);
        walk::walk_formal_parameter(self, it);
    }
}

/// The first key of each object pattern within a pattern.
#[derive(Default)]
struct FirstKeys(Vec<String>);

impl<'a> Visit<'a> for FirstKeys {
    fn visit_object_pattern(&mut self, it: &ObjectPattern<'a>) {
        self.0.extend(it.properties.first().and_then(|first| first.key.static_name()).map(|key| format!("{key:.100}")));
        walk::walk_object_pattern(self, it);
    }

    fn visit_expression(&mut self, _: &Expression<'a>) {}
}
