//! Runs and times whole processes. Only a run that has a check of its answer can be timed.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// A run is repeated until it has taken this many seconds in all, and its best time is kept.
const ENOUGH: f64 = 0.3;
const MOST_REPEATS: usize = 10;
/// The seconds that a program which times itself may spend before it starts its clock. It is
/// generous, or a slow start would read as a time-out. `TIME_LIMIT` tells it when to stop by itself.
const START_UP: f64 = 20.0;
const UNTIMED_LIMIT: f64 = 60.0;

#[derive(Clone)]
pub struct Run {
    pub name: String,
    pub program: PathBuf,
    arguments: Vec<OsString>,
    input: Option<PathBuf>,
    is_self_timed: bool,
    outputs: [PathBuf; 2],
}

pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

/// A run, and the check of what it prints.
#[derive(Clone)]
pub struct Entrant<'a> {
    pub run: Run,
    is_right: Rc<dyn Fn(&Output) -> bool + 'a>,
}

/// From best to worst.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Time {
    Seconds(f64),
    /// Stopped after this many seconds.
    Over(f64),
    /// A wrong answer, or none.
    Wrong,
}

impl Time {
    pub fn better(self, other: Self) -> Self {
        if other < self { other } else { self }
    }
}

impl Run {
    pub fn new(name: &str, program: PathBuf, scratch: &Path) -> Self {
        Self {
            name: name.into(),
            program,
            arguments: Vec::new(),
            input: None,
            is_self_timed: false,
            outputs: ["stdout", "stderr"].map(|name| scratch.join(name)),
        }
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.arguments.push(argument.as_ref().into());
        self
    }

    /// Adds arguments that are separated by spaces.
    pub fn args(self, arguments: &str) -> Self {
        arguments.split_whitespace().fold(self, Self::arg)
    }

    pub fn stdin(self, file: &Path) -> Self {
        Self { input: Some(file.into()), ..self }
    }

    /// For a program that is slow to start: its time is the `seconds: X` on its standard error.
    pub fn self_timed(self) -> Self {
        Self { is_self_timed: true, ..self }
    }

    pub fn check<'a>(self, is_right: impl Fn(&Output) -> bool + 'a) -> Entrant<'a> {
        Entrant { run: self, is_right: Rc::new(is_right) }
    }

    /// Runs it once, untimed.
    pub fn stdout(&self) -> String {
        self.once(UNTIMED_LIMIT);
        self.output().stdout
    }

    fn output(&self) -> Output {
        let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        let [stdout, stderr] = self.outputs.each_ref().map(read);
        Output { stdout, stderr }
    }

    fn once(&self, limit: f64) -> Time {
        let patience = if self.is_self_timed { limit + START_UP } else { limit };
        let open = |path| Stdio::from(File::open(path).expect("a readable input"));
        let create = |path| File::create(path).expect("a writable temporary folder");
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).env("TIME_LIMIT", limit.to_string());
        command.stdin(self.input.as_ref().map_or_else(Stdio::null, open));
        command.stdout(create(&self.outputs[0])).stderr(create(&self.outputs[1]));
        let start = Instant::now();
        let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let ((done, finished), id) = (mpsc::channel::<()>(), child.id().to_string());
        // Waiting blocks, which keeps short times exact; so another thread enforces the limit.
        let watchdog = std::thread::spawn(move || {
            let waited = finished.recv_timeout(Duration::from_secs_f64(patience));
            if waited == Err(mpsc::RecvTimeoutError::Timeout) {
                Command::new("sh").args(["-c", "kill -9 $0", &id]).output().expect("a shell");
            }
        });
        child.wait().expect("a child to wait for");
        let mut seconds = start.elapsed().as_secs_f64();
        drop(done);
        watchdog.join().expect("the watchdog to end");
        if self.is_self_timed && seconds < patience {
            let stderr = self.output().stderr;
            let own = stderr.lines().find_map(|line| line.strip_prefix("seconds: ")?.parse().ok());
            seconds = own.unwrap_or(0.0);
        }
        if seconds < limit { Time::Seconds(seconds) } else { Time::Over(limit) }
    }
}

impl Entrant<'_> {
    pub fn time(&self, limit: f64) -> Time {
        let start = Instant::now();
        let mut best = self.run.once(limit);
        let spent = start.elapsed().as_secs_f64();
        if let Time::Over(_) = best {
            return best;
        }
        let output = self.run.output();
        if !(self.is_right)(&output) {
            let (Run { program, arguments, .. }, Output { stdout, stderr }) = (&self.run, output);
            eprintln!("wrong: {program:?} {arguments:?}\n{stdout:.300}\n{stderr:.300}");
            return Time::Wrong;
        }
        for _ in 1..MOST_REPEATS.min((ENOUGH / spent).ceil() as usize) {
            best = best.better(self.run.once(limit));
        }
        best
    }
}
