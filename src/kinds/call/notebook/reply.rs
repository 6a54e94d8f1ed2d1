//! Reads the reply of one run of `runtime/markwell_notebook`. The bytes are untrusted.

use std::collections::BTreeMap;

use crate::kinds::call::judge::{DriverReply, Raised};
use crate::model::{End, Observation};
use crate::runtime::{Value, wire};

/// What one cell did.
#[derive(Clone, Default)]
pub struct CellReply {
    /// Each has its kind: `stdout`, `stderr`, `value`, `picture` or `error`.
    pub outputs: Vec<(String, Vec<u8>)>,
    /// The classes of the first exception, and its traceback.
    pub error: Option<(Vec<String>, String)>,
    pub asked_for_input: bool,
    pub follows_failed_command: bool,
    /// The position and the line of the last statement that started.
    pub statement: (usize, usize),
}

/// What one case did.
#[derive(Clone, Default)]
pub struct CaseReply {
    /// As if the case had been a run of its own.
    pub seen: Observation,
    /// The failed cells that it depends on, each with the names that it left undefined.
    pub failed_cells: Vec<(usize, Vec<String>)>,
    /// Its cell is missing, and it uses a name that several statements set.
    pub uses_reassigned: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Progress {
    #[default]
    NotStarted,
    Between,
    InCell(usize),
    InCase(usize),
    Done,
}

/// Cells and cases are by their index in the request.
#[derive(Default)]
pub struct RunReply {
    pub cells: BTreeMap<usize, CellReply>,
    pub cases: BTreeMap<usize, CaseReply>,
    /// Where the run ended.
    pub progress: Progress,
}

impl RunReply {
    pub fn read(run: &Observation) -> Self {
        let mut reply = Self::default();
        for (label, values) in DriverReply::read(&run.reply).iter() {
            let index = values.first().and_then(Value::index);
            match (label, index, reply.progress) {
                ("started", _, Progress::NotStarted) => reply.progress = Progress::Between,
                ("done", ..) => reply.progress = Progress::Done,
                ("bad case", Some(index), _) if reply.cells.is_empty() => {
                    let error = [&["bad case".into()], &values[1..]].concat();
                    let messages =
                        [vec!["started".into()], error].map(|it| wire::encode(&Value::Tuple(it)));
                    reply.cases.entry(index).or_default().seen.reply = messages.concat();
                }
                ("cell", Some(index), _) => {
                    reply.cells.insert(index, CellReply::default());
                    reply.progress = Progress::InCell(index);
                }
                ("case", Some(index), _) => {
                    // The case lasts as long as the run, unless the driver says that it ended.
                    let seen = Observation { end: run.end, ..Observation::default() };
                    reply.cases.insert(index, CaseReply { seen, ..CaseReply::default() });
                    reply.progress = Progress::InCase(index);
                }
                (_, _, Progress::InCell(index)) => {
                    reply.cells.entry(index).or_default().add(label, values)
                }
                (_, _, Progress::InCase(index)) => {
                    reply.cases.entry(index).or_default().add(label, values);
                    if label == "ended" {
                        reply.progress = Progress::Between;
                    }
                }
                _ => {}
            }
        }
        for case in reply.cases.values_mut() {
            case.seen.interference = run.interference.clone();
        }
        reply
    }
}

impl CellReply {
    fn add(&mut self, label: &str, values: &[Value]) {
        match (label, values) {
            ("statement", [position, line]) => {
                self.statement = position.index().zip(line.index()).unwrap_or_default();
            }
            ("output", [Value::Str(kind), Value::Bytes(bytes)]) => match self.outputs.last_mut() {
                Some((last, text)) if last == kind && kind.starts_with("std") => text.extend(bytes),
                _ => self.outputs.push((kind.clone(), bytes.clone())),
            },
            ("failed", [classes, _]) if let Some(raised) = Raised::of(values) => {
                self.outputs.push(("error".to_owned(), raised.traceback.into()));
                self.error.get_or_insert((texts(classes), raised.traceback.to_owned()));
            }
            ("asked for input", _) => self.asked_for_input = true,
            ("after failed command", _) => self.follows_failed_command = true,
            _ => {}
        }
    }
}

impl CaseReply {
    fn add(&mut self, label: &str, values: &[Value]) {
        let seen = &mut self.seen;
        match (label, values) {
            ("reply", [Value::Bytes(bytes)]) => seen.reply.extend(bytes),
            ("stdout", [Value::Bytes(bytes)]) => seen.stdout.extend(bytes),
            ("stderr", [Value::Bytes(bytes)]) => seen.stderr.extend(bytes),
            ("file", [Value::Str(name), Value::Bytes(bytes)]) => {
                seen.files.insert(name.clone(), bytes.clone());
            }
            ("ended", [Value::Int(status)]) => {
                let status = i32::try_from(status).unwrap_or(1);
                seen.end = if status < 0 {
                    End::Signal(status.saturating_neg())
                } else {
                    End::Exit(status)
                };
            }
            ("depends on", [Value::List(cells)]) => {
                let cell = |pair: &Value| match pair.sequence()? {
                    [index, names] => Some((index.index()?, texts(names))),
                    _ => None,
                };
                self.failed_cells = cells.iter().filter_map(cell).collect();
            }
            ("uses reassigned", _) => self.uses_reassigned = true,
            _ => {}
        }
    }
}

fn texts(list: &Value) -> Vec<String> {
    list.sequence().into_iter().flatten().filter_map(Value::text).map(str::to_owned).collect()
}
