//! The providers against the fake model service, over real HTTP.

mod compatible;
mod contract;
mod rig;
