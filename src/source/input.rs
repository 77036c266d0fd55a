//! Inputs whose type is erased.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use crate::choice::Trace;

/// An input or an answer of any type.
pub trait Value: Any + Debug + Send + Sync {}

impl<T: Any + Debug + Send + Sync> Value for T {}

impl dyn Value {
    /// # Panics
    /// If it is of another type, which means that it belongs to another problem.
    pub fn get<T: Any>(&self) -> &T {
        (self as &dyn Any).downcast_ref().unwrap_or_else(|| wrong_type())
    }
}

#[cold]
fn wrong_type() -> ! {
    panic!("this value was made for another problem")
}

/// An input as the engine carries it. It is cheap to clone.
///
/// It is not `Debug`, so that it cannot be mistaken for the [`Value`] inside it.
#[derive(Clone)]
pub struct DynInput {
    value: Arc<dyn Value>,
    /// The size that it was drawn at, if its generator cannot tell that from the value.
    pub(super) size: Option<usize>,
    /// The bytes that rebuild it, if it comes from a strategy or an `Arbitrary` type.
    recipe: Option<Arc<[u8]>>,
}

impl DynInput {
    pub fn new(value: impl Value) -> DynInput {
        DynInput { value: Arc::new(value), size: None, recipe: None }
    }

    pub(crate) fn with_recipe(self, recipe: &[u8]) -> DynInput {
        DynInput { recipe: Some(recipe.into()), ..self }
    }

    pub fn value(&self) -> &dyn Value {
        &*self.value
    }

    pub fn get<T: Any>(&self) -> &T {
        self.value().get()
    }

    pub(crate) fn recipe(&self) -> &[u8] {
        self.recipe.as_deref().unwrap_or_default()
    }
}

/// An input, with the trace that it was drawn from if that is known.
#[derive(Clone)]
pub struct Traced {
    pub input: DynInput,
    pub trace: Option<Trace>,
}

impl From<DynInput> for Traced {
    fn from(input: DynInput) -> Self {
        Traced { input, trace: None }
    }
}
