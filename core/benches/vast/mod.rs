//! The largest legal maps, of the kinds that are dearest to play on.

pub(crate) struct Kind {
    pub(crate) name: &'static str,
    /// Rows and columns, at full size and at a tenth of it.
    pub(crate) sizes: [(usize, usize); 2],
    /// Whether the tile at a row and a column blocks, on a map of so many rows and columns.
    blocks: fn(usize, usize, (usize, usize)) -> bool,
}

const SQUARE: [(usize, usize); 2] = [(255, 255), (81, 81)];
const LONG: [(usize, usize); 2] = [(5, 13098), (5, 1310)];
const TALL: [(usize, usize); 2] = [(10916, 5), (1092, 5)];

pub(crate) const KINDS: [Kind; 11] = [
    Kind { name: "open", sizes: SQUARE, blocks: |_, _, _| false },
    Kind { name: "pillars", sizes: SQUARE, blocks: |y, x, _| y % 8 == 0 && x % 8 == 0 },
    Kind { name: "long", sizes: LONG, blocks: |_, _, _| false },
    Kind { name: "tall", sizes: TALL, blocks: |_, _, _| false },
    Kind { name: "half-hidden", sizes: SQUARE, blocks: |y, _, (rows, _)| y == rows / 2 },
    Kind { name: "half-ajar", sizes: SQUARE, blocks: |y, x, (rows, _)| y == rows / 2 && x != 9 },
    Kind { name: "long-ajar", sizes: LONG, blocks: |y, x, _| y == 2 && x != 9 },
    Kind { name: "tall-ajar", sizes: TALL, blocks: |y, x, _| x == 2 && y != 9 },
    Kind { name: "rubble-2", sizes: SQUARE, blocks: |y, x, _| is_rubble(y, x, 2) },
    Kind { name: "rubble-8", sizes: SQUARE, blocks: |y, x, _| is_rubble(y, x, 8) },
    Kind { name: "rubble-25", sizes: SQUARE, blocks: |y, x, _| is_rubble(y, x, 25) },
];

/// So many tiles in a hundred, scattered, except on a clear lane every 16 rows.
fn is_rubble(row: usize, column: usize, percent: u64) -> bool {
    let mut hash = (row << 16 | column) as u64;
    for _ in 0..2 {
        hash = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^= hash >> 32;
    }
    row % 16 != 15 && hash % 100 < percent
}

pub(crate) fn text(kind: &Kind, size @ (rows, columns): (usize, usize)) -> String {
    let tile = |row: usize, column: usize| {
        let is_edge = row.is_multiple_of(rows - 1) || column.is_multiple_of(columns - 1);
        if is_edge || (kind.blocks)(row, column, size) { '+' } else { '.' }
    };
    (0..rows)
        .flat_map(|row| (0..columns).map(move |column| tile(row, column)).chain(['\n']))
        .collect()
}
