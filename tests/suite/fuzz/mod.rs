//! Runs the fuzz targets' checks on their seeds, on seeded changes of them, and on what fuzzing has found.

mod checks;

use std::collections::BTreeMap;

use checks::CHECKS;
use fastrand::Rng;

/// Under each target's name.
fn texts(file: &str) -> BTreeMap<String, Vec<String>> {
    serde_yaml::from_str(file).unwrap()
}

fn changed(rng: &mut Rng, seeds: &[String]) -> Vec<u8> {
    let mut bytes = seeds[rng.usize(..seeds.len())].clone().into_bytes();
    for _ in 0..rng.usize(..3) {
        let (donor, at) = (seeds[rng.usize(..seeds.len())].as_bytes(), rng.usize(..=bytes.len()));
        let piece = donor.iter().skip(rng.usize(..donor.len())).take(rng.usize(..5));
        bytes.splice(at..bytes.len().min(at + rng.usize(..3)), piece.copied());
    }
    bytes
}

#[test]
fn the_checks_hold_near_their_seeds() {
    let seeds = texts(include_str!("../../fuzz/seeds.yaml"));
    for (name, check) in CHECKS {
        let mut rng = Rng::with_seed(1);
        let accepted = (0..400).filter(|_| check(&changed(&mut rng, &seeds[name]))).count();
        assert!((40..400).contains(&accepted), "{name} accepted {accepted} of 400");
    }
}

#[test]
fn what_fuzzing_found_stays_fixed() {
    for (name, inputs) in texts(include_str!("../../fuzz/findings.yaml")) {
        let (_, check) = CHECKS.into_iter().find(|(known, _)| *known == name).unwrap();
        for input in inputs {
            check(input.as_bytes());
        }
    }
}

#[test]
fn the_fast_reader_takes_every_seed_of_its_own() {
    for seed in &texts(include_str!("../../fuzz/seeds.yaml"))["fast_yaml"] {
        assert_eq!(kmanifest::yaml::readers_agree(seed, &Default::default()), Some(true), "{seed}");
    }
}
