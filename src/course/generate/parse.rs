//! Reads an input template: text with holes in braces.
//!
//! ```text
//! hole    = [["let"] NAME "="] choice [("of" | "different") choice ["by" TEXT]]
//! choice  = range {"|" range}
//! range   = sum [".." sum]
//! sum     = product {("+" | "-") product}
//! product = atom {"*" atom}
//! atom    = NUMBER | TEXT | NAME | "-" atom | "(" hole ")"
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::fill::{Expr, Operator, Template};
use crate::diag::suggest;
use crate::model::text;

/// Bounds the depth of a hole's tree, and so the stack that drawing needs.
const MAX_ATOMS: usize = 64;
const KEYWORDS: [&str; 4] = ["let", "of", "different", "by"];
const HOLE_MEND: &str = "a hole looks like {1..9}, {n = 1..9}, {n of 1..9} or {'yes' | 'no'}";

/// What is wrong with a template.
#[derive(Debug)]
pub struct Flaw {
    /// The part at fault, unless it is the main template.
    pub part: Option<String>,
    pub message: String,
    pub help: String,
}

/// The names that one template reads and sets.
#[derive(Default)]
struct Names {
    used: BTreeSet<String>,
    set: BTreeSet<String>,
}

pub fn template(main: &str, parts: &BTreeMap<String, String>) -> Result<Template, Flaw> {
    let mut names = BTreeMap::new();
    let mut read = |part: Option<&String>, rest| {
        let mut parser = Parser { part: part.cloned(), rest, names: Names::default(), atoms: 0 };
        let expr = parser.sequence()?;
        names.insert(part.cloned(), parser.names);
        Ok(expr)
    };
    let main = read(None, main)?;
    let parts = parts.iter().map(|(name, text)| Ok((name.clone(), read(Some(name), text)?)));
    let parts = parts.collect::<Result<_, Flaw>>()?;
    check_names(&names)?;
    check_cycles(&names)?;
    Ok(Template { main: Arc::new(main), parts: Arc::new(parts) })
}

fn check_names(names: &BTreeMap<Option<String>, Names>) -> Result<(), Flaw> {
    let known = || names.keys().flatten().chain(names.values().flat_map(|names| &names.set));
    for (part, Names { used, set }) in names {
        let flaw = |message, help| Err(Flaw { part: part.clone(), message, help });
        if let Some(name) = used.iter().find(|name| !known().any(|other| other == *name)) {
            let help = match known().next() {
                Some(_) => suggest(name, known().map(String::as_str)),
                None => format!("set it, as in {{{name} = 1..9}}, or put it in quotes"),
            };
            return flaw(format!("`{name}` is neither a part nor set by a hole"), help);
        }
        if let Some(name) = set.iter().find(|name| names.contains_key(&Some((*name).clone()))) {
            return flaw(format!("`{name}` is already a part"), "choose another name".to_owned());
        }
    }
    Ok(())
}

fn check_cycles(names: &BTreeMap<Option<String>, Names>) -> Result<(), Flaw> {
    let mut open: BTreeMap<&String, &Names> =
        names.iter().filter_map(|(part, names)| Some((part.as_ref()?, names))).collect();
    while let Some((&first, _)) = open.first_key_value() {
        let closed =
            open.iter().find(|(_, names)| !names.used.iter().any(|n| open.contains_key(n)));
        let Some((&closed, _)) = closed else {
            return Err(Flaw {
                part: Some(first.clone()),
                message: format!("`{first}` leads to a part that uses itself"),
                help: "repeat with `of`, or write a generator program".to_owned(),
            });
        };
        open.remove(closed);
    }
    Ok(())
}

struct Parser<'a> {
    part: Option<String>,
    rest: &'a str,
    names: Names,
    /// How many the current hole has had.
    atoms: usize,
}

