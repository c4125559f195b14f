//! Making games of a model: to show it, to play it, and to see ahead what it will do.

use super::model::Model;
use super::place::Place;
use crate::game::{Game, Setup};
use crate::message::Fault;
use crate::source::{Change, Sources};
use crate::watch::Wake;

/// A model that can be played ahead.
pub trait Runnable: Model {
    type DryRun: DryRun<Self>;
}

/// What would happen if the model were played, found out on another thread.
pub trait DryRun<M> {
    fn new(wake: Wake) -> Self;

    /// The model has changed. All the changes of one drag have the same `step`.
    fn outdate(&mut self, step: u64);

    fn needs_job(&self) -> bool;

    fn start(&mut self, game_builder: GameBuilder<M>);

    /// Takes in the worker's next result. False if none is ready or, with `wait`, none is coming.
    fn collect(&mut self, wait: bool) -> bool;
}

/// All that it takes to make a game of a model, on any thread.
pub struct GameBuilder<M> {
    pub(super) base: Setup,
    pub(super) place: Place,
    pub(super) model: M,
}

impl<M: Model> GameBuilder<M> {
    /// The game's files, with the model in place of its file.
    pub fn sources(&self) -> Sources {
        let mut sources = self.base.sources.clone();
        let source = self.place.source::<M>(&self.model.write(), &sources);
        sources.apply(&Change { path: source.path.clone(), source: Some(source.into()) });
        sources
    }

    /// The setup of a game that plays the model.
    pub fn setup(&self) -> Setup {
        M::played(Setup { sources: self.sources(), ..self.base.clone() }, &self.place.name)
    }

    /// A worker's `game`, with the model laid out in it.
    pub fn laid_out<'a>(&self, game: &'a mut Option<Game>) -> Option<&'a mut Game> {
        *game = game.take().or_else(|| Game::new(self.base.clone()).ok());
        self.lay_out(game.as_mut()?).ok()?;
        game.as_mut()
    }

    pub(super) fn lay_out(&self, game: &mut Game) -> Result<(), Fault> {
        game.empty_with(&self.sources());
        M::lay_out(game, &self.place.name)
    }
}
