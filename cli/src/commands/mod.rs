pub mod doctor;
pub mod eval;
pub mod review;
pub mod rules;
pub mod serve;
pub mod setup;
