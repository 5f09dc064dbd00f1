//! Runs and times whole processes, and prints the comparisons.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// A run is repeated until it has taken this long in all, and its best time is kept.
const ENOUGH: Duration = Duration::from_millis(500);
const MOST_REPEATS: usize = 20;
const USUAL_LIMIT: Duration = Duration::from_secs(60);

pub struct Bench {
    data: PathBuf,
    scratch: TempDir,
}

impl Bench {
    pub fn new(data: PathBuf) -> Self {
        Self { data, scratch: TempDir::new().expect("a temporary folder") }
    }

    /// A file or folder in the data folder, if it is there.
    pub fn data(&self, path: &str) -> Option<PathBuf> {
        let path = self.data.join(path);
        present(path.exists().then(|| path.clone()), &path.to_string_lossy())
    }

    /// A file of this project.
    pub fn project(&self, path: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
    }

    /// Writes a file that lasts as long as the benchmark.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.scratch.path().join(name);
        fs::write(&path, contents).expect("a writable temporary folder");
        path
    }

    /// Our own command.
    pub fn solve(&self) -> Run {
        self.program(env!("CARGO_BIN_EXE_solve").into())
    }

    /// Another program, if it is on `PATH`.
    pub fn peer(&self, name: &str) -> Option<Run> {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let found = std::env::split_paths(&folders).map(|f| f.join(name)).find(|p| p.is_file());
        present(found, name).map(|program| self.program(program))
    }

    fn program(&self, program: PathBuf) -> Run {
        let outputs = ["stdout", "stderr"].map(|name| self.scratch.path().join(name));
        Run { command: Command::new(program), input: None, limit: USUAL_LIMIT, outputs }
    }
}

fn present<T>(found: Option<T>, name: &str) -> Option<T> {
    if found.is_none() {
        println!("skipped: {name} was not found");
    }
    found
}

/// A process to time.
pub struct Run {
    command: Command,
    input: Option<PathBuf>,
    limit: Duration,
    outputs: [PathBuf; 2],
}

pub struct Timing {
    pub seconds: f64,
    /// False if it was cut off at its limit.
    pub finished: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    /// Adds arguments that are separated by spaces.
    pub fn args(mut self, arguments: &str) -> Self {
        self.command.args(arguments.split_whitespace());
        self
    }

    pub fn stdin(self, file: &Path) -> Self {
        Self { input: Some(file.into()), ..self }
    }

    /// Cuts the run off after this many seconds.
    pub fn limit(self, seconds: f64) -> Self {
        Self { limit: Duration::from_secs_f64(seconds), ..self }
    }

    pub fn time(mut self) -> Timing {
        let (start, mut best) = (Instant::now(), self.once());
        for _ in 1..MOST_REPEATS {
            if best.is_none() || start.elapsed() > ENOUGH {
                break;
            }
            best = best.min(self.once());
        }
        let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        let [stdout, stderr] = self.outputs.each_ref().map(read);
        Timing {
            seconds: best.unwrap_or(self.limit).as_secs_f64(),
            finished: best.is_some(),
            stdout,
            stderr,
        }
    }

    fn once(&mut self) -> Option<Duration> {
        let open = |path| Stdio::from(File::open(path).expect("a readable input"));
        let [stdout, stderr] = self
            .outputs
            .each_ref()
            .map(|path| File::create(path).expect("a writable temporary folder"));
        self.command
            .stdin(self.input.as_ref().map_or_else(Stdio::null, open))
            .stdout(stdout)
            .stderr(stderr);
        let start = Instant::now();
        let mut child = self.command.spawn().expect("a program that starts");
        let (done, finished) = mpsc::channel::<()>();
        let (limit, id) = (self.limit, child.id().to_string());
        // Waiting blocks, which keeps short times exact; so another thread enforces the limit.
        let watchdog = std::thread::spawn(move || {
            if finished.recv_timeout(limit) == Err(mpsc::RecvTimeoutError::Timeout) {
                Command::new("sh").args(["-c", "kill -9 $0", &id]).status().expect("a shell");
            }
        });
        child.wait().expect("a child to wait for");
        let elapsed = start.elapsed();
        drop(done);
        watchdog.join().expect("the watchdog to end");
        (elapsed < limit).then_some(elapsed)
    }
}

/// A Markdown table of our times beside the peers', printed as it fills.
pub struct Table {
    ratios: Vec<f64>,
}

impl Table {
    pub fn new(title: &str) -> Self {
        println!("\n### {title}\n");
        println!("| work | solve (s) | peer | peer (s) | times as fast |");
        println!("| --- | --- | --- | --- | --- |");
        Self { ratios: Vec::new() }
    }

    pub fn row(&mut self, work: &str, ours: &Timing, peer: &str, theirs: &Timing) {
        let shown =
            |t: &Timing| format!("{}{:.4}", if t.finished { "" } else { "over " }, t.seconds);
        let ratio = theirs.seconds / ours.seconds;
        println!("| {work} | {} | {peer} | {} | {ratio:.1} |", shown(ours), shown(theirs));
        self.ratios.push(ratio);
    }

    /// Prints the geometric mean of the ratios, and the least.
    pub fn finish(self) {
        if let Some(least) = self.ratios.iter().copied().reduce(f64::min) {
            let logs: f64 = self.ratios.iter().map(|ratio| ratio.ln()).sum();
            let mean = (logs / self.ratios.len() as f64).exp();
            println!("\nGeometric mean {mean:.1}, least {least:.1}.");
        }
    }
}
