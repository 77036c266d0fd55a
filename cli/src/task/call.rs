//! `--call`: programs that are functions, and take their arguments from the spec.

use anyhow::{Context, ensure};

use crate::program::Signature;
use crate::program::function::pattern;
use crate::spec::{Argument, Inputs, Instance};

pub(crate) struct Call {
    pub(crate) signature: Signature,
    spec: Inputs,
    arguments: Vec<Argument>,
}

impl Call {
    /// `text` is as in `best(nums, k)`, or `merge([l, r])` for a list of pairs.
    pub(crate) fn parse(text: &str, spec: Option<&Inputs>) -> anyhow::Result<Call> {
        const NAME: &str = r"\s*[\p{L}_]\w*\s*";
        let argument = format!(r"{NAME}|\s*\[{NAME}(?:,{NAME})*\]\s*");
        let call = pattern(&format!(r"^({NAME})\(((?:{argument})(?:,(?:{argument}))*)\)\s*$"));
        let found = call
            .captures(text)
            .context("--call takes a function and names from the spec, as in 'best(nums, k)'")?;
        let spec = spec.context("--call takes its arguments from a spec; give one with --input")?;
        let arguments: Vec<Argument> = (pattern(&argument).find_iter(&found[2]))
            .map(|found| spec.argument(found.as_str().trim()))
            .collect::<Result<_, _>>()
            .context("in --call")?;
        ensure!(!arguments.is_empty(), "--call needs an argument");
        let signature = Signature { name: found[1].trim().to_owned(), parameters: arguments.len() };
        Ok(Call { signature, spec: spec.clone(), arguments })
    }

    /// What a driver reads.
    pub(crate) fn case(&self, input: &Instance) -> String {
        format!("[{}]\n", self.spec.values_of(&self.arguments, input))
    }

    pub(crate) fn shown(&self, input: &Instance) -> String {
        format!("{}({})", self.signature.name, self.spec.values_of(&self.arguments, input))
    }
}
