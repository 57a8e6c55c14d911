//! The page's Content-Security-Policy.

use crate::plan::Plan;

/// A policy that allows no host but those that the user named. The kit's own page gets only what it uses; any other
/// may load whatever lies within it.
///
/// Scripts are allowed as `'unsafe-inline'`: hashes would break `onclick=`, and add nothing against requests.
pub fn policy(plan: &Plan, is_stock: bool, evaluates: bool) -> String {
    let hosts: String = plan.allowed.iter().map(|host| format!(" {}", host.csp_source())).collect();
    if is_stock && hosts.is_empty() {
        return "default-src 'none';script-src 'unsafe-inline' 'wasm-unsafe-eval';style-src 'unsafe-inline';\
                img-src data: blob:"
            .to_owned();
    }
    let eval = if evaluates { " 'unsafe-eval'" } else { "" };
    format!("default-src data: blob: 'unsafe-inline' 'wasm-unsafe-eval'{eval}{hosts}")
}
