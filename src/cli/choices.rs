//! The words by which options name the library's enums, which know nothing of the command line.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::engine::textbook::{Propagation, ValueOrder, VarOrder};
use crate::search::Engine;
use crate::tools::generate::CluePattern;
use crate::tools::hint::Difficulty;

/// Each line is a variant, its word with any other spellings, and its help if it has any.
macro_rules! choices {
    ($type:ty { $($variant:ident = $word:literal $(| $alias:literal)* $(: $help:literal)?,)* }) => {
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($word)$(.alias($alias))*$(.help($help))?,)*
                })
            }
        }
    };
}

choices!(Engine {
    Auto = "auto": "Chosen from the model and the goal",
    Csp = "csp": "Propagation and backtracking",
    Dlx = "dlx": "Exact cover",
    Learn = "learn": "Propagation with clause learning",
    Local = "local": "Local search, which finds solutions but proves nothing",
});

choices!(CluePattern {
    None = "none",
    Rotate180 = "rotate180" | "180" | "rotational" | "rotate" | "rotation": "The same after a half turn",
    Rotate90 = "rotate90" | "90": "The same after a quarter turn",
    Mirror = "mirror": "Left mirrors right",
    Flip = "flip": "Top mirrors bottom",
    Diagonal = "diagonal": "Rows mirror columns",
    Full = "full" | "dihedral": "Every turn and mirror that the grid has",
});

choices!(Difficulty {
    Easy = "easy": "No step costs more than 4",
    Medium = "medium": "The hardest step costs 5 to 8",
    Hard = "hard": "The hardest step costs 9 to 12",
    Expert = "expert": "The hardest step costs 13 to 24",
    Fiendish = "fiendish": "The hardest step costs more",
});

choices!(Propagation {
    None = "none": "Check a constraint once its variables are set",
    Forward = "forward": "Forward checking",
    Arc = "arc": "Maintain arc consistency",
});

choices!(VarOrder {
    Input = "input": "As declared",
    Mrv = "mrv": "Fewest remaining values; ties go to the first declared",
    MrvDegree = "mrv-degree": "Fewest remaining values; ties go to the one in most constraints with unset variables",
    Wdeg = "wdeg": "Fewest remaining values for the weight of its constraints, which grows as they fail",
});

choices!(ValueOrder {
    Ascending = "ascending": "As in the domain",
    Descending = "descending": "The other way",
    Lcv = "lcv": "Least constraining value: the one that rules out fewest others",
    Random = "random": "Shuffled by the seed",
});
