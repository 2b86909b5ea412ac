//! Seeded property tests of the sort.

use super::*;
use crate::algo::digits::tests::Random;

#[derive(Debug, PartialEq)]
struct Failed;

impl From<TryReserveError> for Failed {
    fn from(_: TryReserveError) -> Self {
        Failed
    }
}

/// Keys with their positions, in stretches that rise, fall, stay level or are random.
fn sample(random: &mut Random) -> Vec<(usize, usize)> {
    let mut keys = Vec::new();
    for _ in 0..random.below(12) {
        let (shape, base, spread) = (random.below(4), random.below(300), 1 + random.below(500));
        let length = random.below(200);
        keys.extend((0..length).map(|step| base + [step, length - step, 0, random.below(spread)][shape]));
    }
    keys.into_iter().zip(0..).collect()
}

fn for_samples(mut check: impl FnMut(Vec<(usize, usize)>, &mut Random)) {
    let mut random = Random(1);
    (0..300).for_each(|_| check(sample(&mut random), &mut random));
}

fn assert_permutation(mut items: Vec<(usize, usize)>, original: &[(usize, usize)]) {
    items.sort_by_key(|item| item.1);
    assert_eq!(items, original);
}

#[test]
fn sorts_stably() {
    for_samples(|mut items, _| {
        let mut expected = items.clone();
        expected.sort();
        assert_eq!(timsort(&mut items, |a, b| Ok::<_, Failed>(a.0 < b.0)), Ok(()));
        assert_eq!(items, expected);
    });
}

#[test]
fn a_failed_comparison_loses_nothing() {
    for_samples(|original, random| {
        let (mut items, fail_at, mut made) = (original.clone(), random.below(5000), 0);
        let outcome = timsort(&mut items, |a, b| {
            made += 1;
            if made > fail_at { Err(Failed) } else { Ok(a.0 < b.0) }
        });
        assert_eq!(outcome.is_err(), made > fail_at);
        assert_permutation(items, &original);
    });
}

#[test]
fn a_contradictory_order_loses_nothing() {
    for_samples(|original, random| {
        let (mut items, honesty) = (original.clone(), 2 + random.below(30));
        assert_eq!(timsort(&mut items, |a, b| Ok::<_, Failed>((a.0 < b.0) != (random.below(honesty) == 0))), Ok(()));
        assert_permutation(items, &original);
    });
}

#[test]
fn ordered_input_takes_one_pass() {
    for mut items in [(0..1000).collect::<Vec<_>>(), (0..1000).rev().collect()] {
        let mut made = 0;
        let outcome = timsort(&mut items, |a, b| {
            made += 1;
            Ok::<_, Failed>(a < b)
        });
        assert_eq!((outcome, made, items.is_sorted()), (Ok(()), 999, true));
    }
}