impl<'a> Parser<'a> {
    fn sequence(&mut self) -> Result<Expr, Flaw> {
        let mut pieces = Vec::new();
        while let Some(brace) = self.rest.find(['{', '}']) {
            let doubled = ["{{", "}}"].iter().any(|pair| self.rest[brace..].starts_with(pair));
            pieces.push(Expr::Text(self.take(brace + usize::from(doubled)).to_owned()));
            if self.take(1) == "}" && !doubled {
                return Err(self.flaw("a `}` closes no hole".to_owned(), "write `}}` for a brace"));
            } else if !doubled {
                self.atoms = 0;
                pieces.push(self.hole()?);
                self.expect("}")?;
            }
        }
        pieces.push(Expr::Text(self.rest.to_owned()));
        Ok(Expr::Sequence(pieces))
    }

    fn hole(&mut self) -> Result<Expr, Flaw> {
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

    fn repeat(&mut self) -> Result<Expr, Flaw> {
        let count = self.choice()?;
        let different = self.keyword("different");
        if !different && !self.keyword("of") {
            return Ok(count);
        }
        let item = self.choice()?.into();
        let by = if self.keyword("by") { Some(self.quoted()?) } else { None };
        Ok(Expr::Repeat { count: count.into(), item, different, by })
    }

    fn choice(&mut self) -> Result<Expr, Flaw> {
        let mut options = vec![self.range()?];
        while self.eat("|") {
            options.push(self.range()?);
        }
        Ok(if options.len() == 1 { options.remove(0) } else { Expr::Choice(options) })
    }

    fn range(&mut self) -> Result<Expr, Flaw> {
        let low = self.sum()?;
        if !self.eat("..") {
            return Ok(low);
        }
        match (low, self.sum()?) {
            (Expr::Text(low), Expr::Text(high)) => match (low.parse(), high.parse()) {
                (Ok(low), Ok(high)) if low <= high => Ok(Expr::Letters(low, high)),
                _ => {
                    let help = "give one character for each end, lowest first, as in 'a'..'z'";
                    Err(self.flaw("this is no range of characters".to_owned(), help))
                }
            },
            (Expr::Number(low), Expr::Number(high)) if low > high => {
                Err(self.flaw(format!("the range {low}..{high} is empty"), "put its low end first"))
            }
            (low, high) => Ok(Expr::Range(low.into(), high.into())),
        }
    }

    fn sum(&mut self) -> Result<Expr, Flaw> {
        let mut sum = self.product()?;
        loop {
            let operator = match () {
                () if self.eat("+") => Operator::Add,
                () if self.eat("-") => Operator::Subtract,
                () => return Ok(sum),
            };
            sum = Expr::Arithmetic(sum.into(), operator, self.product()?.into());
        }
    }

    fn product(&mut self) -> Result<Expr, Flaw> {
        let mut product = self.atom()?;
        while self.eat("*") {
            product = Expr::Arithmetic(product.into(), Operator::Multiply, self.atom()?.into());
        }
        Ok(product)
    }

    fn atom(&mut self) -> Result<Expr, Flaw> {
        self.atoms += 1;
        if self.atoms > MAX_ATOMS {
            let message = format!("a hole holds more than {MAX_ATOMS} values");
            return Err(self.flaw(message, "move some of it into a part"));
        }
        if self.eat("-") {
            return Ok(match self.atom()? {
                Expr::Number(number) => Expr::Number(-number),
                other => Expr::Arithmetic(Expr::Number(0).into(), Operator::Subtract, other.into()),
            });
        }
        if self.eat("(") {
            let inner = self.hole()?;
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

    fn quoted(&mut self) -> Result<String, Flaw> {
        self.rest = self.rest.trim_start();
        let closed = ['"', '\''].into_iter().find_map(|quote| {
            self.rest.strip_prefix(quote).and_then(|inside| inside.split_once(quote))
        });
        let (inside, rest) = closed.ok_or_else(|| self.unexpected("text between two quotes"))?;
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

    fn eat(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<(), Flaw> {
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn unexpected(&self, wanted: &str) -> Flaw {
        let place = match &self.rest[..self.rest.floor_char_boundary(20)] {
            "" => "at its end".to_owned(),
            next => format!("before `{}`", text::one_line(next)),
        };
        self.flaw(format!("the template needs {wanted} {place}"), HOLE_MEND)
    }

    fn flaw(&self, message: String, help: &str) -> Flaw {
        Flaw { part: self.part.clone(), message, help: help.to_owned() }
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_') && !KEYWORDS.contains(&word)
}
