//! A field on many bodies gives the same answers, whether or not it is a formula.

use super::*;
use crate::script::api::body_batch::BATCH;

const FIELD: &str = "fields/probe.lua";
const BODIES: usize = 300;

/// Body `n` is at `x = 10 n`. `code` is the field's `at`, which sees it as `a`.
fn field_game(locals: &str, code: &str) -> Game {
    let field = format!(
        "{locals} return {{ params = {{ pull = 1, who = false }}, at = function(self, a)\n{code}\nend }}"
    );
    let start = format!(
        "for n = 1, {BODIES} do world.data.last = world.spawn({{ x = 10 * n, mass = n }}) end
        world.add_field({{ 'probe', who = {} }})",
        if code.contains(".who") { "world.data.last" } else { "false" }
    );
    game(&start, &[(FIELD, &field)])
}

fn pulls(mut game: Game) -> Vec<f64> {
    game.tick();
    let pull = |body: &crate::physics::Body| (body.velocity.x / game.dt()).round();
    game.view().world().bodies().iter().map(pull).collect()
}

#[test]
fn a_field_sees_its_own_self_and_real_bodies_however_it_uses_them() {
    type Want = fn(f64) -> f64;
    let (behind, last): (Want, Want) =
        (|n| if n == 1.0 { 0.0 } else { -10.0 }, |n| f64::from(n == BODIES as f64));
    let cases: [(&str, &str, Want); 14] = [
        ("", "return a.x + a.mass + 2 * a.radius + a.id + a['v' .. 'x']", |n| 12.0 * n + 1.0),
        ("", "rawset(self, 'pull', 5) return self.pull", |_| 5.0),
        ("", "return rawget(self, 'pull') or 7", |_| 7.0),
        ("", "return type(a) == 'userdata' and getmetatable(a) == false and a.id", |n| n),
        ("", "return #`{a}` - #tostring(a.id)", |_| 5.0),
        ("", "local ax = self.last and self.last.x - a.x self.last = a return ax", behind),
        ("local last", "local ax = last and last.x - a.x last = a return ax", behind),
        ("local t = {}", "local ax = t[1] and t[1].x - a.x t[1] = a return ax", behind),
        ("", "pcall(function() self.n = (self.n or 0) + 1 end) return self.n", |n| n),
        ("local t = {}", "return table.isfrozen(t) and 1 or 2", |_| 2.0),
        ("", "return a == world.data.last and 1 or 0", last),
        ("", "return a == self.who and 1 or 0", last),
        ("", "self.last = self.last or world.bodies()[300] return a == self.last and 1 or 0", last),
        ("", "if a.id > 200 then self.n = (self.n or 0) + 1 end return self.n", |n| {
            (n - 200.0).max(0.0)
        }),
    ];
    for (locals, code, want) in cases {
        let want: Vec<f64> = (1..=BODIES).map(|n| want(n as f64)).collect();
        assert_eq!(pulls(field_game(locals, code)), want, "{code}");
    }
}

#[test]
fn a_formula_is_asked_in_batches_and_a_field_that_writes_is_not() {
    let last_batch_began_at = |code| {
        let mut game = field_game("", code);
        game.tick();
        game.batch.first_answer(&game.hooks.runtime.vm)
    };
    // The first body is asked by itself.
    let start = 2 + (BODIES - 2) / BATCH * BATCH;
    assert_eq!(last_batch_began_at("return a.mass"), Some(start as f64));
    assert_eq!(last_batch_began_at("self.last = a.mass return a.mass"), None);
}

#[test]
fn a_formula_is_blamed_and_budgeted_as_any_field_is() {
    for (code, words) in [
        ("return a.id == 250 and a.xx or 0", "did you mean 'x'"),
        ("if a.id == 250 then a.x = 1 end", "body:set"),
        ("return a.id == 250 and a or 0", "a handle"),
        ("while a.id == 250 do end", "budget"),
    ] {
        let mut game = field_game("", code);
        game.tick();
        game.assert_fault(FIELD, 2, words);
    }
    // Reading a local that is assigned to costs no step, but makes it no formula.
    let answered = |locals| {
        let pulls = pulls(field_game(locals, "for _ = 1, 6000 do end return one"));
        pulls.iter().filter(|&&pull| pull == 1.0).count()
    };
    let count = answered("local one = 1");
    assert!((200..BODIES).contains(&count), "{count}");
    assert_eq!(answered("local one one = 1"), count);
}

#[test]
fn asking_a_field_costs_the_same_steps_whichever_way_it_goes() {
    for (locals, interpreted) in
        [("local one = 1", false), ("local one = 1", true), ("local one one = 1", false)]
    {
        let mut game = field_game("", "return 0");
        if interpreted {
            game.hooks.runtime.use_interpreter();
        }
        game.save(&[(FIELD, &format!("{locals} {}", script("at", "return a.x, one")))]);
        game.set_profiling(true);
        game.tick();
        // Each call takes one step, to return.
        let cost = game.take_profile().into_iter().find(|cost| cost.path == FIELD).unwrap();
        assert_eq!((cost.calls, cost.steps), (BODIES as u64, BODIES as u64), "{locals}");
    }
}
