//! Reads an input template: text with placeholders in braces.
//!
//! ```text
//! placeholder = [["let"] NAME "="] choice [("of" | "different") choice ["by" TEXT]]
//! choice      = range {"|" range}
//! range       = sum [".." sum]
//! sum         = product {("+" | "-") product}
//! product     = atom {"*" atom}
//! atom        = NUMBER | TEXT | NAME | "-" atom | "(" placeholder ")"
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::fill::{Expr, Template};
use crate::diag::suggest;
use crate::model::text;

/// Limits the depth of a placeholder's tree, so that parsing and filling can't overflow the stack.
const MAX_ATOMS: usize = 64;
const KEYWORDS: [&str; 4] = ["let", "of", "different", "by"];
const SYNTAX_HELP: &str = "examples: {1..9}, {n = 1..9}, {n of 1..9} or {'yes' | 'no'}";

#[derive(Debug)]
pub struct TemplateError {
    /// The part that has the error, or `None` for the main template.
    pub part: Option<String>,
    pub message: String,
    pub help: String,
}

type Result<T> = std::result::Result<T, TemplateError>;

/// The names that one template reads and sets.
#[derive(Default)]
struct Names {
    used: BTreeSet<String>,
    set: BTreeSet<String>,
}

pub fn template(main: &str, parts: &BTreeMap<String, String>) -> Result<Template> {
    let mut names = BTreeMap::new();
    let mut read = |part: Option<&String>, rest| {
        let mut parser = TemplateParser { part: part.cloned(), rest, ..Default::default() };
        let expr = parser.sequence()?;
        names.insert(part.cloned(), parser.names);
        Ok(expr)
    };
    let main = read(None, main)?;
    let parts = parts.iter().map(|(name, text)| Ok((name.clone(), read(Some(name), text)?)));
    let parts = parts.collect::<Result<_>>()?;
    check_names(&names)?;
    check_cycles(&names)?;
    Ok(Template { main: Arc::new(main), parts: Arc::new(parts) })
}

fn check_names(names: &BTreeMap<Option<String>, Names>) -> Result<()> {
    let known = || names.keys().flatten().chain(names.values().flat_map(|names| &names.set));
    for (part, Names { used, set }) in names {
        let error = |message, help| Err(TemplateError { part: part.clone(), message, help });
        if let Some(name) = used.iter().find(|name| !known().any(|other| other == *name)) {
            let help = match known().next() {
                Some(_) => suggest(name, known().map(String::as_str)),
                None => format!("set it, as in {{{name} = 1..9}}, or put it in quotes"),
            };
            return error(format!("`{name}` is not a part or a variable"), help);
        }
        if let Some(name) = set.iter().find(|name| names.contains_key(&Some((*name).clone()))) {
            return error(format!("`{name}` is already a part"), "choose another name".into());
        }
    }
    Ok(())
}

fn check_cycles(names: &BTreeMap<Option<String>, Names>) -> Result<()> {
    let mut unresolved: BTreeMap<&String, &Names> =
        names.iter().filter_map(|(part, names)| Some((part.as_ref()?, names))).collect();
    while let Some((&first, _)) = unresolved.first_key_value() {
        let is_leaf = |names: &Names| !names.used.iter().any(|it| unresolved.contains_key(it));
        let Some((&leaf, _)) = unresolved.iter().find(|(_, names)| is_leaf(names)) else {
            let message = format!("the part `{first}` is recursive, or uses a recursive part");
            let help = "repeat with `of`, or write a generator program".to_owned();
            return Err(TemplateError { part: Some(first.clone()), message, help });
        };
        unresolved.remove(leaf);
    }
    Ok(())
}

#[derive(Default)]
struct TemplateParser<'a> {
    part: Option<String>,
    rest: &'a str,
    names: Names,
    /// How many atoms the current placeholder has so far.
    atoms: usize,
}

impl<'a> TemplateParser<'a> {
    fn sequence(&mut self) -> Result<Expr> {
        let mut pieces = Vec::new();
        while let Some(brace) = self.rest.find(['{', '}']) {
            let doubled = ["{{", "}}"].iter().any(|pair| self.rest[brace..].starts_with(pair));
            pieces.push(Expr::Text(self.take(brace + usize::from(doubled)).to_owned()));
            if self.take(1) == "}" && !doubled {
                return Err(self.error("unmatched `}`", "write `}}` for a literal brace"));
            } else if !doubled {
                self.atoms = 0;
                pieces.push(self.placeholder()?);
                self.expect("}")?;
            }
        }
        pieces.push(Expr::Text(self.rest.to_owned()));
        Ok(Expr::Sequence(pieces))
    }

