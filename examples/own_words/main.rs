//! A `solve` command with constraints of its own. A crate that depends on `puzlang` needs no more than this.

mod spaced;
mod zigzag;

fn main() -> std::process::ExitCode {
    puzlang::cli::main(&[spaced::WORD, zigzag::WORD])
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use puzlang::{Engine, Goal, Recipe, Request};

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
