//! Twenty-four, as `cases/twenty-four/README.md` describes it.

mod follow;
mod game;
mod player;
mod puzzles;
mod rules;
mod solver;
#[cfg(test)]
mod tests;

use std::io;

use super::dialogue::{converse, files_on_disk};
use super::dice::dice;
use super::protocol::{self, Move};

pub fn main(_args: &[String]) -> io::Result<()> {
    if let Some(strategy) = protocol::strategy() {
        let mut player = player::Player::new(&strategy, dice())?;
        return protocol::play(|turn| player.choose(&turn.output).map(Move::Line));
    }
    converse(game::Game::new(files_on_disk(), dice(), protocol::followed_turns()?.as_deref()))
}