    fn placeholder(&mut self) -> Result<Expr> {
        let silent = self.keyword("let");
        let start = self.rest;
        let name = self.word();
        if is_name(name) && self.eat("=") {
            self.names.set.insert(name.to_owned());
            return Ok(Expr::Set { name: name.to_owned(), silent, value: self.repeat()?.into() });
        }
        self.rest = start;
        if silent { Err(self.unexpected("a name and `=`")) } else { self.repeat() }
    }

    fn repeat(&mut self) -> Result<Expr> {
        let count = self.choice()?;
        let different = self.keyword("different");
        if !different && !self.keyword("of") {
            return Ok(count);
        }
        let item = self.choice()?.into();
        let by = if self.keyword("by") { Some(self.quoted()?) } else { None };
        Ok(Expr::Repeat { count: count.into(), item, different, by })
    }

    fn choice(&mut self) -> Result<Expr> {
        let mut options = vec![self.range()?];
        while self.eat("|") {
            options.push(self.range()?);
        }
        Ok(if options.len() == 1 { options.remove(0) } else { Expr::Choice(options) })
    }

    fn range(&mut self) -> Result<Expr> {
        let low = self.sum()?;
        if !self.eat("..") {
            return Ok(low);
        }
        match (low, self.sum()?) {
            (Expr::Text(low), Expr::Text(high)) => match (low.parse(), high.parse()) {
                (Ok(low), Ok(high)) if low <= high => Ok(Expr::Letters(low, high)),
                _ => {
                    let help = "give one character for each end, lowest first, as in 'a'..'z'";
                    Err(self.error("invalid character range", help))
                }
            },
            (Expr::Number(low), Expr::Number(high)) if low > high => Err(self
                .error(&format!("the range {low}..{high} is empty"), "put the lower number first")),
            (low, high) => Ok(Expr::Range(low.into(), high.into())),
        }
    }

    fn sum(&mut self) -> Result<Expr> {
        let mut sum = self.product()?;
        loop {
            let is_add = self.eat("+");
            if !is_add && !self.eat("-") {
                return Ok(sum);
            }
            let operator = if is_add { i64::checked_add } else { i64::checked_sub };
            sum = Expr::Arithmetic(sum.into(), operator, self.product()?.into());
        }
    }

    fn product(&mut self) -> Result<Expr> {
        let mut product = self.atom()?;
        while self.eat("*") {
            product = Expr::Arithmetic(product.into(), i64::checked_mul, self.atom()?.into());
        }
        Ok(product)
    }

    fn atom(&mut self) -> Result<Expr> {
        self.atoms += 1;
        if self.atoms > MAX_ATOMS {
            let message = format!("a placeholder has more than {MAX_ATOMS} values");
            return Err(self.error(&message, "move some of it into a part"));
        }
        if self.eat("-") {
            return Ok(match self.atom()? {
                Expr::Number(number) => Expr::Number(-number),
                other => Expr::Arithmetic(Expr::Number(0).into(), i64::checked_sub, other.into()),
            });
        }
        if self.eat("(") {
            let inner = self.placeholder()?;
            return self.expect(")").map(|()| inner);
        }
        if self.rest.starts_with(['"', '\'']) {
            return self.quoted().map(Expr::Text);
        }
        let start = self.rest;
        let word = self.word();
        if is_name(word) {
            self.names.used.insert(word.to_owned());
            return Ok(Expr::Name(word.to_owned()));
        }
        word.parse().map(Expr::Number).map_err(|_| {
            self.rest = start;
            self.unexpected("a whole number of up to 18 digits, a name or text in quotes")
        })
    }

    fn quoted(&mut self) -> Result<String> {
        self.rest = self.rest.trim_start();
        let closed = ['"', '\''].into_iter().find_map(|quote| {
            self.rest.strip_prefix(quote).and_then(|inside| inside.split_once(quote))
        });
        let (inside, rest) = closed.ok_or_else(|| self.unexpected("text in quotes"))?;
        self.rest = rest;
        Ok(inside.to_owned())
    }

    fn word(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_');
        self.take(end.unwrap_or(self.rest.len()))
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        let start = self.rest;
        let found = self.word() == keyword;
        if !found {
            self.rest = start;
        }
        found
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn unexpected(&self, expected: &str) -> TemplateError {
        let place = match &self.rest[..self.rest.floor_char_boundary(20)] {
            "" => "at the end of the template".to_owned(),
            next => format!("before `{}`", text::one_line(next)),
        };
        self.error(&format!("expected {expected} {place}"), SYNTAX_HELP)
    }

    fn error(&self, message: &str, help: &str) -> TemplateError {
        TemplateError { part: self.part.clone(), message: message.into(), help: help.into() }
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_') && !KEYWORDS.contains(&word)
}
