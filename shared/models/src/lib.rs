//! Model providers for reqreview.
