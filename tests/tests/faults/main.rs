//! Every accepted request ends in one answer at each destination, whatever fails.

mod deadlines;
mod failures;
mod formats;
mod killed;
mod panics;
mod posts;
mod repeats;
mod serve;
mod simulation;
mod world;
