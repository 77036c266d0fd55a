//! Times by size: the exponent that they grow with, and where one solver overtakes another.

use std::time::Duration;

use crate::tuning::speed::{CLEAR_LEAD, FITTED_SPAN, LEAST_SIGNAL};

/// One solver's times.
#[derive(Clone, Default)]
pub struct Curve {
    pub name: String,
    /// In rising order of size.
    pub points: Vec<Point>,
    /// The seconds that any run takes.
    pub start_up: f64,
}

#[derive(Clone)]
pub struct Point {
    pub size: usize,
    pub seconds: f64,
    /// Shown beside the time.
    pub remark: String,
}

impl Curve {
    /// The slope of time against size on logarithmic scales. `None` if fewer than two sizes took
    /// clearly longer than start-up.
    pub fn exponent(&self) -> Option<f64> {
        let largest = self.points.last()?.size;
        let own_time = |point: &Point| point.seconds - self.start_up;
        let clear =
            self.points.iter().rev().take_while(|it| own_time(it) > LEAST_SIGNAL * self.start_up);
        let fitted =
            clear.enumerate().take_while(|(at, it)| *at < 2 || it.size * FITTED_SPAN >= largest);
        let logs: Vec<_> =
            fitted.map(|(_, it)| ((it.size as f64).ln(), own_time(it).ln())).collect();
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            logs.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / logs.len() as f64
        };
        let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
        let slope = mean(&|x, y| (x - mean_x) * (y - mean_y)) / mean(&|x, _| (x - mean_x).powi(2));
        Some(slope).filter(|it| it.is_finite())
    }

    pub fn at(&self, size: usize) -> Option<&Point> {
        self.points.iter().find(|it| it.size == size)
    }

    /// The size from which it stays ahead of `other`, between the measured sizes if need be.
    pub(super) fn wins_from(&self, other: &Curve) -> Option<String> {
        let lead =
            |own: &Point| Some((own.size as f64, (other.at(own.size)?.seconds / own.seconds).ln()));
        let leads: Vec<(f64, f64)> = self.points.iter().filter_map(lead).collect();
        let Some(behind) = leads.iter().rposition(|&(_, lead)| lead < CLEAR_LEAD.ln()) else {
            return leads.first().map(|&(size, _)| format!("≤ {}", size));
        };
        let Some(&[(small, lag), (large, lead)]) = leads.get(behind..behind + 2) else {
            return Some("not yet".to_owned());
        };
        let size = small * (large / small).powf((lag / (lag - lead)).max(0.0));
        let two_digits: f64 = format!("{size:.1e}").parse().ok()?;
        Some(format!("about {two_digits:.0}"))
    }
}

pub fn show_seconds(seconds: f64) -> String {
    format!("{:.1?}", Duration::from_secs_f64(seconds))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(in crate::speed) fn curve(name: &str, start_up: f64, time: fn(f64) -> f64) -> Curve {
        let point = |size: usize| Point {
            size,
            seconds: start_up + time(size as f64),
            remark: String::new(),
        };
        Curve { name: name.to_owned(), points: [10, 100, 1000, 10_000].map(point).into(), start_up }
    }

    #[test]
    fn start_up_does_not_flatten_the_exponent() {
        let exponent = |start_up, time| {
            curve("", start_up, time).exponent().map(|exponent| format!("{exponent:.2}"))
        };
        assert_eq!(exponent(0.01, |n| n * n * 1e-8).unwrap(), "2.00");
        assert_eq!(exponent(0.0, |n| n * 1e-9).unwrap(), "1.00");
        assert_eq!(exponent(0.02, |n| n * 1e-9), None);
    }

    #[test]
    fn the_crossover_lies_between_the_measured_sizes() {
        let (square, line) = (curve("", 0.0, |n| n * n), curve("", 0.0, |n| 300.0 * n));
        assert_eq!(line.wins_from(&square).unwrap(), "about 300");
        assert_eq!(square.wins_from(&line).unwrap(), "not yet");
        assert_eq!(curve("", 0.0, |n| 290.0 * n).wins_from(&line).unwrap(), "not yet");
        assert_eq!(curve("", 0.0, |n| n).wins_from(&square).unwrap(), "≤ 10");
    }
}
