//! Every accepted request ends in one answer at each destination, whatever fails.

mod deadlines;
mod dismissals;
mod failures;
mod formats;
mod killed;
mod panics;
mod posts;
mod repeats;
mod serve;
mod simulation;
mod walk;
mod world;
