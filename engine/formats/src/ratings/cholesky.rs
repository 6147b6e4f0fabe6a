//! Inverting a symmetric, positive definite matrix.

/// Rows are worked on this many at a time, so that each other row is read from memory once for all.
const BLOCK: usize = 16;

/// Row `i` holds columns `0..=i`.
pub(super) type Triangle = Vec<Vec<f64>>;

/// Over the shorter of the two. The separate sums let the compiler use vector instructions.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

pub(super) fn invert(mut matrix: Triangle) -> Triangle {
    let size = matrix.len();
    let blocks = || (0..size).step_by(BLOCK).map(|first| first..size.min(first + BLOCK));
    // In place, the factor L of L * L'.
    for block in blocks() {
        for j in 0..block.end {
            for i in block.start.max(j)..block.end {
                let rest = matrix[i][j] - dot(&matrix[i][..j], &matrix[j][..j]);
                matrix[i][j] = if i == j { rest.sqrt() } else { rest / matrix[j][j] };
            }
        }
    }
    // The columns of L's inverse, each from the diagonal down.
    let mut columns: Vec<Vec<f64>> = (0..size).map(|j| Vec::with_capacity(size - j)).collect();
    for block in blocks() {
        for (i, row) in matrix.iter().enumerate().skip(block.start) {
            for j in block.start..block.end.min(i + 1) {
                let rest = f64::from(i == j) - dot(&row[j..i], &columns[j]);
                columns[j].push(rest / row[i]);
            }
        }
    }
    for block in blocks() {
        for j in 0..block.end {
            for i in block.start.max(j)..block.end {
                matrix[i][j] = dot(&columns[i], &columns[j][i - j..]);
            }
        }
    }
    matrix
}
