//! `markwell similarity`: pairs of submissions that look copied.

use std::cmp::Reverse;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use globset::{GlobBuilder, GlobSet};

use super::common::{Exit, Global, warn};
use super::{progress, publish};
use crate::diag::Diagnostic;
use crate::intake;
use crate::model::pairs::{CellLines, Similarity};
use crate::model::text::{count, listed, one_line};
use crate::notebook::is_notebook;
use crate::report::terminal::{BAD, paint};
use crate::results::ResultsDir;
use crate::similarity::sources::{earlier, starters};
use crate::similarity::{Comparison, Input, Listing, MAX_PARTNERS, Ranked, Ranking};

/// The most ids or files that one message lists.
const MAX_NAMED: usize = 20;
/// How many of the longest matches are listed under a flagged pair of notebooks.
const MAX_MATCHES: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment
    id: String,
    /// A folder with one folder for each student, or an LMS download; several merge by student
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// List every pair
    #[arg(long)]
    all: bool,
    /// How many of the closest pairs to list besides the flagged ones
    #[arg(long, value_name = "N", default_value_t = 10, conflicts_with = "all")]
    closest: usize,
    /// Store the pairs in this results folder, for `markwell review`
    #[arg(long, value_name = "DIR")]
    out: Option<ResultsDir>,
    /// Code that every student was given, besides testcases/ID/starter/; may be repeated
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// The submissions of an earlier year; may be repeated
    #[arg(long, value_name = "SUBMISSIONS")]
    earlier: Vec<PathBuf>,
    /// Skip the files that match this pattern, such as 'test_*.py'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    ignore: Vec<String>,
    /// The roster that `grade` was given, so that students have the same ids
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
}

pub fn run(args: Args, global: &Global) -> Result<Exit> {
    let assignment = global.open_course()?.load_draft(&args.id)?;
    let (ignore, starters) = (patterns(&args.ignore)?, starters(&assignment, &args.starter)?);
    let class = intake::class(&args.submissions, &assignment.rubric, args.roster.as_deref())?;
    class.warnings.iter().for_each(|warning| warn(one_line(warning)));
    let mut submissions = class.submissions;
    let current = submissions.len();
    for download in &args.earlier {
        submissions.extend(earlier(download, &args.earlier, &assignment)?);
    }
    if let Some(out) = &args.out {
        out.claim(&assignment.id)?;
    }

    let input = Input { submissions: &submissions, current, starters: &starters, ignore: &ignore };
    let bar = progress::bar("Comparing", submissions.len() + current);
    let comparison = Comparison::new(&input, &|| bar.inc(1));
    let listing = if args.all { Listing::All } else { Listing::FlaggedAnd(args.closest) };
    let ranking = comparison.rank(listing, &|| bar.inc(1));
    bar.finish_and_clear();
    if let Some(out) = &args.out {
        save(out, &assignment.id, &comparison, &ranking)?;
    }

    warn_about_gaps(&comparison, &ranking);
    let has_notebooks = submissions.iter().flat_map(|it| it.files.keys()).any(|it| is_notebook(it));
    let flagged = &ranking.pairs[..ranking.pairs.partition_point(|pair| pair.is_flagged())];
    let details = comparison.record(&assignment.id, if has_notebooks { flagged } else { &[] }, &[]);
    let mut stdout = BufWriter::new(anstream::stdout().lock());
    let written = match args.json {
        true => write_json(&comparison, &ranking, &details, &mut stdout),
        false => {
            write_text(&comparison, &ranking, &details, &input, args.out.as_ref(), &mut stdout)
        }
    };
    match written.and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Exit::Done),
    }
}

fn patterns(texts: &[String]) -> Result<GlobSet, Diagnostic> {
    let refuse = |error: globset::Error| {
        Diagnostic::new(format!("--ignore: {error}"), "write a pattern such as 'lib/**' or '*.h'")
    };
    let globs = texts.iter().map(|text| GlobBuilder::new(text).case_insensitive(true).build());
    GlobSet::new(globs.collect::<Result<Vec<_>, _>>().map_err(refuse)?).map_err(refuse)
}

fn save(out: &ResultsDir, id: &str, comparison: &Comparison, ranking: &Ranking) -> Result<()> {
    let decided = out.decided_pairs(id)?;
    let decided: Vec<_> = decided.iter().map(|[a, b]| (a.as_str(), b.as_str())).collect();
    let record = comparison.record(id, &ranking.pairs, &decided);
    if record.pairs.len() < ranking.flagged {
        warn(format!("the review page has only the first {}", count(record.pairs.len(), "pair")));
    }
    Ok(out.save_similarity(&record)?)
}

