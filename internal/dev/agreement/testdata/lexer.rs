//! A macro that prints the tokens that rustc's lexer gave it, for rust_test.go.

extern crate proc_macro;

use proc_macro::{Span, TokenStream, TokenTree};

const KEYWORDS: &str = "as async await break const continue crate dyn else enum extern fn for if impl in let loop match \
    mod move mut pub ref return self Self static struct super trait type unsafe use where while";
const CONTEXTUAL: &str = "auto default macro_rules raw safe union";

#[proc_macro]
pub fn print_tokens(tokens: TokenStream) -> TokenStream {
    let mut after_dollar = false;
    for token in tokens {
        let text = token.span().source_text().unwrap_or_default();
        let among = |words: &str| words.split(' ').any(|word| word == text);
        match &token {
            // A documentation comment arrives as an attribute.
            _ if text.starts_with("//") || text.starts_with("/*") => {}
            TokenTree::Group(group) => {
                print(group.span_open(), "other");
                print_tokens(group.stream());
                print(group.span_close(), "other");
            }
            TokenTree::Literal(_) if text.starts_with(|c: char| c.is_ascii_digit()) => print(token.span(), "number"),
            TokenTree::Literal(_) => print(token.span(), "string"),
            _ if after_dollar || among(CONTEXTUAL) => print(token.span(), "contextual"),
            _ if among(KEYWORDS) => print(token.span(), "keyword"),
            _ => print(token.span(), "other"),
        }
        after_dollar = text == "$";
    }
    TokenStream::new()
}

fn print(span: Span, kind: &str) {
    let end = span.end();
    println!("{} {} {} {} {kind}", span.line(), span.column(), end.line(), end.column());
}
