//! What a task's file declares, and the actions that it allows.

use crate::game::{Game, Setup};
use crate::source::{Param, ScriptKind};
use crate::text::suggest;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

pub struct Task {
    pub name: String,
    /// Empty for a task with one unnamed agent.
    pub agents: Vec<String>,
    pub actions: Actions,
    /// The ticks in one step.
    pub ticks: u32,
    pub seconds: f64,
}

pub enum Actions {
    Choices(u32),
    Ranges(Vec<[f64; 2]>),
}

impl Task {
    /// Reads the task called `name`, and puts its scene in `setup`, under any values that are there.
    pub fn read(name: &str, setup: &mut Setup) -> Result<Self, String> {
        let Some(file) = setup.sources.get(&ScriptKind::Task.path(name)).cloned() else {
            let hint = suggest(name, setup.sources.names(ScriptKind::Task.folder()));
            return Err(format!("there is no task called '{name}'{hint}"));
        };
        let game =
            Game::new(Setup::new(setup.sources.clone(), "")).map_err(|why| why.to_string())?;
        let table = game.describe_task(name).map_err(|fault| fault.to_string())?;
        Self::of_table(name, &table, setup).map_err(|(key, shape)| {
            let line = file.text().unwrap_or_default().lines().position(|line| line.contains(key));
            format!("{}:{}: a task's {key} must be {shape}", file.origin, line.unwrap_or(0) + 1)
        })
    }

    /// An error is a key, and what it must be.
    fn of_table(
        name: &str,
        table: &Value,
        setup: &mut Setup,
    ) -> Result<Self, (&'static str, &'static str)> {
        fn get<T: DeserializeOwned>(table: &Value, key: &str) -> Option<T> {
            T::deserialize(&table[key]).ok()
        }
        let bad_scene = ("scene", r#"a name, or such as { "race", laps = 1 }"#);
        let mut values: Map<String, Value> = get(table, "scene").unwrap_or_default();
        let named = [&table["scene"], &table["scene"][0], &values.remove("1").unwrap_or_default()]
            .map(Value::clone);
        setup.scene = named.iter().find_map(Value::as_str).ok_or(bad_scene)?.to_owned();
        for (key, value) in values {
            let value = match value {
                Value::Bool(on) => Param::Switch(on),
                Value::String(text) => Param::Text(text),
                other => Param::Number(other.as_f64().ok_or(bad_scene)?),
            };
            setup.values.insert(0, (format!("scenes/{}.{key}", setup.scene), value));
        }
        setup.data = table["data"].clone();

        let choices = get(table, "actions").filter(|&count| count > 0).map(Actions::Choices);
        let ranges = get::<Vec<[f64; 2]>>(table, "actions")
            .filter(|all| all.iter().all(|[low, high]| low < high));
        let ticks = get::<Option<u32>>(table, "ticks").map(|ticks| ticks.unwrap_or(1));
        let seconds =
            get::<Option<f64>>(table, "seconds").map(|time| time.unwrap_or(f64::INFINITY));
        Ok(Self {
            name: name.to_owned(),
            agents: get::<Option<_>>(table, "agents")
                .ok_or(("agents", "a list of names"))?
                .unwrap_or_default(),
            actions: choices
                .or(ranges.map(Actions::Ranges))
                .ok_or(("actions", "a count, or a list of { low, high }"))?,
            ticks: ticks
                .filter(|ticks| (1..=10_000).contains(ticks))
                .ok_or(("ticks", "from 1 to 10,000"))?,
            seconds: seconds.filter(|&seconds| seconds > 0.0).ok_or(("seconds", "over 0"))?,
        })
    }

    pub(super) fn to_json(&self) -> Value {
        let actions = match &self.actions {
            Actions::Choices(count) => json!(count),
            Actions::Ranges(ranges) => json!(ranges),
        };
        json!({ "agents": self.agents, "actions": actions })
    }

    /// For each of `count` games, the action of each agent. Numbers are clamped to their ranges.
    pub(super) fn read_actions(
        &self,
        bytes: &[u8],
        count: usize,
    ) -> Result<Vec<Vec<Vec<f64>>>, String> {
        let width = if let Actions::Ranges(ranges) = &self.actions { ranges.len() } else { 1 };
        let (agents, (numbers, rest)) = (self.agents.len().max(1), bytes.as_chunks());
        if numbers.len() != count * agents * width || !rest.is_empty() {
            let (wanted, given) = (count * agents * width, numbers.len());
            return Err(format!("a step takes {wanted} numbers as its actions, not {given}"));
        }
        let read =
            |(place, &bytes): (usize, &[u8; 8])| match (&self.actions, f64::from_le_bytes(bytes)) {
                (Actions::Ranges(ranges), number) if !number.is_nan() => {
                    Ok(number.clamp(ranges[place][0], ranges[place][1]))
                }
                (Actions::Ranges(_), _) => Err("an action cannot be NaN".to_owned()),
                (&Actions::Choices(count), number)
                    if number.fract() == 0.0 && (0.0..count.into()).contains(&number) =>
                {
                    Ok(number)
                }
                (Actions::Choices(count), number) => {
                    Err(format!("an action is a whole number below {count}, not {number}"))
                }
            };
        let action = |numbers: &[[u8; 8]]| numbers.iter().enumerate().map(read).collect();
        numbers
            .chunks(agents * width)
            .map(|game| game.chunks(width).map(action).collect())
            .collect()
    }
}
