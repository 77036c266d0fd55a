//! `#[derive(Any)]`, which twincheck exports as `generate::Any`.

mod bounds;

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, Fields, Index, Result, parse_macro_input};

/// Implements `generate::Any` for a struct or an enum, which may be generic and recursive. The type must also be
/// `Clone` and `Debug`.
///
/// Each field is drawn by `any`, or by the generator in its `#[any(..)]`. A recursion always ends, and a value
/// shrinks toward the first variant that holds no other derived type. The trait `generate::Any` has an example.
#[proc_macro_derive(Any, attributes(any))]
pub fn derive_any(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(&parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let refusal = |why: &str| Err(Error::new_spanned(name, format!("cannot derive `Any`: {why}")));
    let mut attributes = Vec::from_iter(&input.attrs);
    let variants: Vec<(TokenStream, &Fields)> = match &input.data {
        _ if input.generics.lifetimes().next().is_some() => {
            return refusal("an input must own its data");
        }
        Data::Union(_) => return refusal("it is a union"),
        Data::Enum(data) if data.variants.is_empty() => return refusal("it has no variant"),
        Data::Struct(data) => vec![(quote!(Self), &data.fields)],
        Data::Enum(data) => {
            attributes.extend(data.variants.iter().flat_map(|variant| &variant.attrs));
            data.variants
                .iter()
                .map(|syn::Variant { ident, fields, .. }| (quote!(Self::#ident), fields))
                .collect()
        }
    };
    if let Some(misplaced) =
        attributes.into_iter().find(|attribute| attribute.path().is_ident("any"))
    {
        return Err(Error::new_spanned(misplaced, "`#[any(..)]` goes on a field"));
    }

    let drawn_by_any = variants
        .iter()
        .flat_map(|(_, fields)| *fields)
        .filter(|field| own_generator(field).is_none());
    let generics = bounds::with_bounds(name, &input.generics, drawn_by_any.map(|field| &field.ty));
    let (parameters, arguments, conditions) = generics.split_for_impl();
    let variants =
        variants.iter().map(|(path, fields)| variant(path, fields)).collect::<Result<Vec<_>>>()?;
    Ok(quote! {
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #parameters ::twincheck::generate::Any for #name #arguments #conditions {
            fn generator() -> impl ::twincheck::Generator<Input = Self> {
                ::twincheck::__private::derived::<Self>(|| ::std::vec![#(#variants),*])
            }
        }
    })
}

fn own_generator(field: &Field) -> Option<Result<TokenStream>> {
    let attribute = field.attrs.iter().find(|attribute| attribute.path().is_ident("any"))?;
    Some(attribute.parse_args())
}

/// The generators of a variant's fields, how to draw it from those, and how to work out its choices.
fn variant(path: &TokenStream, fields: &Fields) -> Result<TokenStream> {
    let generator = |field: &Field| {
        let of = &field.ty;
        let inputs = own_generator(field)
            .unwrap_or_else(|| Ok(quote!(<#of as ::twincheck::generate::Any>::generator())))?;
        Ok(quote_spanned!(of.span()=> ::twincheck::__private::field::<#of>(#inputs)))
    };
    let generators = fields.iter().map(generator).collect::<Result<Vec<_>>>()?;
    let members = Vec::from_iter(fields.members());
    let places = Vec::from_iter((0..members.len()).map(Index::from));
    let values = Vec::from_iter((0..members.len()).map(|place| format_ident!("__field_{place}")));
    Ok(quote! {
        ::twincheck::__private::Variant::<Self>::new(
            (#(#generators,)*),
            |__fields, __draw, __site| ::std::option::Option::Some(#path {
                #(#members: ::twincheck::Generator::draw_at(&__fields.#places, __draw, __site.part(#places))?,)*
            }),
            |__fields, __input, __values| match __input {
                #path { #(#members: #values,)* } => ::std::option::Option::Some(
                    true #(&& ::twincheck::Generator::write_choices(&__fields.#places, #values, __values))*
                ),
                #[allow(unreachable_patterns)]
                _ => ::std::option::Option::None,
            },
        )
    })
}
