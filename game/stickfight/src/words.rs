//! Tables of text. One string with a row a line is far smaller in the module than an array of strings.

/// The cell at a row and a column of a table whose columns are parted by `|`, or nothing.
pub fn cell(table: &'static str, row: usize, column: usize) -> &'static str {
    let (mut at, mut start) = ((0, 0), 0);
    for (index, byte) in table.bytes().enumerate() {
        if byte == b'|' || byte == b'\n' {
            if at == (row, column) {
                return table.get(start..index).unwrap_or_default();
            }
            at = if byte == b'|' { (at.0, at.1 + 1) } else { (at.0 + 1, 0) };
            start = index + 1;
        }
    }
    ""
}
