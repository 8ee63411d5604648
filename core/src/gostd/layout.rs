//! Go's layouts of times, which spell out `Mon Jan 2 15:04:05 MST 2006`.

use super::time::Time;

pub(crate) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(crate) const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// Longer ones come before their prefixes.
const ELEMENTS: &str = "January Jan Monday Mon MST 2006 002 01 02 03 04 05 06 15 __2 _2 1 2 3 4 5 PM pm \
    -07:00:00 -070000 -07:00 -0700 -07 Z07:00:00 Z070000 Z07:00 Z0700 Z07";

/// Each element, and each character between them.
fn pieces(mut layout: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let fits = |element: &&str| match (*element, layout.strip_prefix(element)) {
            (_, None) => false,
            ("Jan" | "Mon", Some(rest)) => !rest.starts_with(|next: char| next.is_ascii_lowercase()),
            ("_2", Some(rest)) => !rest.starts_with("006"),
            _ => true,
        };
        let decimals = ['0', '9'].into_iter().find_map(|digit| {
            let rest = layout.strip_prefix(['.', ','])?.strip_prefix(digit)?.trim_start_matches(digit);
            (!rest.starts_with(|next: char| next.is_ascii_digit())).then_some(layout.len() - rest.len())
        });
        let length = decimals.or(ELEMENTS.split(' ').find(fits).map(str::len));
        let (piece, rest) = layout.split_at_checked(length.or(layout.chars().next().map(char::len_utf8))?)?;
        layout = rest;
        Some(piece)
    })
}

fn is_decimals(piece: &str) -> bool {
    piece.len() > 1 && piece.starts_with(['.', ','])
}

fn is_offset(piece: &str) -> bool {
    piece.len() > 1 && piece.starts_with(['-', 'Z'])
}

/// As Go's `Time.Format`. A zone other than UTC is written as its offset.
pub(crate) fn format(time: Time, layout: &str) -> String {
    let ([year, month, day, day_of_year], [hour, minute, second]) = (time.date(), time.clock());
    let name = |names: &[&str], at: i64, piece: &str| {
        let length = if piece.len() == 3 { 3 } else { 9 };
        format!("{:.length$}", names.get(at as usize).unwrap_or(&""))
    };
    let spelled = |piece: &str| {
        let width = piece.len();
        match piece {
            "January" | "Jan" => name(&MONTHS, month - 1, piece),
            "Monday" | "Mon" => name(&WEEKDAYS, time.weekday(), piece),
            "2006" => format!("{year:04}"),
            "06" => format!("{:02}", year % 100),
            "01" | "1" => format!("{month:0width$}"),
            "02" | "2" => format!("{day:0width$}"),
            "_2" => format!("{day:2}"),
            "002" => format!("{day_of_year:03}"),
            "__2" => format!("{day_of_year:3}"),
            "15" => format!("{hour:02}"),
            "03" | "3" => format!("{:0width$}", (hour + 11) % 12 + 1),
            "04" | "4" => format!("{minute:0width$}"),
            "05" | "5" => format!("{second:0width$}"),
            "PM" | "pm" if hour < 12 => piece.replace('P', "A").replace('p', "a"),
            "MST" if time.offset == 0 => "UTC".to_owned(),
            "MST" => offset(time.offset, "-0700"),
            _ if is_offset(piece) => offset(time.offset, piece),
            _ if is_decimals(piece) => {
                let text = format!(
                    "{piece:.1}{:.digits$}",
                    format!("{:09}", time.nanos),
                    digits = (width - 1).min(9)
                );
                if piece.ends_with('9') {
                    text.trim_end_matches('0').trim_end_matches(['.', ',']).to_owned()
                } else {
                    text
                }
            }
            _ => piece.to_owned(),
        }
    };
    pieces(layout).map(spelled).collect()
}

fn offset(seconds: i32, piece: &str) -> String {
    if seconds == 0 && piece.starts_with('Z') {
        return "Z".to_owned();
    }
    let (sign, size) = (if seconds < 0 { '-' } else { '+' }, seconds.unsigned_abs());
    let colon = if piece.contains(':') { ":" } else { "" };
    let whole = format!("{sign}{:02}{colon}{:02}{colon}{:02}", size / 3600, size / 60 % 60, size % 60);
    whole.chars().take(piece.len()).collect()
}

/// What has been read of a time.
#[derive(Default)]
struct Reading<'a> {
    rest: &'a str,
    year: i64,
    month: Option<i64>,
    day: Option<i64>,
    day_of_year: Option<i64>,
    clock: [i64; 3],
    nanos: u32,
    is_afternoon: Option<bool>,
    offset: i64,
}

