//! The sandbox for systems without a supervisor: limits, and no isolation.
//!
//! Output goes to files that are read as they grow. Unlike pipes, files need no threads on Windows,
//! and keep the streams in order with each other.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod usage;

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{ChildStdin, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use super::launch::{Recorder, Stream, possibly_external_signal};
use super::scratch::{self, Scratch};
use super::space::SpaceMonitor;
use super::steps::Clock;
use super::{Answer, Capture, Command, Folder, Launch, Plan, Sandbox, Start, ulimits};
use crate::model::End;
use usage::Usage;

/// A blocked read is not visible here, so this long without output or CPU use counts as waiting.
const QUIET: Duration = Duration::from_millis(400);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

pub fn open(_plan: &Plan) -> io::Result<Box<dyn Sandbox>> {
    let scratch = Scratch::new()?;
    let folder = |name| Folder::create(scratch.path().join(name), None);
    let (work, temp) = (folder("work")?, folder("tmp")?);
    Ok(Box::new(PortableSandbox { work, temp, scratch, uses_much_space: false }))
}

struct PortableSandbox {
    work: Folder,
    temp: Folder,
    scratch: Scratch,
    /// Its files use disk space that other sandboxes may need.
    uses_much_space: bool,
}

impl PortableSandbox {
    fn stream_path(&self, stream: Stream) -> PathBuf {
        self.scratch.path().join(["stdout", "stderr", "reply"][stream as usize])
    }

    fn prepare(&self, command: &Command, launch: &Launch<'_>) -> io::Result<std::process::Command> {
        let folder = command.folder().unwrap_or(&self.work.host);
        let mut process = std::process::Command::new(folder.join(&command.words[0]));
        process.args(&command.words[1..]).current_dir(folder);
        process.env_clear().envs(command.env.iter().cloned()).stdin(Stdio::piped());
        let stdout = File::create(self.stream_path(Stream::Stdout))?;
        let stderr = File::create(self.stream_path(Stream::Stderr))?;
        process.stderr(if launch.merge_stderr { stdout.try_clone()? } else { stderr });
        process.stdout(stdout);
        File::create(self.stream_path(Stream::Reply))?;
        if launch.reply {
            process.env("MARKWELL_REPLY", self.stream_path(Stream::Reply));
        }
        Ok(process)
    }
}

impl Sandbox for PortableSandbox {
    fn work(&self) -> &Folder {
        &self.work
    }

    fn temp(&self) -> &Folder {
        &self.temp
    }

    fn reply_path(&self) -> PathBuf {
        self.stream_path(Stream::Reply)
    }

    fn execute(&mut self, launch: Launch<'_>) -> io::Result<Capture> {
        let Start::Spawn(command) = launch.start else {
            return Err(io::ErrorKind::Unsupported.into());
        };
        let process = self.prepare(command, &launch)?;
        let files = Stream::ALL.iter().map(|&stream| File::open(self.stream_path(stream)));
        let files = files.collect::<io::Result<_>>()?;
        let mut output = Output { files, recorder: Recorder::new(&launch) };
        let mut space = SpaceMonitor::watch(self.scratch.path());
        let (limits, stack) = (launch.limits, launch.conditions.stack);
        let (mut tree, stdin) = os::Tree::spawn(process, &launch)?;
        self.scratch.on_stop(Some(Box::new(tree.stopper())));
        let mut clock = Clock::default();
        let watched = spawn_input_writer(stdin)
            .and_then(|input| watch(&mut tree, input, &mut output, &mut space, &mut clock, launch));
        let finished = tree.finish();
        self.scratch.on_stop(None);
        let (forced, (end, usage)) = (watched?, finished?);
        if scratch::stopped() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        output.read_output()?;
        let Usage { cpu, memory } = usage;
        let counted = if clock.was_restarted() { Duration::ZERO } else { cpu };
        let end = Usage { cpu: counted, memory }.exceeded_limit(&limits).or(forced).unwrap_or(end);
        let measured = Capture { end, cpu, clock, memory, ..Capture::default() };
        let mut capture = output.recorder.finish(measured);
        capture.stray_signal = possibly_external_signal(capture.end);
        // Output is lost if its files can't grow, so check that a write still works.
        fs::write(self.scratch.path().join("probe"), [1; 8192])?;
        self.uses_much_space = space.finish(&mut capture);
        ulimits::record_effects(&mut capture, &limits, stack);
        for stream in Stream::ALL {
            if let Err(error) = fs::remove_file(self.stream_path(stream)) {
                log::debug!("cannot remove a program's output file: {error}");
            }
        }
        Ok(capture)
    }

    fn is_reusable(&self) -> bool {
        !self.uses_much_space
    }
}

struct Output {
    files: Vec<File>,
    recorder: Recorder,
}

impl Output {
    /// Reads new output, and returns whether there was any. The reply channel is read first, so
    /// that all output from before a signalled wait has been read too.
    fn read_output(&mut self) -> io::Result<bool> {
        let mut buffer = [0; 16 << 10];
        let mut grew = false;
        for stream in Stream::ALL.into_iter().rev() {
            // The file may grow as fast as it is read.
            let file = &mut self.files[stream as usize];
            let unread = file.metadata()?.len().saturating_sub(file.stream_position()?);
            let mut file = file.take(unread);
            while let length @ 1.. = file.read(&mut buffer)? {
                self.recorder.add(stream, &buffer[..length]);
                grew = true;
                if self.recorder.overflowed {
                    break;
                }
            }
        }
        Ok(grew)
    }
}

/// Writes input from a thread, since the program may never read. Dropping the sender closes it.
fn spawn_input_writer(mut stdin: ChildStdin) -> io::Result<Sender<Vec<u8>>> {
    let (sender, texts) = mpsc::channel::<Vec<u8>>();
    let write = move || texts.iter().try_for_each(|text| stdin.write_all(&text));
    std::thread::Builder::new().spawn(write)?;
    Ok(sender)
}

/// Returns when the program has exited, or with the reason why it must be killed.
fn watch(
    tree: &mut os::Tree,
    input: Sender<Vec<u8>>,
    output: &mut Output,
    space: &mut SpaceMonitor,
    clock: &mut Clock,
    mut launch: Launch<'_>,
) -> io::Result<Option<End>> {
    let _ = input.send(launch.stdin.to_vec());
    let mut input = launch.partner.is_some().then_some(input);
    let (mut idle, mut quiet, mut cpu) = (Duration::ZERO, Duration::ZERO, Duration::ZERO);
    let mut pause = LONGEST_PAUSE / 32;
    loop {
        let before = Instant::now();
        if tree.exits_within(pause)? {
            return Ok(None);
        }
        space.sample();
        let (usage, grew) = (tree.usage(), output.read_output()?);
        // Only time without CPU use counts as idle, so machine load has little effect.
        let slept = if usage.cpu > cpu { Duration::ZERO } else { before.elapsed() };
        (idle, cpu) = (idle + slept, usage.cpu);
        quiet = if grew || slept.is_zero() { Duration::ZERO } else { quiet + slept };
        pause = (pause * 2).min(LONGEST_PAUSE);
        if let Some(phase) = output.recorder.new_phase() {
            clock.start(phase, &mut launch.limits, cpu, idle);
        }
        let (used, wall) = clock.used(cpu, idle);
        if output.recorder.overflowed {
            return Ok(Some(End::OutputLimit));
        } else if let Some(end) = (Usage { cpu: used, ..usage }).exceeded_limit(&launch.limits) {
            return Ok(Some(end));
        } else if wall > launch.limits.wall {
            return Ok(Some(End::WallLimit));
        }
        let waits = output.recorder.awaits_input || quiet > QUIET;
        if let (true, Some(sender), Some(partner)) = (waits, &input, launch.partner.as_mut()) {
            match output.recorder.ask(&mut **partner) {
                Answer::Type(text) => drop(sender.send(text)),
                Answer::EndOfInput => input = None,
                Answer::Stop => return Ok(Some(End::Stopped)),
            }
            idle = idle.saturating_sub(std::mem::take(&mut quiet));
            pause = LONGEST_PAUSE / 32;
        } else if quiet > QUIET && os::HAS_LIVE_USAGE {
            (launch.on_sleep)();
        }
    }
}
