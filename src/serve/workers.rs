//! Sharing the games out among threads. Each stays on one thread, since its Lua state cannot move.

use super::episode::{Episodes, Order};
use super::task::Task;
use crate::game::Setup;
use crate::threads;
use std::sync::{Arc, mpsc};

type Answer = Result<Vec<u8>, String>;

pub struct Workers {
    /// The first games are this thread's, so that a single one needs no other.
    own: Vec<Episodes>,
    others: Vec<(mpsc::Sender<Vec<Order>>, mpsc::Receiver<Answer>)>,
}

fn make(task: &Arc<Task>, setup: &Setup, count: usize) -> Result<Vec<Episodes>, String> {
    (0..count).map(|_| Episodes::new(task.clone(), setup.clone())).collect()
}

fn carry_out(games: &mut [Episodes], orders: Vec<Order>) -> Answer {
    let mut answer = Vec::new();
    games
        .iter_mut()
        .zip(orders)
        .try_for_each(|(game, order)| game.carry_out(order, &mut answer))?;
    Ok(answer)
}

impl Workers {
    pub fn start(
        task: &Arc<Task>,
        setup: &Setup,
        count: usize,
        threads: usize,
    ) -> Result<Self, String> {
        let (share, mut others) = (count.div_ceil(threads), Vec::new());
        for first in (share..count).step_by(share) {
            let ((order, orders), (answer, answers)) = (mpsc::channel(), mpsc::channel());
            let (task, setup) = (task.clone(), setup.clone());
            let work = move || {
                let mut games = make(&task, &setup, share.min(count - first));
                for orders in orders {
                    let games = games.as_mut().map_err(|why| why.clone());
                    let _ = answer.send(games.and_then(|games| carry_out(games, orders)));
                }
            };
            let thread = threads::for_game();
            thread.spawn(work).map_err(|why| why.to_string())?;
            others.push((order, answers));
        }
        Ok(Self { own: make(task, setup, share)?, others })
    }

    /// Gives the games their orders, in turn, and joins their answers.
    pub fn carry_out(&mut self, orders: Vec<Order>) -> Answer {
        let mut orders = orders.into_iter();
        let mut next_share = || Vec::from_iter(orders.by_ref().take(self.own.len()));
        let own = next_share();
        self.others.iter().for_each(|(order, _)| _ = order.send(next_share()));
        let mut answers = vec![carry_out(&mut self.own, own)];
        let failed = |_| Err("Carom itself has failed here; please report this".to_owned());
        answers.extend(self.others.iter().map(|(_, answer)| answer.recv().unwrap_or_else(failed)));
        Ok(answers.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }
}