/// As Go's `time.Parse`, except that the name of a zone is skipped.
pub(crate) fn parse(layout: &str, text: &str) -> Option<Time> {
    let (mut read, mut pieces) = (Reading { rest: text, ..Reading::default() }, pieces(layout).peekable());
    while let Some(piece) = pieces.next() {
        read.piece(piece)?;
        // Decimals may follow the seconds though the layout has none.
        if matches!(piece, "05" | "5") && !pieces.peek().is_some_and(|next| is_decimals(next)) {
            read.decimals();
        }
    }
    let [hour, minute, second] = read.clock;
    let hour = read.is_afternoon.map_or(hour, |is_afternoon| hour % 12 + 12 * i64::from(is_afternoon));
    let date = Time::of_date(&format!(
        "{:04}-{:02}-{:02}",
        read.year,
        read.month.unwrap_or(1),
        read.day.unwrap_or(1)
    ))?;
    let days = read.day_of_year.filter(|_| read.month.is_none()).map_or(0, |day| day - 1);
    let seconds = date.seconds + days * 86_400 + hour * 3600 + minute * 60 + second - read.offset;
    read.rest.is_empty().then_some(Time { seconds, nanos: read.nanos, offset: read.offset as i32 })
}

impl Reading<'_> {
    fn piece(&mut self, piece: &str) -> Option<()> {
        let least = piece.len();
        if piece.starts_with('_') && least > 1 {
            self.rest = self.rest.trim_start_matches(' ');
        }
        match piece {
            "January" | "Jan" => self.month = Some(self.name(&MONTHS, piece)? + 1),
            "Monday" | "Mon" => _ = self.name(&WEEKDAYS, piece)?,
            "2006" => self.year = self.number(4, 9999)?,
            "06" => self.year = (self.number(2, 99)? + 31) % 100 + 1969,
            "01" | "1" => self.month = Some(self.number(least, 12)?),
            "02" | "2" | "_2" => self.day = Some(self.number(1 + usize::from(piece == "02"), 31)?),
            "002" | "__2" => self.day_of_year = Some(self.number(1, 366)?),
            "15" => self.clock[0] = self.number(1, 23)?,
            "03" | "3" => self.clock[0] = self.number(least, 12)?,
            "04" | "4" => self.clock[1] = self.number(least, 59)?,
            "05" | "5" => self.clock[2] = self.number(least, 59)?,
            "PM" | "pm" => self.is_afternoon = Some(self.name(&["AM", "PM"], piece)? == 1),
            "MST" => self.rest = self.rest.trim_start_matches(|one: char| one.is_ascii_uppercase()),
            " " if self.rest.starts_with(' ') => self.rest = self.rest.trim_start_matches(' '),
            _ if is_offset(piece) => self.zone(piece)?,
            _ if is_decimals(piece) => (self.decimals() == least || piece.ends_with('9')).then_some(())?,
            _ => self.rest = self.rest.strip_prefix(piece)?,
        }
        Some(())
    }

    fn number(&mut self, least_digits: usize, greatest: i64) -> Option<i64> {
        let length =
            self.rest.bytes().take(greatest.ilog10() as usize + 1).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.rest.split_at_checked(length).filter(|_| length >= least_digits)?;
        self.rest = rest;
        digits.parse().ok().filter(|number| *number <= greatest)
    }

    fn name(&mut self, names: &[&str], piece: &str) -> Option<i64> {
        let (at, rest) = names.iter().zip(0..).find_map(|(name, at)| {
            let name = name.get(..3).filter(|_| piece.len() == 3).unwrap_or(name);
            let (start, rest) = self.rest.split_at_checked(name.len())?;
            start.eq_ignore_ascii_case(name).then_some((at, rest))
        })?;
        self.rest = rest;
        Some(at)
    }

    /// Gives their length, with the point.
    fn decimals(&mut self) -> usize {
        let after = self.rest.strip_prefix(['.', ',']).unwrap_or_default();
        let rest = after.trim_start_matches(|one: char| one.is_ascii_digit());
        let Some(digits) = after.strip_suffix(rest).filter(|digits| !digits.is_empty()) else { return 0 };
        (self.nanos, self.rest) = (format!("{digits:0<9.9}").parse().unwrap_or(0), rest);
        digits.len() + 1
    }

    fn zone(&mut self, piece: &str) -> Option<()> {
        let (sign, rest) = self.rest.split_at_checked(1)?;
        self.rest = rest;
        if sign == "Z" && piece.starts_with('Z') {
            return Some(());
        }
        let sign = [("+", 1), ("-", -1)].into_iter().find(|known| known.0 == sign)?.1;
        for unit in [3600, 60, 1].into_iter().take(piece.replace(':', "").len() / 2) {
            if unit < 3600 && piece.contains(':') {
                self.rest = self.rest.strip_prefix(':')?;
            }
            self.offset += sign * unit * self.number(2, if unit == 3600 { 24 } else { 60 })?;
        }
        Some(())
    }
}
