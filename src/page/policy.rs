//! The page's Content-Security-Policy.

use crate::settings::Exceptions;

/// A policy that allows no host but those that the user named. The kit's own page gets only what it uses; any other
/// may load whatever lies within it, and make code from text, which is no request.
///
/// Scripts are allowed as `'unsafe-inline'`: hashes would break `onclick=`, and add nothing against requests.
pub fn policy(exceptions: &Exceptions, is_self_contained: bool) -> String {
    let mut hosts: String = exceptions.allow_host.iter().map(|host| format!(" {}", host.csp_source())).collect();
    // A policy cannot name one file without naming its host, which is not known.
    if !exceptions.allow_file.is_empty() {
        hosts += " 'self'";
    }
    if is_self_contained && hosts.is_empty() {
        return "default-src 'none';script-src 'unsafe-inline' 'wasm-unsafe-eval';style-src 'unsafe-inline';\
                img-src data: blob:"
            .to_owned();
    }
    format!("default-src data: blob: 'unsafe-inline' 'wasm-unsafe-eval' 'unsafe-eval'{hosts}")
}
