//! Dates and times.

use std::fmt::Write;

use chrono24::{Datelike, Duration, FixedOffset, NaiveDate, NaiveDateTime, TimeZone};

use crate::harness::{Bug, domain};

pub fn bugs() -> Vec<Bug> {
    let (first, last) = (NaiveDate::MIN.num_days_from_ce(), NaiveDate::MAX.num_days_from_ce());
    vec![
        // Fixed in 0.4.25.
        Bug::function(
            "chrono 0.4.24",
            "a day number overflows",
            domain!(any::<i32>()),
            |&day| {
                NaiveDate::from_ymd_opt(0, 12, 31)?.checked_add_signed(Duration::days(day.into()))
            },
            |&day| NaiveDate::from_num_days_from_ce_opt(day),
        )
        .fails_on(i32::MAX),
        // Fixed in 0.4.32.
        Bug::function(
            "chrono 0.4.24",
            "a local time near the limits panics",
            domain!((first..=last, 0..86_400_i32, -86_399..=86_399_i32)),
            |&(day, second, east)| {
                local(day, second)?.checked_sub_signed(Duration::seconds(east.into()))
            },
            |&(day, second, east)| {
                let time = FixedOffset::east_opt(east)?.from_local_datetime(&local(day, second)?);
                Some(time.single()?.naive_utc())
            },
        )
        .fails_on((first, 0, 1)),
        // Fixed in 0.4.27. Any format must print or give an error.
        Bug::function(
            "chrono 0.4.24",
            "formatting `%#z` panics",
            domain!((any::<i32>(), regex("(%[-_0#.:]?[A-Za-z]|[ ,/:-]){0,10}"))),
            |_| true,
            |(second, format)| {
                let time = chrono24::Utc.timestamp_opt((*second).into(), 0).unwrap();
                let _ = write!(String::new(), "{}", time.format(format));
                true
            },
        )
        .fails_on((0, String::from("%#z"))),
    ]
}

fn local(day: i32, second: i32) -> Option<NaiveDateTime> {
    let midnight = NaiveDate::from_num_days_from_ce_opt(day)?.and_hms_opt(0, 0, 0)?;
    Some(midnight + Duration::seconds(second.into()))
}
