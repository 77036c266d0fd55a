//! Go. It is linked statically, so no fork server can be loaded beside it; but it starts quickly.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use super::tool::Tool;
use super::{Launch, Unit};
use crate::program::ProgramError;
use crate::program::cache::{cached, write};

/// `go` passes over a file with a name such as `a_test.go`, so it gets a copy.
const SOURCE: &str = "main.go";

pub(super) fn build(unit: &Unit<'_>) -> Result<Launch, ProgramError> {
    let go = Tool::find(None, &["go"], "install Go, or pass a command with --run")?;
    let (product, source) = (format!("program{EXE_SUFFIX}"), Path::new(".").join(SOURCE));
    let settings = unit.step(
        go.command().args(["env", "GOVERSION", "GOOS", "GOARCH", "GOAMD64", "GOFLAGS"]),
        &source,
    )?;
    let settings = format!("{} {settings} {:?}", go.identity(), unit.options.flags);
    let compile = |folder: &Path| {
        write(&folder.join(SOURCE), &unit.text)?;
        let mut command = go.command();
        command.current_dir(folder).envs([
            ("CGO_ENABLED", "0"),
            ("GO111MODULE", "off"),
            ("GOTOOLCHAIN", "local"),
        ]);
        command.args(["build", "-trimpath", "-o", &product]).args(&unit.options.flags).arg(SOURCE);
        unit.step(&mut command, &source).map(drop)
    };
    let built = cached(&[&unit.text, &settings].map(|part| part.as_bytes()), &product, compile)?;
    Ok(Launch {
        cold: vec![built.path().join(product).into()],
        aliases: vec![(format!("./{SOURCE}"), unit.name())],
        _built: vec![built],
        ..Launch::default()
    })
}
