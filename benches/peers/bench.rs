//! What the suites work with: the programs, the data, and a folder for their own files.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;

use crate::run::{Entrant, Run};
use crate::table::Report;

pub struct Bench {
    pub report: Report,
    /// Whether the peers are left out.
    pub is_alone: bool,
    data: PathBuf,
    scratch: TempDir,
    has_cp_sat: OnceCell<bool>,
    missing: RefCell<BTreeSet<String>>,
}

impl Bench {
    pub fn new(data: PathBuf, is_alone: bool) -> Self {
        Self {
            report: Report::new(env::var_os("BASELINE").map(PathBuf::from)),
            is_alone,
            data,
            scratch: TempDir::new().expect("a temporary folder"),
            has_cp_sat: OnceCell::new(),
            missing: RefCell::default(),
        }
    }

    /// A file or folder in the data folder, if it is there.
    pub fn data(&self, path: &str) -> Option<PathBuf> {
        self.present(Some(self.data.join(path)).filter(|path| path.exists()), path)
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

    /// Our own command, on one thread.
    pub fn solve(&self, arguments: &str) -> Run {
        self.solve_on(1, arguments)
    }

    pub fn solve_on(&self, threads: usize, arguments: &str) -> Run {
        let program = env::var_os("SOLVE").unwrap_or(env!("CARGO_BIN_EXE_solve").into());
        let run = Run::new("solve", program.into(), self.scratch.path());
        run.args(&format!("{arguments} --threads {threads}"))
    }

    /// A program on `PATH`, unless the peers are left out. The tables call it `name`.
    pub fn peer(&self, name: &str, program: &str) -> Option<Run> {
        if self.is_alone { None } else { self.on_path(name, program) }
    }

    /// Our run on one thread, as the peer of the same run on two.
    pub fn one_thread<'a>(&self, mut entrant: Entrant<'a>) -> Option<Entrant<'a>> {
        entrant.run.name = "one thread".into();
        (!self.is_alone).then_some(entrant)
    }

    /// A script of the benchmark, which makes inputs.
    pub fn script(&self, file: &str) -> Option<Run> {
        Some(self.on_path(file, "python3")?.arg(self.project("benches/peers").join(file)))
    }

    /// CP-SAT on one of the models in `models.py`.
    pub fn cp_sat(&self, model: &str) -> Option<Run> {
        let python = self.peer("CP-SAT", "python3")?;
        let imports = || python.clone().arg("-c").arg("import ortools; print(1)").stdout() == "1\n";
        self.present(self.has_cp_sat.get_or_init(imports).then_some(()), "ortools")?;
        let script = self.project("benches/peers/models.py");
        Some(python.arg(script).arg("cp-sat").args(model).self_timed())
    }

    fn on_path(&self, name: &str, program: &str) -> Option<Run> {
        let folders = env::var_os("PATH").unwrap_or_default();
        let found = env::split_paths(&folders).map(|f| f.join(program)).find(|p| p.is_file());
        Some(Run::new(name, self.present(found, program)?, self.scratch.path()))
    }

    fn present<T>(&self, found: Option<T>, name: &str) -> Option<T> {
        if found.is_none() && self.missing.borrow_mut().insert(name.into()) {
            eprintln!("skipped: {name} was not found");
        }
        found
    }
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The files in a folder that have this ending, in order.
pub fn files(folder: Option<PathBuf>, ending: &str) -> Vec<PathBuf> {
    let entries = folder.and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten();
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|own| own == ending));
    files.sort();
    files
}

pub fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
