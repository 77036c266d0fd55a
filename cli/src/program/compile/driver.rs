//! What is compiled along with a C++ source that is not run as it stands.

use std::ffi::OsString;
use std::path::Path;

use super::tool::Tool;
use super::{Entry, Language, Unit};
use crate::program::ProgramError;
use crate::program::cache::{Built, cached, stored, write};
use crate::program::function::{Code, Signature};

const CALL_FUNCTION: &str = include_str!("../runners/call_function.hpp");
const STAND_IN: [(&str, &str); 2] = [
    ("testlib.h", include_str!("../runners/testlib_stand_in.hpp")),
    ("stand_in.cpp", include_str!("../runners/testlib_stand_in.cpp")),
];
const STAND_IN_OBJECT: &str = "stand_in.o";

/// Arguments for the compiler: before the source, after it, and for the linker.
#[derive(Default)]
pub(super) struct Driver {
    pub(super) before: Vec<OsString>,
    pub(super) after: Vec<OsString>,
    pub(super) objects: Vec<OsString>,
    _built: Vec<Built>,
}

impl Driver {
    pub(super) fn of(unit: &Unit<'_>, compiler: &Tool) -> Result<Driver, ProgramError> {
        match &unit.function {
            Some(function) => Driver::calling(unit, function),
            None if unit.options.entry == Entry::Asking => Driver::standing_in(unit, compiler),
            None => Ok(Driver::default()),
        }
    }

    fn calling(
        unit: &Unit<'_>,
        Signature { name, parameters }: &Signature,
    ) -> Result<Driver, ProgramError> {
        let has_class = Code::new(&unit.text, Language::Cpp).has_class_solution();
        let function = if has_class { format!("&Solution::{name}") } else { name.clone() };
        let main =
            format!("#undef main\nsigned main() {{ return twincheck::call({function}); }}\n");
        let files = [("twincheck_call.hpp", CALL_FUNCTION), ("twincheck_main.cpp", &main)];
        let [header, main] = files.map(|(name, text)| {
            stored(name, text.as_bytes()).map(|folder| (folder.path().join(name), folder))
        });
        let (header, main) = (header?, main?);

        let types = |prefix: &str| {
            (0..*parameters).map(|at| format!("{prefix}T{at}")).collect::<Vec<_>>().join(",")
        };
        let mut before = vec![
            format!("-DTWINCHECK_TYPES={}", types("class ")).into(),
            format!("-DTWINCHECK_PARAMETERS={}", types("")).into(),
        ];
        before.extend(
            (has_class || !unit.text.contains("#include")).then(|| "-DTWINCHECK_PRELUDE".into()),
        );
        before.extend(["-include".into(), header.0.into(), "-include".into()]);
        Ok(Driver {
            before,
            after: vec![main.0.into()],
            objects: Vec::new(),
            _built: vec![header.1, main.1],
        })
    }

    fn standing_in(unit: &Unit<'_>, compiler: &Tool) -> Result<Driver, ProgramError> {
        let [(header, _), (source, _)] = STAND_IN;
        let build = |folder: &Path| {
            STAND_IN.iter().try_for_each(|(name, text)| write(&folder.join(name), text))?;
            let mut command = compiler.command();
            command
                .args(["-std=gnu++11", "-O1", "-w", "-c", source, "-o", STAND_IN_OBJECT])
                .current_dir(folder);
            unit.step(&mut command, &folder.join(source)).map(drop)
        };
        let built = cached(
            &[STAND_IN[0].1, STAND_IN[1].1, &compiler.identity()].map(str::as_bytes),
            STAND_IN_OBJECT,
            build,
        )?;
        // At -Og no call is copied, so each read keeps one site. The header's guard shuts out the real one.
        let mut before =
            Vec::from(["-Og", "-fsanitize-coverage=trace-cmp", "-I"].map(OsString::from));
        before.extend([built.path().into(), "-include".into(), built.path().join(header).into()]);
        Ok(Driver {
            before,
            after: Vec::new(),
            objects: vec![built.path().join(STAND_IN_OBJECT).into()],
            _built: vec![built],
        })
    }
}
