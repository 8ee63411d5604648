//! Orders byte strings so that each one repeats as much as it can of what gzip has just seen.

use std::collections::{HashMap, VecDeque};

/// Texts are compared by their substrings of this length.
const PHRASE_BYTES: usize = 5;
/// gzip looks back 32 KiB, and a nearer match costs fewer bits.
const WINDOW_BYTES: usize = 20_000;

/// The positions of `texts`, in the order in which to write them.
pub(crate) fn order(texts: &[&[u8]]) -> Vec<usize> {
    let mut window = Window::new(texts);
    let mut left: Vec<usize> = (0..texts.len()).collect();
    let mut order = Vec::new();
    while let Some(best) =
        (0..left.len()).max_by(|&a, &b| window.fit(left[a]).total_cmp(&window.fit(left[b])))
    {
        let text = left.swap_remove(best);
        window.push(text);
        order.push(text);
    }
    order
}

#[derive(Default)]
struct Text {
    bytes: usize,
    phrases: Vec<usize>,
    /// The weight of all its phrases, and of those that are in the window.
    weight: f64,
    seen: f64,
}

#[derive(Default)]
struct Phrase {
    texts: Vec<usize>,
    copies_in_window: usize,
}

impl Phrase {
    /// A common phrase is likely to be in the window anyway, and a unique one never is.
    fn weight(&self) -> f64 {
        if self.texts.len() == 1 { 0.0 } else { (self.texts.len() as f64).sqrt().recip() }
    }
}

/// The texts that were written last.
struct Window {
    texts: Vec<Text>,
    phrases: Vec<Phrase>,
    recent: VecDeque<usize>,
    bytes: usize,
}

impl Window {
    fn new(contents: &[&[u8]]) -> Self {
        let (mut numbers, mut phrases, mut texts) = (HashMap::new(), Vec::<Phrase>::new(), Vec::new());
        for (position, content) in contents.iter().enumerate() {
            let mut text = Text { bytes: content.len(), ..Text::default() };
            for spelling in content.windows(PHRASE_BYTES) {
                let number = *numbers.entry(spelling).or_insert_with(|| {
                    phrases.push(Phrase::default());
                    phrases.len() - 1
                });
                if phrases[number].texts.last() != Some(&position) {
                    phrases[number].texts.push(position);
                    text.phrases.push(number);
                }
            }
            texts.push(text);
        }
        for text in &mut texts {
            text.weight = text.phrases.iter().map(|&number| phrases[number].weight()).sum();
        }
        Self { texts, phrases, recent: VecDeque::new(), bytes: 0 }
    }

    /// The share of a text that the window holds.
    fn fit(&self, text: usize) -> f64 {
        self.texts[text].seen / self.texts[text].weight.max(0.01)
    }

    fn push(&mut self, text: usize) {
        self.count(text, 1);
        self.recent.push_back(text);
        self.bytes += self.texts[text].bytes;
        while self.bytes - self.texts[self.recent[0]].bytes > WINDOW_BYTES {
            self.bytes -= self.texts[self.recent[0]].bytes;
            self.count(self.recent[0], -1);
            self.recent.pop_front();
        }
    }

    /// Notes that a text has entered (1) or left (-1) the window.
    fn count(&mut self, text: usize, change: i8) {
        for number in self.texts[text].phrases.clone() {
            let phrase = &mut self.phrases[number];
            let before = phrase.copies_in_window;
            phrase.copies_in_window = before.saturating_add_signed(change.into());
            if before == 0 || phrase.copies_in_window == 0 {
                let gain = phrase.weight() * f64::from(change);
                phrase.texts.iter().for_each(|&holder| self.texts[holder].seen += gain);
            }
        }
    }
}
