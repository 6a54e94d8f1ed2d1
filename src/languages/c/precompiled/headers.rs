//! The headers that may be precompiled, and the time that they take.

use std::sync::LazyLock;

/// Each line has a header, roughly the milliseconds that GCC takes for it, and the headers whose
/// time it takes as well. The figures only decide what is worth precompiling.
///
/// Those before the empty line mean the same in any order. The rest are test frameworks, and
/// headers with overloads that `<math.h>` makes global only if it comes after them.
const TABLE: &str = include_str!("headers.txt");

struct Row {
    name: &'static str,
    time: u32,
    implied: Vec<&'static str>,
    can_move: bool,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let movable = TABLE.lines().take_while(|line| !line.is_empty()).count();
    let row = |(at, line): (usize, &'static str)| {
        let mut words = line.split(' ');
        let (name, time) = (words.next()?, words.next()?.parse().ok()?);
        Some(Row { name, time, implied: words.collect(), can_move: at < movable })
    };
    TABLE.lines().enumerate().filter_map(row).collect()
});

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Header(usize);

impl Header {
    pub fn named(name: &str) -> Option<Self> {
        ROWS.iter().position(|row| row.name == name).map(Self)
    }

    pub fn name(self) -> &'static str {
        ROWS[self.0].name
    }

    /// Whether it may change places with the headers that come `before` it.
    fn can_move(self, before: &[Self]) -> bool {
        // The first of these includes `<complex>`.
        let is_pair = |a: Self, b: Self| {
            a.name() == "bits/stdc++.h" && matches!(b.name(), "math.h" | "stdlib.h")
        };
        ROWS[self.0].can_move && !before.iter().any(|&it| is_pair(self, it) || is_pair(it, self))
    }
}

/// Roughly the milliseconds that a compiler takes to read all of them.
pub fn time_of(headers: &[Header]) -> f64 {
    let (mut read, mut unread) = (Vec::new(), headers.to_vec());
    while let Some(header) = unread.pop() {
        if !read.contains(&header) {
            read.push(header);
            unread.extend(ROWS[header.0].implied.iter().filter_map(|name| Header::named(name)));
        }
    }
    read.iter().map(|header| f64::from(ROWS[header.0].time)).sum()
}

/// The headers that a source includes before any code, in order, and each once.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sequence {
    headers: Vec<Header>,
    /// How many of the first may be in any order.
    movable: usize,
}

impl Sequence {
    pub fn push(&mut self, header: Header) {
        if !self.headers.contains(&header) {
            let is_movable = self.movable == self.headers.len() && header.can_move(&self.headers);
            self.movable += usize::from(is_movable);
            self.headers.push(header);
        }
    }

    pub fn all(&self) -> &[Header] {
        &self.headers
    }

    pub fn movable(&self) -> &[Header] {
        &self.headers[..self.movable]
    }

    /// Whether the source means the same if `first` are included before it.
    pub fn accepts(&self, first: &[Header]) -> bool {
        self.headers.starts_with(first) || first.iter().all(|it| self.movable().contains(it))
    }
}

#[cfg(test)]
pub fn sequence(names: &str) -> Sequence {
    let mut sequence = Sequence::default();
    names.split(' ').for_each(|name| sequence.push(Header::named(name).unwrap()));
    sequence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_read_and_names_only_other_lines() {
        assert_eq!(ROWS.len() + 1, TABLE.lines().count());
        assert!(ROWS.iter().flat_map(|row| &row.implied).all(|it| Header::named(it).is_some()));
    }

    #[test]
    fn a_source_accepts_only_its_own_headers_in_an_order_that_means_the_same() {
        let accepts = |own, first| sequence(own).accepts(sequence(first).all());
        assert!(accepts("map vector iostream", "iostream map"));
        assert!(!accepts("map iostream", "iostream map vector"));
        assert!(accepts("map gtest/gtest.h set", "map gtest/gtest.h"));
        assert!(!accepts("map gtest/gtest.h set", "gtest/gtest.h"));
        assert!(!accepts("map gtest/gtest.h set", "map set"));
        assert!(accepts("cstdio bits/stdc++.h math.h", "bits/stdc++.h"));
        assert!(!accepts("math.h bits/stdc++.h", "bits/stdc++.h"));
    }
}
