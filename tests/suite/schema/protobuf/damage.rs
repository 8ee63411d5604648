//! Bodies that no client should send.

use kmanifest_host::serve::protobuf::to_json;

use super::{body, number, part, schema};

const SECRET: &[u8] = b"hunter2";

/// Whatever is done to a body, it gives an object or an error. Returns how many gave an error.
pub(super) fn survives_damage(whole: &[u8], seed: u64, rounds: usize) -> usize {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut refused = 0;
    for _ in 0..rounds {
        let mut body = whole.to_vec();
        for _ in 0..random.usize(1..4) {
            let (at, from) = (random.usize(..body.len()), random.usize(..body.len()));
            // Most changes keep the length, since any other is caught at the envelope.
            match random.u8(..8) {
                0 => body.truncate(at + 1),
                1 => body.insert(at, random.u8(..)),
                2 => body[at..].iter_mut().take(10).for_each(|byte| *byte = 0xff),
                3 => body.swap(at, from),
                4 => body[at] = random.u8(..),
                _ => body[at] ^= 1 << random.u8(..8),
            }
        }
        match to_json(&body) {
            Ok(object) => assert!(object["kind"].is_string(), "seed {seed}: {object}"),
            Err(problem) => {
                assert!(
                    problem.starts_with("cannot read") && !problem.contains("hunter"),
                    "seed {seed}: {problem}"
                );
                refused += 1;
            }
        }
    }
    refused
}

#[test]
fn damaged_bodies_cause_no_panic_and_are_not_quoted() {
    let pair = [part(1, SECRET), part(2, SECRET)].concat();
    let managed = [part(4, &number(1, 1_700_000_000)), part(7, &part(1, br#"{"hunter2":{}}"#))].concat();
    let metadata = [part(1, SECRET), part(11, &pair), part(17, &managed)].concat();
    let secret = body("v1", "Secret", &[part(1, &metadata), part(2, &pair)].concat());
    let property = [part(1, SECRET), part(2, &part(8, &part(1, br#""hunter2""#)))].concat();
    for whole in [secret, schema(&part(29, &property))] {
        assert!(to_json(&whole).is_ok());
        let refused = survives_damage(&whole, 20, 5000);
        assert!((1000..4900).contains(&refused), "{refused} were refused");
    }
}

#[test]
fn an_error_names_the_field_and_no_value() {
    let lease = |time: &[u8]| body("coordination.k8s.io/v1", "Lease", &part(2, &part(3, time)));
    let service = |port: &[u8]| body("v1", "Service", &part(2, &part(1, &part(4, port))));
    let not_a_number = [&[9 << 3 | 1][..], &f64::NAN.to_le_bytes()].concat();
    for (body, end) in [
        (b"{}".to_vec(), "body: it does not start with `k8s\\0`"),
        (body("hunter2/v1", "Pod", &[]), "body: its apiVersion and kind are not those of a built-in kind"),
        (body("v1", "Pod", &part(1, &number(1, 7))), "at metadata.name: a value has the wrong type"),
        (body("v1", "Pod", &part(1, &[10, 9, 0])), "at metadata: the data is damaged or cut short"),
        (lease(&number(1, i64::MIN)), "at spec.acquireTime: a time is out of range"),
        (lease(&number(1, i64::MAX)), "at spec.acquireTime: a time is out of range"),
        (lease(&number(2, -1)), "at spec.acquireTime: a time is out of range"),
        (service(&number(1, 2)), "at spec.ports.targetPort: a value is neither a number nor a string"),
        (schema(&part(8, &part(1, SECRET))), "openAPIV3Schema.default: an embedded value is not JSON"),
        (schema(&not_a_number), "openAPIV3Schema.maximum: a number is not finite"),
    ] {
        let problem = to_json(&body).unwrap_err();
        assert!(problem.ends_with(end) && !problem.contains("hunter2"), "{problem}");
    }
}

#[test]
fn depth_is_bounded() {
    let nested = |depth| schema(&(0..depth).fold(Vec::new(), |inner, _| part(28, &inner)));
    assert!(to_json(&nested(100)).is_ok());
    assert!(to_json(&nested(5000)).unwrap_err().ends_with("it is nested too deeply"));
    // Groups are an old form of nesting, which even a field that is skipped can have.
    assert!(to_json(&body("v1", "Pod", &vec![15 << 3 | 3; 100_000])).is_err());
}
