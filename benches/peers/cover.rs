//! Counting exact covers, beside the fastest of Knuth's programs or a specialist.
//!
//! The peers are `ssxcc`, `ssxcc-frb0`, `ssxcc-frb`, `ssmcc`, `ssmcc-frb`, `dlx2`, `dlx6` and
//! `dlx6-nomrv` (the last two changed to print no diagram), and Matt Busche's `polycube`.
//! The data is `exact_cover/sgb-words.txt` and `exact_cover/queendom-8-5.dlx`.

use std::path::{Path, PathBuf};

use crate::answers::prints;
use crate::bench::Bench;
use crate::queens::kluev;
use crate::run::Entrant;

const KNUTH: &[(&str, &str)] = &[
    ("ssxcc", "SSXCC"),
    ("ssxcc-frb0", "SSXCC, failure rate"),
    ("ssxcc-frb", "SSXCC, binary failure rate"),
    ("ssmcc", "SSMCC"),
    ("ssmcc-frb", "SSMCC, failure rate"),
    ("dlx2", "DLX2"),
    ("dlx6", "DLX6"),
    ("dlx6-nomrv", "DLX6, input order"),
];

/// Each matrix, its count, and those of Knuth's programs that come near the best time on it.
const MATRICES: &[(&str, &str, &str)] = &[
    ("langford12", "216288", "ssxcc dlx2"),
    ("y10x15", "8954", "dlx6-nomrv dlx6"),
    ("latin6row", "1128960", "dlx6 dlx6-nomrv ssxcc"),
    ("sudoku16", "166754", "ssxcc-frb0 ssxcc-frb ssxcc dlx6"),
    ("bell12", "4213597", "dlx6-nomrv dlx6"),
    ("domino12x12", "53060477521960000", "dlx6-nomrv dlx6"),
    ("xcc-grid4c4", "6000732", "dlx6-nomrv dlx6"),
    ("xcc-macmahonp", "468", "ssxcc-frb0 ssxcc-frb"),
    ("xcc-words1000", "0", "ssxcc-frb0 ssxcc-frb"),
    ("mcc-queens2x8", "477136", "ssmcc ssmcc-frb"),
    ("queendom-8-5", "4860", "ssmcc ssmcc-frb"),
];

/// Each matrix, our rules for it, its count and classes, and polycube's best settings and count.
/// polycube counts classes under rotation, which takes it a fraction of the time of a whole count.
const TILINGS: &[(&str, &str, &str, &str, &str, &str)] = &[
    ("pent6x10", "pentominoes", "9356", "2339", "-r -V -m11 -b10", "2339"),
    ("soma", "soma", "11520", "240", "-rL -P -p -b6", "480"),
];

pub fn run(bench: &Bench) {
    let count = |file: &Path, threads, options: &str, count| {
        bench.solve_on(threads, options).arg(file).arg("--count").check(prints(count))
    };
    bench.report.table("Counting exact covers", 10.0, |table| {
        if let Some(file) = matrix(bench, "queens14") {
            table.race("queens14", count(&file, 1, "", "365596"), [kluev(bench, 14, "365596")]);
        }
        for &(name, all, programs) in MATRICES {
            let Some(file) = matrix(bench, name) else { continue };
            let peers = programs.split(' ').map(|program| knuth(bench, program, &file, all));
            table.race(name, count(&file, 1, "", all), peers);
        }
    });
    bench.report.table("Counting tilings", 10.0, |table| {
        for &(name, rules, all, classes, settings, their_count) in TILINGS {
            let Some(file) = matrix(bench, name) else { continue };
            let rules = bench.project(&format!("puzzles/{rules}.puz"));
            let peer = table.fastest([polycube(bench, name, settings, their_count)]);
            table.row(&format!("{name}, from a matrix"), count(&file, 1, "", all), peer.clone());
            table.row(&format!("{name}, from rules"), count(&rules, 1, "", all), peer.clone());
            table.row(&format!("{name}, classes"), count(&rules, 1, "--distinct", classes), peer);
        }
    });
    bench.report.table("Exact covers on two threads", 10.0, |table| {
        for (name, all) in [("queens15", "2279184"), ("xcc-words1000", "0")] {
            let Some(file) = matrix(bench, name) else { continue };
            table.race(
                name,
                count(&file, 2, "", all),
                [bench.one_thread(count(&file, 1, "", all))],
            );
        }
    });
}

pub fn matrix(bench: &Bench, name: &str) -> Option<PathBuf> {
    let maker = || bench.script("make_matrices.py");
    let run = match name {
        "queendom-8-5" => return bench.data("exact_cover/queendom-8-5.dlx"),
        "xcc-words1000" => maker()?.stdin(&bench.data("exact_cover/sgb-words.txt")?),
        _ => maker()?,
    };
    Some(bench.write(&format!("{name}.dlx"), run.arg(name).stdout()))
}

pub fn knuth(bench: &Bench, program: &str, file: &Path, count: &str) -> Option<Entrant<'static>> {
    let (_, name) = KNUTH.iter().find(|(own, _)| *own == program).expect("one of Knuth's");
    let total = format!("Altogether {count} solution");
    Some(bench.peer(name, program)?.stdin(file).check(move |output| output.stderr.contains(&total)))
}

fn polycube(bench: &Bench, name: &str, settings: &str, count: &str) -> Option<Entrant<'static>> {
    let run = bench.peer("polycube", "polycube")?;
    let pieces = bench.script("make_matrices.py")?.arg("polycube").arg(name).stdout();
    let total = format!("\nSOLUTIONS={count}\n");
    let run = run.args("-q -i").args(settings).stdin(&bench.write("pieces.txt", pieces));
    Some(run.check(move |output| output.stdout.contains(&total)))
}
