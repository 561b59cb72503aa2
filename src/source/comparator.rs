//! Recognizes a comparator that only subtracts, such as `(a, b) => b.order.total - a.order.total`.

use oxc::allocator::Allocator;
use oxc::ast::ast::{BinaryOperator, Expression, FormalParameter, FormalParameters, FunctionBody, Statement};
use oxc::parser::Parser;
use oxc::span::SourceType;

pub struct Subtraction {
    /// The keys that lead from an argument to its number.
    pub path: Vec<String>,
    pub is_descending: bool,
}

impl Subtraction {
    /// Longer source is not worth parsing.
    pub const MAX_SOURCE_LEN: usize = 256;

    pub fn of(function_source: &str) -> Option<Self> {
        let allocator = Allocator::default();
        let function = Parser::new(&allocator, function_source, SourceType::script()).parse_expression().ok()?;
        let (parameters, result) = parameters_and_result(&function)?;
        let [first, second] = parameters.items.as_slice() else { return None };
        let (first, second) = (plain_name(first)?, plain_name(second)?);
        let Expression::BinaryExpression(binary) = result.without_parentheses() else { return None };
        let ((left, path), (right, right_path)) = (access(&binary.left)?, access(&binary.right)?);
        let is_descending = (left, right) == (second, first);
        let uses_both = first != second && (is_descending || (left, right) == (first, second));
        (binary.operator == BinaryOperator::Subtraction && uses_both && path == right_path && parameters.rest.is_none())
            .then_some(Self { path, is_descending })
    }
}

fn parameters_and_result<'a>(function: &'a Expression) -> Option<(&'a FormalParameters<'a>, &'a Expression<'a>)> {
    let returned = |body: &'a FunctionBody| match body.statements.as_slice() {
        [Statement::ReturnStatement(statement)] => statement.argument.as_ref(),
        _ => None,
    };
    match function {
        Expression::ArrowFunctionExpression(arrow) if !arrow.r#async => {
            Some((&arrow.params, arrow.get_expression().or_else(|| returned(arrow.get_function_body()?))?))
        }
        Expression::FunctionExpression(function) if !function.r#async && !function.generator => {
            Some((&function.params, returned(function.body.as_ref()?)?))
        }
        _ => None,
    }
}

fn plain_name<'a>(parameter: &'a FormalParameter) -> Option<&'a str> {
    Some(parameter.pattern.get_binding_identifier().filter(|_| parameter.initializer.is_none())?.name.as_str())
}

/// A variable, and the constant keys that are read from it.
fn access<'a>(expression: &'a Expression) -> Option<(&'a str, Vec<String>)> {
    let (object, key) = match expression.without_parentheses() {
        Expression::Identifier(variable) => return Some((variable.name.as_str(), Vec::new())),
        Expression::StaticMemberExpression(member) => (&member.object, member.property.name.to_string()),
        Expression::ComputedMemberExpression(member) => match &member.expression {
            // A lone surrogate has become this character on its way here.
            Expression::StringLiteral(key) if !key.value.contains(char::REPLACEMENT_CHARACTER) => {
                (&member.object, key.value.to_string())
            }
            Expression::NumericLiteral(index) => (&member.object, ryu_js::Buffer::new().format(index.value).to_owned()),
            _ => return None,
        },
        _ => return None,
    };
    let (variable, mut path) = access(object)?;
    path.push(key);
    Some((variable, path))
}
