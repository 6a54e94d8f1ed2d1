//! Reads a Python literal, such as an expected value, without running Python.

use num_bigint::BigInt;

use crate::runtime::value::{MAX_DEPTH, Value};

const MAX_BYTES: usize = 4 << 20;
const MAX_DIGITS: usize = 100_000;

type Parsed<T> = Result<T, String>;

impl Value {
    /// Reads what `ast.literal_eval` does, and `frozenset`, `complex` and `float('inf')` too.
    /// NumPy's `nan`, `inf` and `array([...])` are read as plain data.
    pub fn parse(text: &str) -> Parsed<Self> {
        Self::parse_as(text, false)
    }

    /// Also reads `true`, `null` and the like, as other languages write them.
    pub fn parse_with_aliases(text: &str) -> Parsed<Self> {
        Self::parse_as(text, true)
    }

    fn parse_as(text: &str, has_aliases: bool) -> Parsed<Self> {
        if text.len() > MAX_BYTES {
            return Err(format!("it is longer than {} MiB", MAX_BYTES >> 20));
        }
        let mut parser = LiteralParser { rest: text, depth: 0, has_aliases };
        if parser.at("") {
            return Err("it is empty".to_owned());
        }
        parser.group("")
    }

    /// Whether the value's text can be read back by [`Value::parse`].
    pub fn is_literal(&self) -> bool {
        Self::parse(&self.to_string()).is_ok_and(|read| read.order(self).is_eq())
    }
}

struct LiteralParser<'a> {
    rest: &'a str,
    depth: usize,
    has_aliases: bool,
}