fn warn_about_gaps(comparison: &Comparison, ranking: &Ranking) {
    for problem in comparison.problems.iter().take(MAX_NAMED) {
        let place = one_line(format!("{}/{}", problem.student, problem.file));
        warn(format!("{place}: {}", one_line(&problem.reason)));
    }
    if let Some(more @ 1..) = comparison.problems.len().checked_sub(MAX_NAMED) {
        warn(format!("and {}; --json lists them all", count(more, "more file")));
    }
    if !comparison.empty.is_empty() {
        let ids = comparison.empty.iter().map(|&at| comparison.id(at).as_str());
        warn(format!("nothing to compare from {}", listed(ids, MAX_NAMED)));
    }
    if ranking.pairs.partition_point(|pair| pair.is_flagged()) < ranking.flagged {
        warn(format!(
            "some students are in over {MAX_PARTNERS} flagged pairs; --all lists them all"
        ));
    }
}

/// The matches in the notebooks of the pair at this position of the ranking.
fn cell_matches(details: &Similarity, at: usize) -> Vec<[CellLines<'_>; 2]> {
    let Some(pair) = details.pairs.get(at) else { return Vec::new() };
    let (a, b) = (&details.works[&pair.a], &details.works[&pair.b]);
    pair.matches.iter().filter_map(|it| Some([a.in_cell(&it.a)?, b.in_cell(&it.b)?])).collect()
}

fn describe(CellLines { file, cell, first, last }: &CellLines) -> String {
    let lines =
        if first == last { format!("line {first}") } else { format!("lines {first}-{last}") };
    format!("{}, cell {cell}, {lines}", one_line(file))
}

/// Written pair by pair, since a list of all of them can be far larger than memory.
fn write_json(
    comparison: &Comparison,
    ranking: &Ranking,
    details: &Similarity,
    to: &mut impl Write,
) -> io::Result<()> {
    write!(to, "{{\n  \"format\": 1,\n  \"pairs\": [")?;
    for (at, pair) in ranking.pairs.iter().enumerate() {
        let [a, b] =
            [pair.a(), pair.b()].map(|at| serde_json::Value::from(comparison.id(at).as_str()));
        let (comma, score, flagged) =
            (if at > 0 { "," } else { "" }, pair.score(), pair.is_flagged());
        write!(to, "{comma}\n    {{\"a\": {a}, \"b\": {b}, ")?;
        write!(to, "\"score\": {score:?}, \"flagged\": {flagged}")?;
        if let matches @ [_, ..] = &cell_matches(details, at)[..] {
            let matches = matches.iter().map(|[a, b]| serde_json::json!({"a": a, "b": b}));
            write!(to, ", \"matches\": {}", serde_json::Value::from_iter(matches))?;
        }
        write!(to, "}}")?;
    }
    let groups = serde_json::to_string(&comparison.groups(&ranking.pairs))?;
    let problems = serde_json::to_string(&comparison.problems)?;
    writeln!(to, "\n  ],\n  \"groups\": {groups},\n  \"problems\": {problems}\n}}")
}

fn write_text(
    comparison: &Comparison,
    ranking: &Ranking,
    details: &Similarity,
    input: &Input,
    out: Option<&ResultsDir>,
    to: &mut impl Write,
) -> io::Result<()> {
    let width = |side: fn(_) -> usize| {
        let ids = ranking.pairs.iter().map(|&pair| comparison.id(side(pair)));
        ids.map(|id| id.chars().count()).max().unwrap_or(0)
    };
    let (left, right, flag) = (width(Ranked::a), width(Ranked::b), paint(BAD, "flagged"));
    for (at, pair) in ranking.pairs.iter().enumerate() {
        let [a, b] = [pair.a(), pair.b()].map(|at| one_line(comparison.id(at)));
        let rest = if pair.is_flagged() { format!("{b:right$}  {flag}") } else { b };
        writeln!(to, "{:.2}  {a:left$}  {rest}", pair.score())?;
        let mut matches = cell_matches(details, at);
        matches.sort_by_key(|[a, _]| Reverse(a.last - a.first));
        for [a, b] in matches.iter().take(MAX_MATCHES) {
            writeln!(to, "      {} matches {}", describe(a), describe(b))?;
        }
        if let Some(more @ 1..) = matches.len().checked_sub(MAX_MATCHES) {
            writeln!(to, "      and {more} more")?;
        }
    }
    if !ranking.pairs.is_empty() {
        writeln!(to)?;
    }
    for group in comparison.groups(&ranking.pairs).iter().filter(|group| group.len() > 2) {
        let ids = listed(group.iter().map(|id| &**id), MAX_NAMED);
        writeln!(to, "A group of {}: {ids}", group.len())?;
    }
    let compared = count(input.current - comparison.empty.len(), "submission");
    let earlier = match input.submissions.len() - input.current {
        0 => String::new(),
        number => format!(", and {number} from earlier"),
    };
    writeln!(to, "Compared {compared}{earlier}: {} flagged.", count(ranking.flagged, "pair"))?;
    match out {
        Some(out) => writeln!(to, "{}", publish::review_hint(out)),
        None if ranking.flagged > 0 => {
            writeln!(to, "A flag is not proof. To see pairs side by side, add `--out RESULTS`.")
        }
        None => Ok(()),
    }
}
