//! Times `auto` beside each single engine, on problems that the portfolio was not tuned on.
//!
//! ```sh
//! cargo bench --bench engines [-- NAME...]
//! ```
//!
//! Each `# run:` line of a file in `problems/` is one problem: a goal and params for that file. Never
//! set a constant by these problems, or the figure means nothing.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

const ENGINES: [&str; 4] = ["learn", "csp", "dlx", "local"];
/// `auto` is cut off after this long, and so is a single engine while none has finished.
const LIMIT: Duration = Duration::from_secs(5);
/// A run that is quicker than this is repeated, and its best time kept.
const SHORT: Duration = Duration::from_millis(100);
const REPEATS: usize = 3;

/// A run that settled its problem.
struct Settled {
    time: Duration,
    /// The status, the objective and the number of solutions.
    verdict: [Value; 3],
}

fn main() {
    let names: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!(
        "| problem | `auto` (s) | best engine | its time (s) | ratio |\n| --- | --- | --- | --- | --- |"
    );
    let mut ratios = Vec::new();
    for file in files() {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        if !names.is_empty() && !names.iter().any(|wanted| *wanted == name) {
            continue;
        }
        let text = std::fs::read_to_string(&file).expect("a readable problem");
        for options in text.lines().filter_map(|line| line.strip_prefix("# run: ")) {
            let problem = format!("{name} {options}");
            ratios.push((compare(&problem, &file, options), problem));
        }
    }
    let Some((worst, problem)) = ratios.iter().max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    let within = |most: f64| ratios.iter().filter(|(ratio, _)| *ratio <= most).count();
    let (all, near) = (ratios.len(), within(2.0));
    println!(
        "\nWithin 2x on {near} of {all} ({}%), and within 5x on {}.",
        100 * near / all,
        within(5.0)
    );
    println!("The worst is {worst:.1}x, on `{problem}`.");
}

fn files() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/engines/problems");
    let entries = std::fs::read_dir(folder).expect("the folder of problems");
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.expect("a file").path()).collect();
    files.sort();
    files
}

/// Prints a row, and gives the time of `auto` over that of the best engine: infinite if it was cut off.
fn compare(problem: &str, file: &Path, options: &str) -> f64 {
    let auto = best_run(file, options, "auto", LIMIT);
    let mut best: Option<(&str, Settled)> = None;
    // Rounds of rising limits keep a hopeless engine from running for long before a good one.
    let mut limit = auto.as_ref().map_or(LIMIT / 8, |auto| auto.time + auto.time / 4);
    while best.is_none() && limit < 4 * LIMIT {
        for engine in ENGINES {
            let cut_off = best.as_ref().map_or(limit.min(LIMIT), |(_, best)| best.time);
            let Some(run) = best_run(file, options, engine, cut_off) else { continue };
            for other in auto.iter().chain(best.iter().map(|(_, best)| best)) {
                assert_eq!(run.verdict, other.verdict, "`{engine}` disagrees on {problem}");
            }
            if best.as_ref().is_none_or(|(_, best)| run.time < best.time) {
                best = Some((engine, run));
            }
        }
        limit *= 4;
    }
    let ours = auto.map_or(f64::INFINITY, |auto| auto.time.as_secs_f64());
    let (engine, time) = best.map_or(("none", LIMIT), |(engine, best)| (engine, best.time));
    let ratio = ours / time.as_secs_f64();
    println!("| {problem} | {ours:.3} | {engine} | {:.3} | {ratio:.2} |", time.as_secs_f64());
    ratio
}

fn best_run(file: &Path, options: &str, engine: &str, limit: Duration) -> Option<Settled> {
    let first = run(file, options, engine, limit)?;
    let repeats = if first.time < SHORT { REPEATS } else { 1 };
    let others = (1..repeats).filter_map(|_| run(file, options, engine, limit));
    others.chain([first]).min_by_key(|run| run.time)
}

/// One whole process on one thread. `None` if it is cut off, or the engine cannot settle the problem.
fn run(file: &Path, options: &str, engine: &str, limit: Duration) -> Option<Settled> {
    let start = Instant::now();
    let mut child = Command::new(env!("CARGO_BIN_EXE_solve"))
        .arg(file)
        .args(options.split(' '))
        .args(["--engine", engine, "--threads", "1", "--format", "json"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("`solve` starts");
    let (mut stdout, (sender, receiver)) =
        (child.stdout.take().expect("a pipe"), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        let mut text = String::new();
        let _ = stdout.read_to_string(&mut text);
        sender.send((text, start.elapsed()))
    });
    let output = receiver.recv_timeout(limit);
    let _ = child.kill();
    child.wait().expect("`solve` ends");
    let (text, time) = output.ok()?;
    let closing: Value = serde_json::from_str(text.lines().last()?).ok()?;
    let verdict = ["status", "objective", "solutions"].map(|key| closing[key].clone());
    matches!(verdict[0].as_str()?, "solved" | "optimal" | "unique" | "multiple" | "none")
        .then_some(Settled { time, verdict })
}
