//! The product as its users meet it: real processes, sockets and files.
#![allow(clippy::unwrap_used)]

mod about;
mod allowances;
mod backups;
mod bots;
mod circles;
#[cfg(feature = "postgres-tests")]
mod cluster;
mod deploy;
mod disk;
mod endings;
mod events;
mod fair;
mod faults;
mod finding;
mod fixture;
mod fixture_files;
mod hangup;
mod http;
mod https;
mod knight;
mod layers;
mod limits;
mod misdated;
mod monitoring;
mod pages;
mod pictures;
mod play;
mod players;
mod proof;
mod ratings;
mod schema_2;
mod schema_3;
mod schema_4;
mod schema_5;
mod schema_6;
mod seats;
mod send_errors;
mod silent_link;
mod slips;
mod slow;
mod spectators;
mod standards;
mod startup;
mod variants;
mod walls;
