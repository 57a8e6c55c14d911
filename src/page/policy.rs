//! The page's Content-Security-Policy.

use crate::bundle::Glue;
use crate::plan::Plan;

/// A policy that allows no host but those that the user named.
///
/// Scripts are allowed as `'unsafe-inline'`: hashes would break `onclick=`, and add nothing against requests.
pub fn policy(plan: &Plan, glue: Glue) -> String {
    let hosts: String = plan.allowed.iter().map(|host| format!(" {}", host.csp_source())).collect();
    let default = if hosts.is_empty() { " 'none'" } else { &hosts };
    let mut policy = format!(
        "default-src{default};script-src 'unsafe-inline' 'wasm-unsafe-eval'{hosts};style-src 'unsafe-inline'{hosts};\
         img-src data: blob:{hosts}"
    );
    if glue != Glue::Kit || plan.template.is_some() {
        for directive in ["font-src", "media-src", "connect-src"] {
            policy += &format!(";{directive} data: blob:{hosts}");
        }
    }
    policy
}
