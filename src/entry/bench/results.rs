//! What a problem's benchmarks came to, in words and as JSON.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value, json};

use super::inputs::Work;
use crate::problem::DynProblem;
use crate::speed::growth::Curve;
use crate::speed::table_and_plot;
use crate::store;

/// One workload.
#[derive(Default)]
pub(super) struct Timed {
    pub(super) name: String,
    /// One for each solver, the reference first.
    pub(super) curves: Vec<Curve>,
    /// By size.
    pub(super) work: Vec<(usize, Work)>,
    pub(super) warnings: Vec<String>,
}

/// A solver's slowest input, or its worst against the reference.
pub(super) struct Extreme {
    pub(super) solver: String,
    pub(super) is_against_reference: bool,
    /// Its seconds, or its speed-up. `None` if it failed.
    pub(super) figure: Option<f64>,
    pub(super) size: usize,
    pub(super) saved: Option<PathBuf>,
    pub(super) account: String,
}

/// A speed-up that is expected, and what came of it.
pub(super) struct Promise {
    pub(super) solver: String,
    pub(super) workload: String,
    pub(super) size: usize,
    pub(super) expected: f64,
    pub(super) measured: f64,
}

impl Promise {
    pub(super) fn is_kept(&self) -> bool {
        self.measured >= self.expected
    }
}

pub(super) struct Results {
    problem: String,
    pub(super) workloads: Vec<Timed>,
    pub(super) extremes: Vec<Extreme>,
    pub(super) promises: Vec<Promise>,
}

/// A folder beside the build. A benchmark's executable is `PROFILE/deps/NAME`, somewhere in the target folder.
pub(super) fn beside_the_build(name: &str) -> PathBuf {
    let profile =
        env::current_exe().ok().and_then(|program| Some(program.parent()?.parent()?.to_owned()));
    profile.unwrap_or_default().join(name)
}

impl Timed {
    fn speedup(&self, size: usize, seconds: f64) -> Option<f64> {
        Some(self.curves[0].at(size)?.seconds / seconds)
    }

    fn work_at(&self, size: usize) -> Option<Work> {
        self.work.iter().find(|(own, _)| *own == size).map(|(_, work)| *work)
    }

    /// That of the fastest solver at `size`.
    fn throughput(&self, size: usize) -> Option<String> {
        let seconds = self
            .curves
            .iter()
            .filter_map(|curve| curve.at(size))
            .map(|point| point.seconds)
            .reduce(f64::min)?;
        let Work { amount, is_bytes } = self.work_at(size)?;
        let (rate, prefixes) = (amount / seconds, ["", "k", "M", "G", "T"]);
        let power = (rate.log10() / 3.0).clamp(0.0, 4.0) as usize;
        Some(format!(
            "{:.1} {}{}/s",
            rate / 1000_f64.powi(power as i32),
            prefixes[power],
            if is_bytes { "B" } else { "elem" }
        ))
    }

    fn summary(&self) -> String {
        let mut curves = self.curves.clone();
        for point in curves[1..].iter_mut().flat_map(|curve| &mut curve.points) {
            point.remark = self
                .speedup(point.size, point.seconds)
                .map_or_else(String::new, |factor| format!("({factor:.1}×)"));
        }
        curves.retain(|curve| !curve.points.is_empty());
        let table =
            table_and_plot(&curves, Some(("Best throughput", &|size| self.throughput(size))));
        let warnings =
            String::from_iter(self.warnings.iter().map(|warning| format!("warning: {warning}\n")));
        format!("\n{}\n\n{table}{warnings}", self.name)
    }

    fn json(&self) -> Value {
        let times = self
            .curves
            .iter()
            .flat_map(|curve| curve.points.iter().map(move |point| (&curve.name, point)))
            .map(|(solver, point)| {
                let work = self.work_at(point.size);
                json!({
                    "solver": solver,
                    "size": point.size,
                    "seconds": point.seconds,
                    "speedup": self.speedup(point.size, point.seconds),
                    "throughput": work.map(|work| work.amount / point.seconds),
                    "unit": work.map(|work| if work.is_bytes { "bytes" } else { "elements" }),
                })
            });
        json!({ "name": self.name, "times": Vec::from_iter(times), "warnings": self.warnings })
    }
}

impl Results {
    pub(super) fn new(problem: &DynProblem) -> Results {
        Results {
            problem: problem.name.clone(),
            workloads: Vec::new(),
            extremes: Vec::new(),
            promises: Vec::new(),
        }
    }

    /// Writes the JSON, and gives the text.
    pub(super) fn saved_summary(&self) -> String {
        let mut text = String::from_iter(self.workloads.iter().map(Timed::summary));
        for (is_against_reference, title) in
            [(false, "The slowest inputs found"), (true, "The worst inputs against the reference")]
        {
            let extremes = self
                .extremes
                .iter()
                .filter(|extreme| extreme.is_against_reference == is_against_reference);
            let lines = String::from_iter(
                extremes.map(|extreme| format!("{}: {}\n", extreme.solver, extreme.account)),
            );
            text.extend(
                (!lines.is_empty()).then(|| format!("\n{title} for {}\n{lines}", self.problem)),
            );
        }
        text.push('\n');
        for promise @ Promise { solver, workload, size, expected, measured } in &self.promises {
            let verdict = if promise.is_kept() { "ok" } else { "TOO SLOW" };
            text += &format!(
                "{verdict}: `{solver}` is {measured:.2}× as fast as the reference on {workload} at size {size}; {expected}× is expected\n"
            );
        }
        let folder = beside_the_build("twincheck-bench");
        let path = folder.join(store::file_name(&self.problem) + ".json");
        match fs::create_dir_all(&folder)
            .and_then(|()| fs::write(&path, format!("{:#}\n", self.json())))
        {
            Ok(()) => text + &format!("As JSON: {}\n", path.display()),
            Err(error) => text + &format!("warning: cannot write {}: {error}\n", path.display()),
        }
    }

    fn json(&self) -> Value {
        let extremes = |is_against_reference: bool, figure: &str| {
            let extremes = self
                .extremes
                .iter()
                .filter(|extreme| extreme.is_against_reference == is_against_reference);
            Vec::from_iter(extremes.map(|extreme| {
                let saved = extreme.saved.as_ref().map(|path| path.to_string_lossy());
                json!({ "solver": extreme.solver, figure: extreme.figure, "size": extreme.size, "saved": saved })
            }))
        };
        let promises = self.promises.iter().map(|promise @ Promise { solver, workload, size, expected, measured }| {
            json!({ "solver": solver, "workload": workload, "size": size, "expected": expected, "measured": measured, "kept": promise.is_kept() })
        });
        json!({
            "problem": self.problem,
            "workloads": Vec::from_iter(self.workloads.iter().map(Timed::json)),
            "slowest": extremes(false, "seconds"),
            "worst": extremes(true, "speedup"),
            "promises": Vec::from_iter(promises),
        })
    }
}
