//! A `solve` command with constraints of its own. A crate that depends on `puzlang` needs no more than this.

mod no_repeats;
mod spaced;
mod zigzag;

fn main() -> std::process::ExitCode {
    puzlang::cli::main(&[no_repeats::WORD, spaced::WORD, zigzag::WORD])
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use puzlang::{Engine, Goal, Recipe, Request};

    fn counted(text: &str, request: &Request) -> Result<(String, &'static str), String> {
        let words = [super::no_repeats::WORD, super::spaced::WORD, super::zigzag::WORD];
        let puzzle = Recipe::text(text).words(&words).compile().unwrap();
        let outcome = puzzle
            .search(request, |_| ControlFlow::Continue(()))
            .map_err(|error| error.to_string())?;
        Ok((outcome.solutions.to_string(), outcome.stats.engine))
    }

    #[test]
    fn a_home_made_all_different_reaches_exact_cover() {
        let latin = "var x[5, 5] in 1..5\nfor line in rows(x) ++ columns(x) { no_repeats(line) }";
        assert_eq!(counted(latin, &Request::new(Goal::Count)), Ok(("161280".into(), "dlx")));
    }

    #[test]
    fn a_word_takes_part_in_distinct_or_is_named() {
        let request = Request { distinct: true, ..Request::new(Goal::Count) };
        let orders = |rule: &str| format!("var x[8] in 1..8\nno_repeats(x)\n{rule}");
        // By brute force, the 5,242 orders are 1,341 when reversed and turned upside down.
        assert_eq!(counted(&orders("spaced(x, 2)"), &request).unwrap().0, "1341");
        let refusal = counted(&orders("zigzag(x)"), &request).unwrap_err();
        assert!(refusal.contains("<text>:3:1") && refusal.contains("`zigzag`"), "{refusal}");
    }

    #[test]
    fn the_words_work_on_every_engine_and_under_not() {
        for (rule, count) in [
            ("zigzag(x)", 16_u32),
            ("not zigzag(x)", 104),
            ("spaced(x, 2)", 14),
            ("not spaced(x, 2)", 106),
        ] {
            let text = format!("var x[5] in 1..5\nall_different(x)\n{rule}");
            let puzzle = Recipe::text(&text)
                .words(&[super::spaced::WORD, super::zigzag::WORD])
                .compile()
                .unwrap();
            let search = |goal, engine| {
                puzzle
                    .search(
                        &Request { engine, ..Request::new(goal) },
                        |_| ControlFlow::Continue(()),
                    )
                    .unwrap()
            };
            for engine in [Engine::Auto, Engine::Csp, Engine::Dlx, Engine::Learn] {
                assert_eq!(
                    search(Goal::Count, engine).solutions,
                    count.into(),
                    "{rule} on {engine:?}"
                );
            }
            assert_eq!(search(Goal::One, Engine::Local).solutions, 1_u32.into());
        }
    }
}
