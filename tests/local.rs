//! Local search finds solutions of large puzzles, and claims nothing more.

use std::ops::ControlFlow;

use puzlang::insides::{Budget, Local, Meter};
use puzlang::model::Goal;
use puzlang::puzzle::Puzzle;
use puzlang::search::Halt;
use puzlang::search::{Engine, Outcome, Request, Status};

fn search(text: &str, request: Request) -> Result<Outcome, String> {
    let puzzle = Puzzle::from_text(text).unwrap();
    puzzle.search(&request, |_| ControlFlow::Continue(())).map_err(|error| format!("{error:?}"))
}

fn asked_for(goal: Goal) -> Request {
    Request { engine: Engine::Local, ..Request::new(goal) }
}

const LADDER: &str = "
    var position[24] in 0..<24
    all_different(position)
    minimize max(abs(position[a] - position[b]) for (a, b) in pairs(0..<24) where b == a + 12 or b == a + 1 and b != 12)";

#[test]
fn turns_do_not_change_the_course() {
    let puzzle = Puzzle::from_text(LADDER).unwrap();
    let after_turns_of = |work| {
        let (budget, mut local) = (
            Budget::default().with_max_nodes(Some(3_000)),
            Local::new(puzzle.model(), 5, &Budget::default()).unwrap(),
        );
        let mut meter = Meter::new(&budget);
        while local.run(work, &mut meter).is_ok() {}
        (local.best().unwrap().to_vec(), local.solutions())
    };
    assert_eq!(after_turns_of(1), after_turns_of(u64::MAX));
}

#[test]
fn it_seeks_only_what_beats_a_given_bound() {
    let puzzle = Puzzle::from_text(LADDER).unwrap();
    let mut local = Local::new(puzzle.model(), 0, &Budget::default()).unwrap();
    local.beat(3);
    while local.best().is_none() {
        local.run(10_000, &mut Meter::new(&Budget::default())).unwrap();
    }
    let position = local.best().unwrap();
    assert_eq!(local.solutions(), 1);
    assert!((0..12).all(|rung| position[rung].abs_diff(position[rung + 12]) < 3));
}

#[test]
fn auto_places_thousands_of_queens_by_local_search() {
    let outcome = search("use queens\nn = 3000", Request::new(Goal::One)).unwrap();
    assert_eq!((outcome.status, outcome.stats.engine), (Status::Solved, "local"));
}

#[test]
fn it_crosses_a_huge_domain() {
    let text = "var a, b in 0..10 ** 15\na + b == 777777777777777\na - b > 12345\nb > 10 ** 14";
    assert_eq!(search(text, asked_for(Goal::One)).unwrap().status, Status::Solved);
}

#[test]
fn it_proves_nothing() {
    let limited = Request { max_nodes: Some(5_000), ..asked_for(Goal::One) };
    let impossible = search("use queens\nn = 3", limited.clone()).unwrap();
    assert_eq!((impossible.status, impossible.halt), (Status::Stopped, Some(Halt::NodeLimit)));
    let best = search("var x in 0..9\nx % 4 == 3\nminimize x", limited).unwrap();
    assert_eq!((best.status, best.objective), (Status::Stopped, Some(3)));
    let hopeless = search("var x in 0..9\nx > 9", asked_for(Goal::One)).unwrap();
    assert_eq!((hopeless.status, hopeless.halt), (Status::Stopped, Some(Halt::GaveUp)));
}

#[test]
fn a_goal_that_needs_proof_is_an_error() {
    for goal in [Goal::Unique, Goal::All, Goal::Count] {
        assert!(
            search("use queens", asked_for(goal))
                .unwrap_err()
                .contains("the `local` engine cannot")
        );
    }
}