impl<'a> LiteralParser<'a> {
    /// Whether `token` comes next; the empty token is the end.
    fn at(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest).trim_ascii_start();
        }
        if token.is_empty() { self.rest.is_empty() } else { self.rest.starts_with(token) }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.at(token) && self.take(token.len()) == token
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn unexpected<T>(&self) -> Parsed<T> {
        let next: String = self.rest.chars().take(12).collect();
        Err(match next.as_str() {
            "" => "it ends before a bracket is closed or a value is given".to_owned(),
            _ => format!("`{}` is unexpected", next.escape_debug()),
        })
    }

    /// Comma-separated items up to `close`, and whether there was a comma.
    fn list<T>(
        &mut self,
        close: &str,
        mut one: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<(Vec<T>, bool)> {
        let (mut items, mut comma) = (Vec::new(), false);
        while !self.eat(close) {
            items.push(one(self)?);
            if self.eat(",") {
                comma = true;
            } else if !self.at(close) {
                return self.unexpected();
            }
        }
        Ok((items, comma))
    }

    /// A tuple, or one value in brackets.
    fn group(&mut self, close: &str) -> Parsed<Value> {
        let (mut items, comma) = self.list(close, Self::value)?;
        Ok(if items.len() == 1 && !comma { items.remove(0) } else { Value::Tuple(items) })
    }

    fn value(&mut self) -> Parsed<Value> {
        if self.depth > MAX_DEPTH {
            return Err(format!("it nests more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let value = if self.eat("[") {
            self.list("]", Self::value).map(|(items, _)| Value::List(items))
        } else if self.eat("(") {
            self.group(")")
        } else if self.eat("{") {
            self.braces()
        } else if self.string_prefix().is_some() {
            self.strings()
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
            self.sum()
        } else {
            self.word()
        };
        self.depth -= 1;
        value
    }

    fn braces(&mut self) -> Parsed<Value> {
        let (entries, _) = self.list("}", |parser| {
            let key = hashable(parser.value()?)?;
            Ok((key, if parser.eat(":") { Some(parser.value()?) } else { None }))
        })?;
        let (keys, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let values: Vec<Value> = values.into_iter().flatten().collect();
        match values.len() {
            all if all == keys.len() => Ok(Value::dict(keys.into_iter().zip(values).collect())),
            0 => Ok(Value::set(keys, false)),
            _ => Err("a key of a dictionary has no value".to_owned()),
        }
    }

    fn word(&mut self) -> Parsed<Value> {
        let library = regex::regex!(r"^(np|numpy|pd|pandas|math)\.").find(self.rest);
        self.take(library.map_or(0, |it| it.end()));
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_');
        match self.take(end.unwrap_or(self.rest.len())) {
            "" => self.unexpected(),
            "None" => Ok(Value::None),
            "True" => Ok(Value::Bool(true)),
            "False" => Ok(Value::Bool(false)),
            "nan" | "NaN" | "NA" | "NaT" => Ok(Value::Float(f64::NAN)),
            "inf" => Ok(Value::Float(f64::INFINITY)),
            "array" if self.eat("(") => match self.group(")")? {
                list @ Value::List(_) => Ok(list),
                _ => Err("`array` has an invalid argument".to_owned()),
            },
            "null" | "NULL" | "nullptr" if self.has_aliases => Ok(Value::None),
            name @ ("true" | "false") if self.has_aliases => Ok(Value::Bool(name == "true")),
            name @ ("set" | "frozenset" | "float" | "complex") if self.eat("(") => {
                construct(name, self.list(")", Self::value)?.0)
            }
            name => Err(format!("`{name}` is a name, where a value is needed")),
        }
    }

    /// A number, or a real one and an imaginary one added together.
    fn sum(&mut self) -> Parsed<Value> {
        let first = self.signed()?;
        if !self.at("+") && !self.at("-") {
            return Ok(first);
        }
        match (first.real(), self.signed()?) {
            (Some(real), Value::Complex(_, imaginary)) => Ok(Value::Complex(real, imaginary)),
            _ => Err("arithmetic is not allowed".to_owned()),
        }
    }

    fn signed(&mut self) -> Parsed<Value> {
        let negative = !self.eat("+") && self.eat("-");
        let is_word = ["float", "inf", "np.inf", "math.inf"].iter().any(|word| self.at(word));
        Ok(match (negative, if is_word { self.word()? } else { self.number()? }) {
            (true, Value::Int(int)) => Value::Int(-int),
            (true, Value::Float(real)) => Value::Float(-real),
            (true, Value::Complex(real, imaginary)) => Value::Complex(real, -imaginary),
            (_, number) => number,
        })
    }

    fn number(&mut self) -> Parsed<Value> {
        let radix = match self.rest.get(..2) {
            Some("0x" | "0X") => 16,
            Some("0o" | "0O") => 8,
            Some("0b" | "0B") => 2,
            _ => 10,
        };
        let mut after_e = false;
        let end = self.rest.find(|c: char| {
            let belongs =
                c.is_ascii_alphanumeric() || "._".contains(c) || (after_e && "+-".contains(c));
            after_e = radix == 10 && "eE".contains(c);
            !belongs
        });
        let text = self.take(end.unwrap_or(self.rest.len()));
        if text.is_empty() {
            return self.unexpected();
        }
        if radix == 10 && text.len() > MAX_DIGITS {
            return Err(format!("a number has more than {MAX_DIGITS} digits"));
        }
        parse_number(&text.replace('_', ""), radix)
            .ok_or_else(|| format!("`{text}` is not a number"))
    }

    /// The letters before the quote, if a string comes next.
    fn string_prefix(&mut self) -> Option<&'a str> {
        self.at("");
        let length = self.rest.bytes().take(3).position(|byte| byte == b'\'' || byte == b'"')?;
        let prefix = &self.rest[..length];
        let known = ["", "r", "u", "b", "rb", "br"];
        known.iter().any(|known| known.eq_ignore_ascii_case(prefix)).then_some(prefix)
    }

    /// Adjacent strings, joined into one.
    fn strings(&mut self) -> Parsed<Value> {
        let (mut text, mut binary) = (String::new(), None);
        while let Some(prefix) = self.string_prefix() {
            let bytes = prefix.contains(['b', 'B']);
            if *binary.get_or_insert(bytes) != bytes {
                return Err("it joins bytes to a string".to_owned());
            }
            self.take(prefix.len());
            let body = self.quoted()?;
            if bytes && !body.is_ascii() {
                return Err("bytes may contain only ASCII characters".to_owned());
            }
            text += &if prefix.contains(['r', 'R']) { body.into() } else { unescape(body, bytes)? };
        }
        Ok(match binary {
            Some(true) => Value::Bytes(text.chars().map(|c| c as u8).collect()),
            _ => Value::Str(text),
        })
    }

    /// The text between the next quote and its closing quote.
    fn quoted(&mut self) -> Parsed<&'a str> {
        let triple = self.rest.starts_with("'''") || self.rest.starts_with("\"\"\"");
        let delimiter = self.take(if triple { 3 } else { 1 });
        let mut escaped = false;
        for (at, c) in self.rest.char_indices() {
            if !escaped && self.rest[at..].starts_with(delimiter) {
                return Ok(&self.take(at + delimiter.len())[..at]);
            }
            if !escaped && !triple && c == '\n' {
                return Err("a string runs past the end of its line (for `\\n`, TOML's \
                            \"double quotes\" need `\\\\n`)"
                    .to_owned());
            }
            escaped = !escaped && c == '\\';
        }
        Err("a string is never closed".to_owned())
    }
}

fn parse_number(text: &str, radix: u32) -> Option<Value> {
    let float = |text: &str| {
        let numeric = text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        text.parse().ok().filter(|_| numeric)
    };
    if radix != 10 {
        BigInt::parse_bytes(&text.as_bytes()[2..], radix).map(Value::Int)
    } else if let Some(imaginary) = text.strip_suffix(['j', 'J']) {
        float(imaginary).map(|imaginary| Value::Complex(0.0, imaginary))
    } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
        BigInt::parse_bytes(text.as_bytes(), 10).map(Value::Int)
    } else {
        float(text).map(Value::Float)
    }
}

fn construct(name: &str, arguments: Vec<Value>) -> Parsed<Value> {
    let value = match (name, arguments.as_slice()) {
        ("float", [Value::Str(text)]) => text.trim().parse().ok().map(Value::Float),
        ("complex", [a, b]) => a.real().zip(b.real()).map(|(a, b)| Value::Complex(a, b)),
        ("float" | "complex", _) => None,
        (_, []) => Some(Value::set(Vec::new(), name == "frozenset")),
        (_, [Value::List(items) | Value::Tuple(items) | Value::Set { members: items, .. }]) => {
            let members = items.iter().cloned().map(hashable).collect::<Parsed<_>>()?;
            Some(Value::set(members, name == "frozenset"))
        }
        _ => None,
    };
    value.ok_or_else(|| format!("`{name}` has an invalid argument"))
}

fn hashable(value: Value) -> Parsed<Value> {
    fn can_hash(value: &Value) -> bool {
        match value {
            Value::List(_) | Value::Dict(_) | Value::Set { frozen: false, .. } => false,
            Value::Tuple(items) => items.iter().all(can_hash),
            _ => true,
        }
    }
    let error = || format!("{} can't be a key or a set member: it is unhashable", value.kind());
    if can_hash(&value) { Ok(value) } else { Err(error()) }
}

fn unescape(body: &str, bytes: bool) -> Parsed<String> {
    let mut text = String::new();
    let mut rest = body;
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        let (used, character) = parse_escape(escape, bytes)?;
        text.extend(character);
        rest = &escape[used..];
    }
    Ok(text + rest)
}

