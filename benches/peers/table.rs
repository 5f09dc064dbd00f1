//! Races `solve` against its peers and its baseline, and prints the times as Markdown tables.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;

use crate::run::{Entrant, Time};

/// Taking this many times as long as the baseline is a regression.
const TOLERANCE: f64 = 1.1;

pub struct Report {
    baseline: Option<PathBuf>,
    summary: RefCell<Vec<[String; 8]>>,
    regressions: RefCell<Vec<String>>,
    wrong_answers: Cell<usize>,
}

pub struct Table<'a> {
    report: &'a Report,
    limit: f64,
    rows: Vec<Row>,
}

struct Row {
    work: String,
    ours: Time,
    baseline: Option<Time>,
    peer: Option<Peer>,
}

#[derive(Clone)]
pub struct Peer {
    name: String,
    time: Time,
}

impl Report {
    pub fn new(baseline: Option<PathBuf>) -> Self {
        let (summary, regressions, wrong_answers) = Default::default();
        Self { baseline, summary, regressions, wrong_answers }
    }

    /// Prints the rows that `fill` adds. Each run in them is stopped after `limit` seconds.
    pub fn table(&self, title: &str, limit: f64, fill: impl FnOnce(&mut Table)) {
        let mut table = Table { report: self, limit, rows: Vec::new() };
        fill(&mut table);
        print_table(
            &format!("{title} (limit {limit} s)"),
            ["work", "`solve`", "peer", "its time", "times as fast", "baseline", "gain"],
            &table.rows.iter().map(Row::cells).collect::<Vec<_>>(),
        );
        let slower = table.rows.iter().filter(|row| is_regression(row.ours, row.baseline));
        self.regressions.borrow_mut().extend(slower.map(|row| format!("{title}: {}", row.work)));
        self.summary.borrow_mut().extend(summary(title, &table.rows));
    }

    /// Times one run, and notes a wrong answer.
    pub fn time(&self, entrant: &Entrant, limit: f64) -> Time {
        let time = entrant.time(limit);
        self.wrong_answers.update(|count| count + usize::from(time == Time::Wrong));
        time
    }

    /// Prints the summary, and says whether every answer was right.
    pub fn finish(&self) -> bool {
        print_table(
            "Summary",
            ["work", "beside", "rows", "`solve` ends", "peer ends", "mean", "least", "most"],
            &self.summary.borrow(),
        );
        if self.baseline.is_some() {
            let regressions = self.regressions.borrow();
            println!("Rows over {TOLERANCE} times the baseline: {}.\n", regressions.len());
            regressions.iter().for_each(|row| println!("- {row}"));
        }
        eprintln!("wrong answers: {}", self.wrong_answers.get());
        self.wrong_answers.get() == 0
    }
}

impl Table<'_> {
    /// Adds a row beside the fastest of those peers that are present.
    pub fn race<'a>(
        &mut self,
        work: &str,
        ours: Entrant,
        peers: impl IntoIterator<Item = Option<Entrant<'a>>>,
    ) {
        let peer = self.fastest(peers);
        self.row(work, ours, peer);
    }

    /// Each peer is given only as long as the best so far, so the likeliest should come first.
    pub fn fastest<'a>(
        &self,
        peers: impl IntoIterator<Item = Option<Entrant<'a>>>,
    ) -> Option<Peer> {
        peers.into_iter().flatten().fold(None, |best: Option<Peer>, entrant| {
            let limit = match best {
                Some(Peer { time: Time::Seconds(seconds), .. }) => seconds,
                _ => self.limit,
            };
            let time = self.report.time(&entrant, limit);
            best.filter(|best| best.time <= time).or(Some(Peer { name: entrant.run.name, time }))
        })
    }

    pub fn row(&mut self, work: &str, entrant: Entrant, peer: Option<Peer>) {
        let time = |entrant: &Entrant| self.report.time(entrant, self.limit);
        let older = self.report.baseline.as_ref().map(|program| {
            let mut older = entrant.clone();
            older.run.program.clone_from(program);
            older
        });
        let (mut ours, mut baseline) = (time(&entrant), older.as_ref().map(time));
        // It may be noise, so both get a second chance.
        if is_regression(ours, baseline) {
            ours = ours.better(time(&entrant));
            baseline = baseline.zip(older).map(|(first, older)| first.better(time(&older)));
        }
        self.rows.push(Row { work: work.into(), ours, baseline, peer });
    }
}

