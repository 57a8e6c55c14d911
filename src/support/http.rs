//! Answers a request on one of the tool's loopback servers.

use std::io::{self, Read, Write};

use tiny_http::{HTTPVersion, Method, Request, Response};

/// Answers in HTTP/1.0, so that the browser closes the connection. Where several arrive at once, tiny_http may leave one
/// waiting until another ends, and it lets no `Connection: close` be sent.
pub fn respond(request: Request, response: Response<impl Read>) -> io::Result<()> {
    let is_head = *request.method() == Method::Head;
    let mut writer = request.into_writer();
    response.raw_print(&mut writer, HTTPVersion(1, 0), &[], is_head, None)?;
    writer.flush()
}
