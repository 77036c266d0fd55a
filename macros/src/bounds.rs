//! What the parameters of a generic type must be, for its fields to be drawn.
//!
//! To ask `Any` of each field's whole type would send the compiler round in circles on a recursive one.

use syn::visit::{self, Visit};
use syn::{
    GenericArgument, Generics, Ident, PathArguments, Type, TypePath, WherePredicate, parse_quote,
};

pub(crate) fn with_bounds<'a>(
    name: &Ident,
    generics: &Generics,
    fields: impl Iterator<Item = &'a Type>,
) -> Generics {
    let parameters = generics.type_params().map(|parameter| parameter.ident.clone()).collect();
    let mut needs = Needs { name: name.clone(), parameters, found: Vec::new() };
    let mut generics = generics.clone();
    if !needs.parameters.is_empty() {
        fields.for_each(|field| needs.visit_type(field));
        needs.found.push(parse_quote!(Self: ::twincheck::Input));
        generics.make_where_clause().predicates.extend(needs.found);
    }
    generics
}

struct Needs {
    name: Ident,
    parameters: Vec<Ident>,
    found: Vec<WherePredicate>,
}

impl Visit<'_> for Needs {
    fn visit_type_path(&mut self, path: &TypePath) {
        let segments = &path.path.segments;
        let (Some(first), Some(last)) = (segments.first(), segments.last()) else { return };
        if first.ident == self.name {
            return;
        }
        if path.qself.is_some() || self.parameters.contains(&first.ident) {
            return self.found.push(parse_quote!(#path: ::twincheck::generate::Any));
        }
        if let PathArguments::AngleBracketed(arguments) = &last.arguments
            && let Some(GenericArgument::Type(held)) = arguments.args.first()
        {
            self.found.push(match &*last.ident.to_string() {
                "PhantomData" => {
                    return self.found.push(parse_quote!(#path: ::twincheck::generate::Any));
                }
                "HashSet" | "HashMap" => parse_quote!(#held: ::std::cmp::Eq + ::std::hash::Hash),
                "BTreeSet" | "BTreeMap" | "BinaryHeap" => parse_quote!(#held: ::std::cmp::Ord),
                "Range" | "RangeInclusive" => parse_quote!(#held: ::std::cmp::PartialOrd),
                _ => return visit::visit_type_path(self, path),
            });
        }
        visit::visit_type_path(self, path);
    }
}