impl Row {
    fn cells(&self) -> [String; 7] {
        let beside = |other: Option<Time>| match other {
            Some(other) => {
                [shown(other), Ratio::of(self.ours, other).map_or("-".into(), Ratio::shown)]
            }
            None => Default::default(),
        };
        let [theirs, lead] = beside(self.peer.as_ref().map(|peer| peer.time));
        let [baseline, gain] = beside(self.baseline);
        let mark = if is_regression(self.ours, self.baseline) { " **slower**" } else { "" };
        let peer = self.peer.as_ref().map(|peer| peer.name.clone()).unwrap_or_default();
        [self.work.clone(), shown(self.ours), peer, theirs, lead, baseline, gain + mark]
    }
}

/// How many times as fast we are. Against a time-out it is only a bound.
#[derive(Clone, Copy)]
struct Ratio {
    value: f64,
    bound: &'static str,
}

impl Ratio {
    const EXACT: &str = "";
    const OVER: &str = "over ";
    const UNDER: &str = "under ";

    fn of(ours: Time, theirs: Time) -> Option<Self> {
        let (value, bound) = match (ours, theirs) {
            (Time::Seconds(ours), Time::Seconds(theirs)) => (theirs / ours, Self::EXACT),
            (Time::Seconds(ours), Time::Over(theirs)) => (theirs / ours, Self::OVER),
            (Time::Over(ours), Time::Seconds(theirs)) => (theirs / ours, Self::UNDER),
            _ => return None,
        };
        Some(Self { value, bound })
    }

    fn shown(self) -> String {
        format!("{}{}", self.bound, rounded(self.value, 2))
    }
}

fn is_regression(ours: Time, baseline: Option<Time>) -> bool {
    let gain = baseline.and_then(|baseline| Ratio::of(ours, baseline));
    gain.is_some_and(|gain| gain.value * TOLERANCE < 1.0)
}

/// The ratios are those of the rows that the peer finishes, so that no time-out counts in our favour.
fn summary(title: &str, rows: &[Row]) -> Option<[String; 8]> {
    let raced = || rows.iter().filter_map(|row| Some((row.ours, row.peer.as_ref()?)));
    let mut names: Vec<&str> = raced().map(|(_, peer)| peer.name.as_str()).collect();
    let count = Some(names.len()).filter(|&count| count > 0)?;
    names.sort_unstable();
    names.dedup();
    let ends = |time: &Time| matches!(time, Time::Seconds(_));
    let mut ratios: Vec<Ratio> =
        raced().filter_map(|(ours, peer)| Ratio::of(ours, peer.time)).collect();
    ratios.retain(|ratio| ratio.bound != Ratio::OVER);
    ratios.sort_by(|a, b| a.value.total_cmp(&b.value));
    let logs: f64 = ratios.iter().map(|ratio| ratio.value.ln()).sum();
    let bound = ratios.iter().map(|ratio| ratio.bound).max();
    let mean = bound.map(|bound| Ratio { value: (logs / ratios.len() as f64).exp(), bound });
    let [mean, least, most] = [mean.as_ref(), ratios.first(), ratios.last()]
        .map(|ratio| ratio.map_or("-".into(), |ratio| ratio.shown()));
    let [count, we_end, they_end] = [
        count,
        raced().filter(|(ours, _)| ends(ours)).count(),
        raced().filter(|(_, peer)| ends(&peer.time)).count(),
    ]
    .map(|count| count.to_string());
    Some([title.into(), names.join("; "), count, we_end, they_end, mean, least, most])
}

fn shown(time: Time) -> String {
    match time {
        Time::Seconds(seconds) => rounded(seconds, 3),
        Time::Over(limit) => format!("over {limit}"),
        Time::Wrong => "**wrong**".into(),
    }
}

fn rounded(value: f64, figures: i32) -> String {
    let decimals = (figures - 1 - value.max(1e-9).log10().floor() as i32).max(0) as usize;
    format!("{value:.decimals$}")
}

/// Leaves out the columns that are empty.
fn print_table<const N: usize>(title: &str, headings: [&str; N], rows: &[[String; N]]) {
    if rows.is_empty() {
        return;
    }
    let print = |cells: [&str; N]| {
        let used = (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty()));
        println!("| {} |", used.map(|column| cells[column]).collect::<Vec<_>>().join(" | "));
    };
    println!("### {title}\n");
    print(headings);
    print(["---"; N]);
    rows.iter().for_each(|row| print(row.each_ref().map(String::as_str)));
    println!();
}
