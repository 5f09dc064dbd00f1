use super::matches::Matches;
use super::runs::Runs;
use crate::base::Value;
use crate::constraints::check::check;
use crate::model::Constraint;

fn over_digits(pattern: &str, items: usize) -> Result<Matches, String> {
    Matches::new(pattern, vec![(0..3_i64).map(|digit| Some(digit.into())).collect(); items])
}

#[test]
fn runs_agree_with_their_definition() {
    for lengths in [vec![], vec![3], vec![1, 2], vec![2, 1, 3], vec![4, 4], vec![usize::MAX]] {
        check(Runs { lengths }, &vec![0..=1; 8]).unwrap();
    }
}

#[test]
fn runs_work_across_words_of_states() {
    let domains = [vec![0..=1; 3], vec![1..=1; 59], vec![0..=1; 6]].concat();
    check(Runs { lengths: vec![62, 2] }, &domains).unwrap();
}

#[test]
fn matches_agrees_with_its_definition() {
    for pattern in ["[0-1]* 1 [0-1]*", "(0 1 | 2)+ 0?", "(1? 2?){2,3} [^2]{2,}", ""] {
        check(over_digits(pattern, 5).unwrap(), &vec![0..=2; 5]).unwrap();
    }
}

#[test]
fn patterns_mean_what_they_say() {
    for (pattern, fits, does_not) in [
        ("1 2*", &[1][..], &[2, 2][..]),
        ("1 2+", &[1, 2, 2], &[1]),
        ("0 1 | 2", &[2], &[0, 2]),
        ("(0 1){2}", &[0, 1, 0, 1], &[0, 1]),
        ("1{2,3}", &[1, 1, 1], &[1, 1, 1, 1]),
        ("1{2,}", &[1, 1, 1, 1], &[1]),
        ("1{,1} 0{0}", &[], &[0]),
        ("[^0, 2] .", &[1, 0], &[2, 0]),
        ("[-3--1 2]", &[2], &[0]),
    ] {
        assert!(over_digits(pattern, fits.len()).unwrap().holds(fits), "{pattern}");
        assert!(!over_digits(pattern, does_not.len()).unwrap().holds(does_not), "{pattern}");
    }
    let texts = vec![["a", "#", "sea"].map(|text| Some(Value::text(text))).to_vec(); 3];
    let matches = Matches::new("[a-c] '#' sea", texts).unwrap();
    assert!(matches.holds(&[0, 1, 2]) && !matches.holds(&[2, 1, 2]));
}

#[test]
fn a_bad_pattern_says_why() {
    let deep = "(".repeat(1000);
    for (pattern, why) in [
        ("(1 2", "at character 5 of the pattern, a `)` is missing"),
        ("1 2)", "closes nothing"),
        ("* 1", "expected a value"),
        ("1-2", "square brackets"),
        ("[2-1]", "a range goes up"),
        ("1{3,2}", "the lesser count first"),
        ("012*", "spaces separate"),
        ("gren", "no item can be"),
        ("(1{1000}){1000}", "the limit on pattern size"),
        ("(){99999999999999999999999}", "the limit on pattern size"),
        (&deep, "the limit on nesting"),
    ] {
        let error = over_digits(pattern, 3).unwrap_err();
        assert!(error.contains(why), "{pattern}: {error}");
    }
}
