use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;
use crate::model::{Evaluation, Role};
use crate::{Engine, Goal, Puzzle, Request};

fn symmetries(puzzle: &Puzzle) -> Symmetries {
    Symmetries::of(puzzle.model(), None, &|| false).unwrap()
}

fn count(puzzle: &Puzzle, engine: Engine, distinct: bool) -> BigUint {
    let request = Request { engine, distinct, ..Request::new(Goal::Count) };
    puzzle.search(&request, |_| ControlFlow::Continue(())).unwrap().solutions
}

const COSTAS: &str = "var d[N] in 0..<N; all_different(d)
    for g in 1..<N { all_different(d[r + g] - d[r] for r in 0..<N - g) }";
const QUEENS: &str = "var q[N] in 0..<N
    for (i, j) in pairs(0..<N) { q[i] != q[j]; abs(q[i] - q[j]) != j - i }";
const LATIN: &str = "var x[N, N] in 1..N; for l in rows(x) ++ columns(x) { all_different(l) }";
const TOURS: &str = "var e[links(cells(N, N))] in bool; single_loop(e)
    for p in cells(N, N) { degree(e, p) == 2 }";

#[test]
fn the_group_is_the_same_at_every_size() {
    let mut wrong = Vec::new();
    for (rules, sizes, order) in [
        ("var a, b, c, d in 0..N; a + b != c + d", [3, 8, 300], 48_u32),
        ("var a, b, c in 0..N; a + b + c <= N", [3, 8, 300], 6),
        ("var a, b, c in 1..N; a * b * c < N * (a + b + c)", [70, 71, 72], 6),
        ("var a, b, c in 1..N; max(a, b, c) - min(a, b, c) == 2; a < b", [5, 9, 70], 2),
        (COSTAS, [5, 9, 13], 8),
        (QUEENS, [5, 8, 20], 8),
        (
            "var n[N] in 0..<N; all_different(n); all_different(abs(b - a) for (a, b) in windows(n, 2))",
            [6, 9, 16],
            4,
        ),
        ("var s[N, N] in bool; connected(s); count(s) == 3", [3, 4, 12], 8),
        ("var s[N, N + 1] in bool; not connected(s) or s[0, 0] and s[N - 1, N]", [3, 4, 12], 2),
        ("var s[N, N] in bool; apart(s); count(s) == 3", [3, 4, 12], 8),
        (TOURS, [4, 6, 12], 8),
        (
            "var e[links(cells(N, N))] in bool; single_path(e, (0, 0), (N - 1, N - 1))",
            [3, 4, 12],
            4,
        ),
        ("let b = cells(N, N); var n[p in b] in knight_moves(b, p); circuit(n)", [6, 7, 10], 16),
        ("var s[N, N] in bool; for l in rows(s) ++ columns(s) { runs(l, [1, 1]) }", [5, 6, 14], 8),
        ("var s[2, N] in bool; runs(rows(s)[0], [1, 2]); runs(rows(s)[1], [2, 1])", [7, 8, 40], 2),
        ("var x[N] in 1..3; matches(x, \"1+ 2+ 3+\")", [6, 7, 30], 2),
        ("var x[N, N] in 1..3; for p in keys(x) { len(region(x, p)) == 2 }", [3, 4, 6], 48),
        (
            "var x[N] in 1..3; var y[N] in 1..3; lex_less(x, y); increasing([sum(x), 3 * N]); sum(y) > N",
            [3, 4, 30],
            2,
        ),
        ("var x[N] in 1..2 * N; increasing(x)", [3, 5, 20], 2),
        ("var a, b in 1..N; a + b == 5", [4, 9, 30], 48),
        ("var x[4] in 1..N; permutation(x, [1, 1, 2, 2])", [2, 3, 50], 48),
    ] {
        for size in sizes {
            let text = rules.replace('N', &size.to_string());
            let found = symmetries(&Puzzle::from_text(&text).unwrap());
            wrong.extend((found.order() != order.into()).then(|| (text, found.order())));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn known_numbers_of_classes_on_every_engine() {
    for (rules, size, classes) in [
        (COSTAS, 6, 17_u32),
        (QUEENS, 7, 6),
        (LATIN, 4, 2),
        (TOURS, 4, 2),
        ("var s[N, N] in bool; connected(s); count(s) == 3", 4, 8),
        ("var x[N] in 1..3; for i in 0..<N { x[i] != x[(i + 1) % N] }", 6, 4),
        ("var x[3] in 1..N; count(v > 2 for v in x) == 2", 40, 1),
        (
            "var q[N] in 0..<N; q[0] == 0; for (i, j) in pairs(0..<N) { q[i] != q[j]; abs(q[i] - q[j]) != j - i }",
            7,
            2,
        ),
    ] {
        let puzzle = Puzzle::from_text(&rules.replace('N', &size.to_string())).unwrap();
        for engine in [Engine::Auto, Engine::Csp, Engine::Dlx, Engine::Learn] {
            assert_eq!(count(&puzzle, engine, true), classes.into(), "{rules} on {engine:?}");
        }
    }
}

#[test]
fn the_words_say_what_moves() {
    for (rules, size, words) in [
        (TOURS, 4, "turning or reflecting `e`"),
        (
            QUEENS,
            6,
            "reversing `q`; reversing the values of `q`; exchanging the keys of `q` with its values",
        ),
        (
            "var a, b in 1..N; a < b",
            5,
            "exchanging `a` and `b` while reversing the values of `a` and `b`",
        ),
        ("var x in 1..N", 5, "exchanging values of `x` that no rule tells apart"),
    ] {
        let puzzle = Puzzle::from_text(&rules.replace('N', &size.to_string())).unwrap();
        assert_eq!(symmetries(&puzzle).words(puzzle.model()).join("; "), words);
    }
}

/// The answers' codes in each solution, by trying every assignment against the rules as written.
fn solutions(model: &Model) -> BTreeSet<Vec<i64>> {
    let all = model.variables.iter().fold(vec![Vec::new()], |shorter: Vec<Vec<i64>>, variable| {
        let (min, max) = variable.domain.bounds();
        shorter
            .iter()
            .flat_map(|codes| (min..=max).map(|code| [codes, &[code][..]].concat()))
            .collect()
    });
    let answers = model.variables.iter().filter(|variable| variable.role == Role::Answer).count();
    let mut evaluation = Evaluation::default();
    let solved =
        all.iter().filter(|codes| model.broken_rules(codes, &mut evaluation).next().is_none());
    solved.map(|codes| codes[..answers].to_vec()).collect()
}

/// Rules about the cells A to D of a small board, each stated for every image under some symmetry.
fn random_puzzle(random: &mut Pcg64) -> String {
    const RULES: &[&str] = &[
        "A != B",
        "A < B",
        "A + B != C",
        "A + B + C <= 6",
        "A + 2 * B - C == 3",
        "A != 2",
        "A == 1 or B == 2 or C != 1",
        "abs(A - B) != abs(C - D)",
        "all_different([A, B, C])",
        "not all_different([A, B, C])",
        "all_equal([A, B]) or C == D",
        "all_different([A + B, C + D, A + D])",
        "max(A, B, C) > min(B, D)",
        "A * B * C != 4",
        "[A, B, C][D - 1] == A",
        "count(v == 1 for v in [A, B, C, D]) == 1",
        "count(v != 2 for v in [A, B, C]) >= 2",
        "lex_less([A, B], [C, D])",
        "permutation([A, B], [C, D])",
        "permutation([A, B, C], [1, 1, 2])",
        "(A, B, C) in [(1, 2, 3), (3, 2, 1), (2, 2, 2)]",
        "connected({p: x[p] != 1 for p in keys(x)})",
        "apart({p: x[p] == 2 for p in keys(x)})",
        "runs([A > 1, B > 1, C > 1, D > 1], [1, 1])",
        "matches([A, B, C], \"1* [2 3]+\")",
        "len(region(x, P)) <= 2",
        "all_different(v for v in [A, B, C] where v != D)",
        "circuit({1: A, 2: B, 3: C})",
        "h == (A + B) % 2 or h + C == 2",
        "(A == B) == (C < D)",
        "A / B + C % D != 2",
        "exact_cover([[[1], [2], [1, 2]][A - 1], [[], [2], [1]][B - 1]], [1, 2]) or C == 1",
        "single_loop({edge(1, 2): A > 1, edge(2, 3): B > 1, edge(1, 3): C > 1, edge(3, 4): D > 2})",
    ];
    type Turn = fn((usize, usize)) -> (usize, usize);
    let turns: &[Turn] =
        &[|p| p, |(r, c)| (1 - r, 2 - c), |(r, c)| (1 - r, c), |(r, c)| (r, 2 - c)];
    let turns = &turns[..*[1, 2, 4].choose(random).unwrap()];
    let mut text = "var x[2, 3] in 1..3\nhelper h in 0..1\n".to_string();
    for _ in 0..random.random_range(1..=2) {
        let rule = RULES.choose(random).unwrap();
        let cells: Vec<(usize, usize)> =
            (0..4).map(|_| (random.random_range(0..2), random.random_range(0..3))).collect();
        for turn in turns {
            let cell = |at: usize| format!("{:?}", turn(cells[at]));
            let place = |rule: String, (at, name): (usize, char)| {
                rule.replace(name, &format!("x[{}]", cell(at)))
            };
            text += &"ABCD".chars().enumerate().fold(rule.replace('P', &cell(0)), place);
            text += "\n";
        }
    }
    format!("# {}\n{text}", turns.len())
}

#[test]
fn classes_are_the_orbits_of_brute_force_solutions() {
    let mut random = Pcg64::seed_from_u64(0);
    let mut telling = 0;
    for round in 0..120 {
        let text = random_puzzle(&mut random);
        let puzzle = Puzzle::from_text(&text).unwrap();
        let (found, all) = (symmetries(&puzzle), solutions(puzzle.model()));
        let literals = &found.literals;
        let mut generators: Vec<Vec<u32>> =
            found.group.generators.iter().map(|it| it.images(literals.answers)).collect();
        generators.iter_mut().for_each(|images| literals.carry_twins(images));
        for pair in literals.twin_sets().flat_map(|twins| twins.windows(2)) {
            generators
                .push_mut((0..literals.answers as u32).collect())
                .swap(pair[0] as usize, pair[1] as usize);
        }
        let image = |codes: &Vec<i64>, images: &Vec<u32>| {
            let mut image = codes.clone();
            for own in (0..).zip(codes).filter_map(|(var, &code)| literals.literal(Var(var), code))
            {
                let (var, code) = literals.meaning(images[own as usize]);
                image[var.index()] = code;
            }
            image
        };
        // The board's own turns are symmetries by construction, so each must stay within an orbit.
        let turns = [[5, 4, 3, 2, 1, 0], [3, 4, 5, 0, 1, 2]];
        let turns = &turns[..text[2..3].parse::<usize>().unwrap() / 2];
        let (mut unseen, mut classes) = (all.clone(), 0_u32);
        while let Some(first) = unseen.pop_first() {
            let (mut orbit, mut next) = (vec![first], 0);
            while let Some(codes) = orbit.get(next).cloned() {
                for images in &generators {
                    assert!(all.contains(&image(&codes, images)), "{text}");
                    orbit.extend(unseen.take(&image(&codes, images)));
                }
                next += 1;
            }
            assert!(
                turns.iter().all(|turn| orbit.contains(&turn.map(|at| orbit[0][at]).into())),
                "{text}"
            );
            classes += 1;
        }
        let engine = [Engine::Auto, Engine::Csp, Engine::Dlx, Engine::Learn][round % 4];
        assert_eq!(count(&puzzle, engine, true), classes.into(), "{text}");

        let mut flat = crate::analyse::flatten(puzzle.model(), Default::default());
        flat = crate::engine::csp::propagated(&flat, &[], &Default::default()).unwrap();
        if let Some(leader) = (!flat.is_refuted)
            .then(|| LexLeader::impose(puzzle.model(), None, &mut flat.clone(), &|| false))
            .flatten()
        {
            let weight = |codes: &Vec<i64>| {
                let mut fixed = flat.clone();
                (0..)
                    .zip(codes)
                    .for_each(|(var, &code)| fixed.cut(crate::model::Fact::equal(Var(var), code)));
                leader.weight(&fixed)
            };
            assert_eq!(all.iter().map(weight).sum::<u64>(), all.len() as u64, "{text}");
        }
        telling += usize::from(1 < classes && (classes as usize) < all.len());
    }
    assert!(telling > 50, "{telling}");
}

#[test]
fn lex_leaders_count_what_plain_search_does() {
    for rules in [
        "var x[3, 3] in 0..5; for l in rows(x) ++ columns(x) { sum(l) == 8 }; var free in 1..3",
        "var x[9] in 1..4; for i in 0..<9 { x[i] != x[(i + 1) % 9]; x[i] * x[(i + 3) % 9] != 25 }",
        "var x[7] in [1, 2, 4, 7, 9, 10]; for (a, b, c) in windows(x, 3) { a + c != 2 * b; a != b }",
    ] {
        let puzzle = Puzzle::from_text(rules).unwrap();
        let search = |plain| {
            let request = Request { engine: Engine::Csp, plain, ..Request::new(Goal::Count) };
            puzzle.search(&request, |_| ControlFlow::Continue(())).unwrap()
        };
        let (plain, led) = (search(true), search(false));
        assert!(led.stats.reason.contains("symmetries"), "{rules}: {}", led.stats.reason);
        assert_eq!(led.solutions, plain.solutions, "{rules}");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_at_its_line() {
    for (rules, place) in [
        ("var b in bool\nvar x in 0..1000000000000", "<text>:2:"),
        ("var a, b in 1..10000\nb > 1\na % b != 7", "<text>:3:"),
    ] {
        let puzzle = Puzzle::from_text(rules).unwrap();
        let why = Symmetries::of(puzzle.model(), None, &|| false).err().unwrap();
        assert!(why.explain(Some(puzzle.model())).to_string().contains(place), "{rules}");
    }
}
