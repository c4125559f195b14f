//! The tables that outlive a scene.

use mlua::RegistryKey;

/// In a snapshot, each `T` is a place in the heap.
#[derive(Clone, Debug)]
pub struct Carried<T = RegistryKey> {
    /// `storage`, made when first asked for.
    pub storage: Option<T>,
    /// What `world.load` gave this scene. `world.data` starts as a copy, and again on a restart.
    pub handed: Option<T>,
    /// The scene that `world.load` has asked for, and its data.
    pub next: Option<(String, T)>,
}

impl<T> Default for Carried<T> {
    fn default() -> Self {
        Self { storage: None, handed: None, next: None }
    }
}

impl<T> Carried<T> {
    pub fn try_map<U, E>(
        &self,
        mut convert: impl FnMut(&T) -> Result<U, E>,
    ) -> Result<Carried<U>, E> {
        Ok(Carried {
            storage: self.storage.as_ref().map(&mut convert).transpose()?,
            handed: self.handed.as_ref().map(&mut convert).transpose()?,
            next: match &self.next {
                Some((scene, data)) => Some((scene.clone(), convert(data)?)),
                None => None,
            },
        })
    }
}
