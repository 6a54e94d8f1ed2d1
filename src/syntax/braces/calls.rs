//! Finds the function that an expression of C, C++ or Java refers to.

use tree_sitter::Node;

use super::{Collector, Context};
use crate::syntax::outline::{Import, Kind, Named, Receiver, Target, Use};
use crate::syntax::tree::parts;
use crate::syntax::work;

/// The longest qualified name, in bytes. Longer text is treated as an expression.
const MAX_NAME: usize = 200;

/// A name with its qualifier.
type Name = (Receiver, String);

/// A name or type with dots between its parts and no template arguments.
pub(super) fn dotted(written: &str) -> String {
    work::scan(written);
    let mut depth = 0_usize;
    let outside = |&c: &char| {
        depth += usize::from(c == '<');
        let keep = depth == 0 && !c.is_whitespace() && !"[]".contains(c);
        depth = depth.saturating_sub(usize::from(c == '>'));
        keep
    };
    let name: String = written.chars().filter(outside).collect();
    name.replace("::", ".").trim_start_matches('.').to_owned()
}

impl<'t> Collector<'t> {
    pub fn mention(&mut self, node: Node<'t>, context: Context<'t>) {
        let field = |name| node.child_by_field_name(name);
        let arity = field("arguments").map(|list| parts(list).len());
        let found = match node.kind() {
            "call_expression" => {
                field("function").and_then(|callee| self.name(callee, true, context))
            }
            "method_invocation" => field("name").map(|name| {
                let receiver = field("object").map(|object| self.receiver(object, context));
                (receiver.unwrap_or(Receiver::None), self.tree.text(name).to_owned())
            }),
            "method_reference" => match parts(node)[..] {
                [object, .., name] => {
                    Some((self.receiver(object, context), self.tree.text(name).to_owned()))
                }
                _ => None,
            },
            "new_expression" | "object_creation_expression" => {
                let class = field("type").filter(|class| class.kind() != "primitive_type");
                class.map(|class| constructor(&dotted(self.tree.text(class))))
            }
            _ => self.name(node, false, context),
        };
        let Some((receiver, name)) = found else { return };
        if let Receiver::Path(path) = &receiver
            && ["java.", "javax.", "com.", "org."].iter().any(|top| path.starts_with(top))
            && node.kind().starts_with("method_")
        {
            self.note(context, node, Kind::Import(Import::of(path.clone())));
        }
        let called = arity.is_some() || node.kind() == "method_reference";
        let target = Target::Named(Named { receiver, name, arity });
        self.note(context, node, Kind::Use(Use { target, called, certain: true }));
    }

    /// `None` for a variable, and for an expression that is not a name.
    fn name(&self, mut node: Node<'t>, called: bool, context: Context) -> Option<Name> {
        while matches!(node.kind(), "parenthesized_expression" | "pointer_expression") {
            node = parts(node).pop()?;
        }
        match node.kind() {
            "field_expression" => {
                let receiver = self.receiver(node.child_by_field_name("argument")?, context);
                Some((receiver, dotted(self.tree.text(node.child_by_field_name("field")?))))
            }
            "identifier" if self.hides_function(self.tree.text(node), called, context) => None,
            "identifier" | "qualified_identifier" | "template_function" => {
                let path = dotted(self.tree.text(node));
                match path.rsplit_once('.') {
                    _ if path.ends_with("_cast") => None,
                    Some((scope, name)) => Some((Receiver::Path(scope.into()), name.into())),
                    None => Some((Receiver::None, path)),
                }
            }
            _ => None,
        }
    }

    fn receiver(&self, object: Node<'t>, context: Context) -> Receiver {
        let text = self.tree.text(object);
        let text = text.strip_prefix("this.").or(text.strip_prefix("this->")).unwrap_or(text);
        let is_path = text.len() < MAX_NAME
            && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.');
        let first =
            text[..text.floor_char_boundary(MAX_NAME)].split('.').next().unwrap_or_default();
        match (text, self.variable(first, context)) {
            ("this", _) => Receiver::None,
            ("super", _) => Receiver::Object(Some("super".to_owned())),
            (_, Some(class)) if first == text => Receiver::Object(class.cloned()),
            (_, None) if is_path && text.contains(char::is_uppercase) => {
                Receiver::Path(text.to_owned())
            }
            _ if matches!(object.kind(), "field_access" | "field_expression") => {
                let name = object.child_by_field_name("field").map(|name| self.tree.text(name));
                let class = name.and_then(|name| self.variable(name, Context::default()));
                Receiver::Object(class.flatten().cloned())
            }
            _ if object.kind() == "string_literal" => Receiver::Object(Some("String".to_owned())),
            _ => Receiver::Object(None),
        }
    }

    /// A number cannot be called, so a member `int max` does not hide `max(a, b)`.
    fn hides_function(&self, name: &'t str, called: bool, context: Context) -> bool {
        let is_number = |class: &String| ["int", "long", "double", "float"].contains(&&**class);
        let is_local =
            context.owner.is_some() && self.variables.contains_key(&(context.owner, name));
        let variable = self.variable(name, context);
        is_local || variable.is_some_and(|class| !(called && class.is_some_and(is_number)))
    }

    /// The declared type of the variable that a name means here, if it means one.
    fn variable(&self, name: &'t str, context: Context) -> Option<Option<&String>> {
        let functions = &self.outline.functions;
        let owners = std::iter::successors(context.owner, |&index| functions[index].within);
        let mut scopes = owners.map(Some).chain([None]).inspect(|_| work::spend(1));
        scopes.find_map(|owner| self.variables.get(&(owner, name))).map(Option::as_ref)
    }
}

/// `new a.B()` calls the function `B` of the class `a.B`.
fn constructor(class: &str) -> Name {
    (Receiver::Path(class.to_owned()), class.rsplit('.').next().unwrap_or_default().to_owned())
}
