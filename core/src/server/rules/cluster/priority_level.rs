//! PriorityLevelConfigurations. As `ValidatePriorityLevelConfiguration`.

use crate::diagnostic::Code;
use crate::server::field::Field;

const MOST_QUEUES: i64 = 10_000_000;
/// A hand of queues is dealt from one hash of this many bits.
const HASH_BITS: f64 = 60.0;

pub(super) fn check(level: Field) {
    let (name, spec) = (level.at("metadata.name").text(), level.at("spec"));
    let (exempt, limited) = (spec.at("exempt"), spec.at("limited"));
    let type_field = spec.at("type").required().one_of(&["Limited", "Exempt"]);
    if type_field.is_set() && (type_field.text() == "Exempt") != (name == "exempt") {
        type_field.fail(Code::InvalidValue, "the level named `exempt`, and no other, has the type `Exempt`");
    }
    match type_field.text() {
        "Exempt" => {
            limited.forbidden("when `type` is `Exempt`");
            shares(exempt);
        }
        "Limited" => {
            exempt.forbidden("when `type` is `Limited`");
            if limited.required().is_set() {
                shares(limited);
                limited.at("borrowingLimitPercent").at_least(0);
                response(limited.at("limitResponse"));
            }
            if name == "catch-all" {
                catch_all(limited);
            }
        }
        _ => {}
    }
}

fn shares(level: Field) {
    level.at("nominalConcurrencyShares").at_least(0);
    level.at("lendablePercent").within(0..=100);
}

fn response(response: Field) {
    let settings = response.at("queuing");
    match response.at("type").required().one_of(&["Queue", "Reject"]).text() {
        "Queue" => queuing(settings.required()),
        "Reject" => settings.forbidden("when `type` is `Reject`"),
        _ => {}
    }
}

fn queuing(queuing: Field) {
    queuing.at("queueLengthLimit").filled().at_least(1);
    let (queues, hand_size) = (queuing.at("queues").filled(), queuing.at("handSize").filled());
    let count = queues.or_default().integer().unwrap_or_default();
    if queues.within(1..=MOST_QUEUES).is_set() != queues.is_set() {
        return;
    }
    let most = (HASH_BITS / (count as f64).log2()).min(count as f64) as i64;
    if hand_size.is_set() {
        hand_size.within(1..=most);
    } else if let Some(default) = hand_size.or_default().integer().filter(|default| *default > most) {
        let message = format!("the default of {default} is too large for this many queues");
        hand_size.fail(Code::OutOfRange, message).help(format!("set it to at most {most}"));
    }
}

/// The server's own level for all other requests is fixed.
fn catch_all(limited: Field) {
    let is_fixed = limited.at("nominalConcurrencyShares").integer() == Some(5)
        && limited.at("lendablePercent").is_zero()
        && !limited.at("borrowingLimitPercent").is_set()
        && limited.at("limitResponse.type").text() == "Reject";
    if !is_fixed {
        limited.fail_key(Code::Forbidden, "the level named `catch-all` cannot differ from the server's own");
    }
}
