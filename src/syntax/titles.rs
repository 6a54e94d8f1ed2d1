//! The titles of the tests in a JavaScript file, as `describe`, `test` and `it` give them.

use regex::regex;
use tree_sitter::Node;

use super::tree::Tree;

/// Each test's title, after those of its groups. `None` if only running the file would tell.
pub fn read(tree: &Tree) -> Option<Vec<Vec<String>>> {
    let (mut tests, mut groups) = (Vec::new(), Vec::<(usize, String)>::new());
    let starts = regex!(r"\A(describe|test|it)\b(\.\w+)*\z");
    for node in tree.nodes().filter(|node| node.kind() == "call_expression") {
        let callee = tree.text(node.child_by_field_name("function")?);
        if !starts.is_match(callee) {
            continue;
        }
        let title = tree.text(node.child_by_field_name("arguments")?.named_child(0)?);
        let literal = regex!(r#"\A(?:'([^'\\]*)'|"([^"\\]*)"|`([^`\\$]*)`)\z"#).captures(title)?;
        let title = literal.extract::<1>().1[0].to_owned();
        groups.retain(|(end, _)| *end > node.start_byte());
        if callee.ends_with("each") || enclosing_functions(node) != groups.len() {
            return None;
        } else if callee.starts_with("describe") {
            groups.push((node.end_byte(), title));
        } else {
            tests.push(groups.iter().map(|(_, group)| group.clone()).chain([title]).collect());
        }
    }
    Some(tests)
}

/// A test in a function other than that of a group could be declared from anywhere.
fn enclosing_functions(node: Node) -> usize {
    let ancestors = std::iter::successors(node.parent(), Node::parent);
    ancestors.filter(|it| it.kind().contains("function")).count()
}
