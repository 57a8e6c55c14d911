//! Finds where a game panicked when it logged nothing, and all that the browser saw was a trap.
//!
//! A call that leads to a panic is given the address of a `core::panic::Location`: a file's name, a line and a column.
//! The trap's stack has the offset of each call in the module, and the address is a constant just before it.

use wasmparser::{DataKind, FunctionBody, Operator, Parser, Payload};

/// As in `src/main.rs:7:5`.
pub fn place_of_panic(stack: &str, module: &[u8]) -> Option<String> {
    // Any other trap is no panic, and a place on its stack is that of one that did not happen.
    stack.contains("unreachable").then_some(())?;
    let (mut bodies, mut segments) = (Vec::new(), Vec::new());
    for payload in Parser::new(0).parse_all(module).map_while(Result::ok) {
        match payload {
            Payload::CodeSectionEntry(body) => bodies.push(body),
            Payload::DataSection(section) => segments.extend(section.into_iter().flatten().filter_map(|segment| {
                let DataKind::Active { offset_expr, .. } = segment.kind else { return None };
                Some((constant(&offset_expr.get_operators_reader().read().ok()?)?, segment.data))
            })),
            _ => {}
        }
    }
    let frames = stack
        .split("]:0x")
        .skip(1)
        .filter_map(|rest| usize::from_str_radix(rest.split(|next: char| !next.is_ascii_hexdigit()).next()?, 16).ok());
    let mut arguments = frames.flat_map(|call| {
        bodies
            .iter()
            .find(|body| body.range().contains(&call))
            .and_then(|body| constants_before(body, call))
            .unwrap_or_default()
    });
    arguments.find_map(|address| location(&segments, address))
}

fn constant(operator: &Operator) -> Option<usize> {
    if let Operator::I32Const { value } = operator { Some(*value as u32 as usize) } else { None }
}

/// The constants between the call at an offset and the call or the end of a block before it, the last first.
fn constants_before(body: &FunctionBody, call: usize) -> Option<Vec<usize>> {
    let mut constants = Vec::new();
    for (operator, offset) in body.get_operators_reader().ok()?.into_iter_with_offsets().map_while(Result::ok) {
        match operator {
            Operator::Call { .. } if offset == call => return Some(constants),
            Operator::Call { .. } | Operator::CallIndirect { .. } | Operator::End => constants.clear(),
            other => constants.splice(..0, constant(&other)).for_each(drop),
        }
    }
    None
}

fn location(segments: &[(usize, &[u8])], address: usize) -> Option<String> {
    const LONGEST_NAME: usize = 500;
    // wasm-opt leaves runs of zeros out of the segments.
    let byte =
        |at: usize| segments.iter().find_map(|(start, bytes)| bytes.get(at.checked_sub(*start)?).copied()).unwrap_or(0);
    let word = |index: usize| u32::from_le_bytes(std::array::from_fn(|part| byte(address + 4 * index + part))) as usize;
    let [name, length, line, column] = [0, 1, 2, 3].map(word);
    let file = String::from_utf8((name..name + length.min(LONGEST_NAME)).map(byte).collect()).ok()?;
    let file = file.trim_end_matches('\0');
    (file.ends_with(".rs") && line > 0).then(|| format!("{file}:{line}:{column}"))
}
