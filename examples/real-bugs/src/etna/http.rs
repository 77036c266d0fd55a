//! Parsing HTTP.

use crate::harness::{Bug, domain};
use crate::references::token;

pub fn bugs() -> Vec<Bug> {
    vec![
        // Fixed in 1.9.0. The answer says whether the method is a slice of the input.
        Bug::function(
            "httparse 1.8.0",
            "the method is not borrowed from the input",
            domain!(regex("(GET|HEAD|POST|PUT|DELETE|CONNECT|OPTIONS|TRACE|PATCH) /[a-z/]{0,20}")),
            |start| Some((start.split(' ').next()?.to_owned(), true)),
            |start| {
                let text = format!("{start} HTTP/1.1\r\n\r\n");
                method(&text).map(|it| (it.to_owned(), it.as_ptr() == text.as_ptr()))
            },
        ),
        // Fixed in 1.10.0.
        Bug::function(
            "httparse 1.8.0",
            "a method need not be a token",
            domain!(regex("[ -~]{0,20}")),
            |name| token(name),
            |name| method(&format!("{name} / HTTP/1.1\r\n\r\n")).map(str::to_owned),
        ),
    ]
}

fn method(text: &str) -> Option<&str> {
    let mut request = httparse18::Request::new(&mut []);
    request.parse(text.as_bytes()).ok()?;
    request.method
}
