//! Names that other languages have and this one lacks, and what to write instead.

/// For a name that stands as a value.
pub(crate) fn advice_for_value(name: &str) -> Option<&'static str> {
    Some(match name {
        "True" | "False" | "TRUE" | "FALSE" => "the truth values are `true` and `false`",
        "None" | "null" | "nil" => {
            "a blank has no key: test `p in keys(g)`, or use `get(g, p, default)`"
        }
        "int" | "Int" | "integer" | "integers" | "nat" | "ℕ" | "ℤ" | "inf" | "infinity" => {
            "every unknown has a finite domain: write its bounds, as in `0..1_000_000`"
        }
        "float" | "real" | "pi" | "π" | "ℝ" => {
            "numbers are whole: count in tenths or hundredths"
        }
        "boolean" => "the list of the truth values is `bool`",
        "output" | "print" => "to print something for each solution, write `show …`",
        "break" | "continue" => "filter a loop with `where`, and stop it with `while`",
        "pass" => "a block may be empty: `{ }`",
        "end" | "endif" | "endfor" => "a block ends with `}`, and needs no word",
        _ if name.contains('·') => "multiplication is `*`",
        _ if name.contains(['ⁿ', 'ⁱ']) => "a power is written with `**`",
        _ if name.contains(['ᵢ', 'ⱼ', 'ₖ', 'ₙ']) => {
            "an index stands in square brackets: `x[i]`"
        }
        _ => return None,
    })
}

/// For a name that is called. Its case does not matter.
pub(crate) fn advice_for_function(name: &str) -> Option<&'static str> {
    Some(match &*name.to_lowercase() {
        "range" => "a range is `0..<n`, or `1..n` to include its end",
        "enumerate" | "items" => "for values with their keys, write `for value at key in xs`",
        "print" | "println" | "output" => "to print something for each solution, write `show …`",
        "forall" => "write `all(… for x in xs)`, or `for x in xs { … }`",
        "exists" => "write `any(… for x in xs)`",
        "σ" => "write `sum(x[i] for i in 0..<n)`",
        "prod" | "π" => "write `product(xs)`",
        "length" | "size" | "card" => "the number of items is `len(xs)`",
        "set" | "unique" => {
            "a list without repeats is `distinct(xs)`; the rule is `all_different(xs)`"
        }
        "alldiff" | "all_distinct" | "different" => "the rule is `all_different(xs)`",
        "alldifferent_except_0" | "all_different_except_0" => {
            "write `all_different(x for x in xs where x != 0)`"
        }
        "assert" | "constraint" => "a rule needs no keyword: write the condition alone on its line",
        "bool2int" => "a condition counts as 1 or 0 already",
        "and" | "or" | "not" | "implies" | "iff" | "xor" => {
            "these are operators: `a and b`, `a or b`, `not a`, `a -> b`, `a <-> b`, and `a != b` for one of two"
        }
        "if" | "ite" => "write `if condition then a else b`",

        "pow" | "exp" => "a power is `a ** b`",
        "sqrt" | "isqrt" | "cbrt" => {
            "there are no roots: square the other side, as in `r * r == x`"
        }
        "log" | "log2" | "log10" | "ln" => "there are no logarithms: write `2 ** k == x`",
        "floor" | "ceil" | "round" | "trunc" | "div" => {
            "numbers are whole: `a / b` rounds down, and `(a + b - 1) / b` rounds up"
        }
        "sin" | "cos" | "tan" | "float" => {
            "numbers are whole: work the values out beforehand, and list them"
        }
        "mod" | "rem" | "divmod" => "a remainder is `a % b`",
        "even" | "odd" | "is_even" | "is_odd" => "write `x % 2 == 0`, or `x % 2 == 1`",
        "sign" | "sgn" => "write `(x > 0) - (x < 0)`",
        "factorial" => "write `product(1..n)`",
        "gcd" | "lcm" => {
            "define it: `def gcd(a, b) = max(d for d in 1..100 where a % d == 0 and b % d == 0)`, with your own bound"
        }
        "prime" | "is_prime" | "isprime" => {
            "define it: `def prime(n) = n > 1 and all(n % d != 0 for d in 2..<n)`"
        }
        "digits" => "the digit in place `k` from the right is `n / 10 ** k % 10`",
        "mean" | "avg" | "average" => {
            "numbers are whole: compare `sum(xs)` with a multiple of `len(xs)`"
        }
        "minimum" | "maximum" => "write `min(xs)` or `max(xs)`",
        "random" | "randint" | "shuffle" => {
            "nothing is random; `solve generate` makes puzzles, by `--seed`"
        }

        "join" | "concat" => {
            "`a ++ b` joins two texts or lists, and `flatten(lists)` many lists; a `show` fills in `\"{a} {b}\"`"
        }
        "append" | "extend" | "push" => "nothing is changed in place: `xs ++ [x]` is a longer list",
        "str" | "string" | "format" => "write `text(x)`; a `show` fills in `\"{x}\"`",
        "ord" | "chr" => {
            "look letters up in a text: `\"abc\"[k]`, or `{c: k for c at k in \"abc\"}`"
        }
        "list" | "tuple" | "array1d" => "write `[x for x in xs]`, or `values(xs)`",
        "array2d" | "matrix" => "write `[[1, 2], [3, 4]]`, or draw a `grid { … }`",
        "dict" => "write `{key: value for key in keys}`",
        "map" | "filter" => "write `[f(x) for x in xs where condition]`",
        "sorted" => "write `sort(xs)`",
        "reversed" => "write `reverse(xs)`",
        "first" | "last" | "head" | "tail" => {
            "write `xs[0]`, `xs[len(xs) - 1]` or `xs[1..<len(xs)]`"
        }
        "contains" | "member" => "write `x in xs`",
        "index" | "index_of" | "find" => "write `min(k for x at k in xs where x == wanted)`",
        "argmax" | "argmin" | "arg_max" | "arg_min" => {
            "write `min(k for x at k in xs where x == max(xs))`, or the same with `min(xs)`"
        }
        "index_set" => "write `keys(xs)`",
        "transpose" | "cols" | "col" => "write `columns(g)`, and `columns(g)[c]` for one",
        "combinations" => "every two items are `pairs(xs)`",
        "pairwise" => {
            "each item with the next is `windows(xs, 2)`, and with every later one `pairs(xs)`"
        }
        "permutations" => "let unknowns take the orders: `permutation(xs, items)`, and `--all`",

        "table" => "write `(a, b) in rows`",
        "element" => "write `xs[i]`: an index may be an unknown",
        "regular" => "write `matches(xs, pattern)`",
        "decreasing" | "strictly_decreasing" => "write `increasing(reverse(xs))`, which is strict",
        "strictly_increasing" => "`increasing(xs)` is strict already",
        "inverse" => "write `for i in keys(f) { g[f[i]] == i }`",
        "nvalue" => "write `len(distinct(xs))`",
        "among" | "exactly" | "at_most" | "at_least" | "atmost" | "atleast" | "count_eq"
        | "global_cardinality" => {
            "write `count(x == v for x in xs) == n`, or the same with `<=` or `>=`"
        }
        "disjunctive" | "no_overlap" => {
            "write `for (a, b) in pairs(jobs) { start[a] + time[a] <= start[b] or start[b] + time[b] <= start[a] }`"
        }
        "cumulative" => {
            "write `for t in times { sum(need[j] for j in jobs where start[j] <= t < start[j] + time[j]) <= most }`"
        }
        _ => return None,
    })
}
