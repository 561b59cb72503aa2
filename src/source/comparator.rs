//! Recognizes a comparator that only subtracts, such as `(a, b) => b.order.total - a.order.total || a.id - b.id`.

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

    /// The subtractions that the function joins with `||`, if it does nothing else.
    pub fn all_in(function_source: &str) -> Option<Vec<Self>> {
        let allocator = Allocator::default();
        let function = Parser::new(&allocator, function_source, SourceType::script()).parse_expression().ok()?;
        let (parameters, result) = parameters_and_result(&function)?;
        let [first, second] = parameters.items.as_slice() else { return None };
        let first = plain_name(first)?;
        let second = plain_name(second)?;
        (first != second && parameters.rest.is_none()).then(|| Self::chain(result, first, second))?
    }

    fn chain(expression: &Expression, first: &str, second: &str) -> Option<Vec<Self>> {
        match expression.without_parentheses() {
            Expression::LogicalExpression(either) if either.operator.is_or() => {
                let mut all = Self::chain(&either.left, first, second)?;
                all.extend(Self::chain(&either.right, first, second)?);
                Some(all)
            }
            Expression::BinaryExpression(binary) if binary.operator == BinaryOperator::Subtraction => {
                let ((left, path), (right, right_path)) = (access(&binary.left)?, access(&binary.right)?);
                let is_descending = (left, right) == (second, first);
                let uses_both = is_descending || (left, right) == (first, second);
                (uses_both && path == right_path).then(|| vec![Self { path, is_descending }])
            }
            _ => None,
        }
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
            Expression::NumericLiteral(index) => {
                (&member.object, dragonbox_ecma::Buffer::new().format(index.value).to_owned())
            }
            _ => return None,
        },
        _ => return None,
    };
    let (variable, mut path) = access(object)?;
    path.push(key);
    Some((variable, path))
}
