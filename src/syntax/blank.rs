//! Removes definitions and statements from source code. Every other line keeps its number.

use std::ops::Range;

use tree_sitter::Node;

use super::tree::Tree;

const FUNCTIONS: [&str; 2] = ["function_definition", "method_declaration"];
const CLASSES: [&str; 2] = ["class_definition", "class_declaration"];

pub struct Definition {
    /// The class that has the function. It is needed only where several have that name.
    pub class: String,
    pub name: String,
}

/// The source without these functions, or `None` if one is not there.
pub fn functions(tree: &Tree, definitions: &[Definition]) -> Option<String> {
    let all = Vec::from_iter(tree.nodes().filter(|node| FUNCTIONS.contains(&node.kind())));
    let mut ranges = Vec::new();
    for Definition { class, name } in definitions {
        let mut found = Vec::from_iter(all.iter().filter(|it| name_of(tree, **it) == Some(name)));
        if found.len() > 1 {
            found.retain(|it| class_of(tree, **it).unwrap_or_default() == class);
        }
        found.first()?;
        ranges.extend(found.into_iter().map(|&function| {
            let decorated = function.parent().filter(|it| it.kind() == "decorated_definition");
            decorated.unwrap_or(function).byte_range()
        }));
    }
    Some(without(tree.source(), ranges, if tree.grammar().is_python() { "pass" } else { "" }))
}

/// The source without the innermost statement around each line, or `None` if a line has none.
pub fn statements(tree: &Tree, lines: &[usize]) -> Option<String> {
    let around = |&line: &usize| {
        let statements = tree.nodes().filter(|node| node.kind() == "expression_statement");
        let around = statements.filter(|it| (tree.line(*it)..=tree.last_line(*it)).contains(&line));
        // Of those that start on one line, the first contains the others.
        around.reduce(|outer, it| if tree.line(it) > tree.line(outer) { it } else { outer })
    };
    let ranges = lines.iter().map(|line| Some(around(line)?.byte_range()));
    Some(without(tree.source(), ranges.collect::<Option<_>>()?, ";"))
}

/// Puts `filler` in place of each range, and removes the comment lines directly above it.
pub fn without(source: &str, mut ranges: Vec<Range<usize>>, filler: &str) -> String {
    let comment = regex::regex!(r"\A\s*(#\s|//|/\*(.*\*/\s*\z|[^/]*\z)|\*(\s|/\s*\z|\z))");
    ranges.sort_by_key(|range| range.start);
    let (mut result, mut done) = (String::new(), 0);
    for range in ranges {
        let Some(before) = source.get(done..range.start) else { continue };
        let mut lines: Vec<&str> = before.split('\n').collect();
        let above = lines.len() - 1;
        let comments = lines[..above].iter().rev().take_while(|it| comment.is_match(it)).count();
        // The end of a longer comment must stay, or the comment would stay open.
        let block = lines[above - comments..above].concat();
        if block.matches("/*").count() == block.matches("*/").count() {
            lines[above - comments..above].fill("");
        }
        result += &lines.join("\n");
        result += filler;
        result += &"\n".repeat(source[range.clone()].matches('\n').count());
        done = range.end;
    }
    result + &source[done..]
}

fn name_of<'t>(tree: &'t Tree, definition: Node) -> Option<&'t str> {
    let declarators =
        std::iter::successors(Some(definition), |it| it.child_by_field_name("declarator"));
    Some(tree.text(definition.child_by_field_name("name").or(declarators.last())?))
}

fn class_of<'t>(tree: &'t Tree, function: Node) -> Option<&'t str> {
    let mut ancestors = std::iter::successors(function.parent(), Node::parent);
    name_of(tree, ancestors.find(|node| CLASSES.contains(&node.kind()))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Grammar;

    #[test]
    fn a_method_is_removed_with_its_decorators_and_comment_from_its_own_class_only() {
        let source =
            "class A:\n  def f(s): 1\nclass B:\n  # Secret.\n  @d\n  def f(s):\n    2\nx\n";
        let tree = Tree::new(Grammar::Python, source.as_bytes()).unwrap();
        let named = |name: &str| [Definition { class: "B".into(), name: name.into() }];
        let expected = "class A:\n  def f(s): 1\nclass B:\n\n  pass\n\n\nx\n";
        assert_eq!(functions(&tree, &named("f")).unwrap(), expected);
        assert_eq!(functions(&tree, &named("g")), None);
    }

    #[test]
    fn a_statement_is_removed_without_the_one_around_it() {
        let source = "group(() => {\n  test(() => { a();\n  b(); });\n  other();\n});\n";
        let tree = Tree::new(Grammar::JavaScript, source.as_bytes()).unwrap();
        assert_eq!(statements(&tree, &[2]).unwrap(), "group(() => {\n  ;\n\n  other();\n});\n");
    }
}
