//! Input files that several tests share.

/// 600 KB that take the PDF library 2 GB: it copies one stream for each entry of the index.
pub fn greedy_pdf() -> String {
    let stream = "a".repeat(500_000);
    let body =
        format!("%PDF-1.4\n1 0 obj\n<</Length 500000>>\nstream\n{stream}\nendstream\nendobj\n");
    let (index, start) = ("0000000009 00000 n \n".repeat(4_000), body.len());
    format!("{body}xref\n1 4000\n{index}trailer\n<</Size 1>>\nstartxref\n{start}\n%%EOF")
}