/// How many bytes after a backslash belong to it, and the character that they mean.
fn parse_escape(escape: &str, bytes: bool) -> Parsed<(usize, Option<char>)> {
    let coded = |start: usize, end: usize, radix: u32| {
        let digits = escape.get(start..end).filter(|text| text.chars().all(|c| c.is_digit(radix)));
        let code = digits.and_then(|digits| u32::from_str_radix(digits, radix).ok());
        let found = code.and_then(char::from_u32).map(|c| (end, Some(c)));
        found.ok_or_else(|| "a string has an invalid escape sequence".to_owned())
    };
    match escape.bytes().next() {
        Some(b'\n') => Ok((1, None)),
        Some(b'x') => coded(1, 3, 16),
        Some(b'u') if !bytes => coded(1, 5, 16),
        Some(b'U') if !bytes => coded(1, 9, 16),
        Some(b'N') if !bytes => Err("`\\N{...}` is not supported; use `\\u`".to_owned()),
        Some(b'0'..=b'7') => {
            coded(0, escape.chars().take(3).take_while(|c| c.is_digit(8)).count(), 8)
        }
        letter => Ok(match letter.and_then(|it| r#"\'"abfnrtv"#.find(char::from(it))) {
            Some(index) => (1, "\\'\"\x07\x08\x0c\n\r\t\x0b".chars().nth(index)),
            None => (0, Some('\\')),
        }),
    }
}
