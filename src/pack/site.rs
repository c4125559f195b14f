//! A game as a web page.

use super::zip;
use crate::game::Manifest;
use crate::watch::Contents;
use serde_json::json;
use std::io;

const PAGE: [(&str, &str); 6] = [
    ("index.html", include_str!("../../assets/web/index.html")),
    ("files.js", include_str!("../../assets/web/files.js")),
    ("input.js", include_str!("../../assets/web/input.js")),
    ("loading.js", include_str!("../../assets/web/loading.js")),
    ("main.js", include_str!("../../assets/web/main.js")),
    ("sound.js", include_str!("../../assets/web/sound.js")),
];

/// The files of a page on which `player` plays `game`.
pub fn site(player: Contents, game: &Contents, manifest: &Manifest) -> io::Result<Contents> {
    let mut site = player;
    site.insert("game.zip".to_owned(), zip(game)?);
    let Manifest { title, scene, id, about, presentation, .. } = manifest;
    let description = json!({
        "title": title,
        "about": about,
        // Every game on itch.io shares one origin, and an upload has a new path.
        "key": id.clone().unwrap_or_else(|| format!("{title}/{scene}")),
        "fullscreen": presentation.fullscreen,
        "bytes": site["carom.wasm"].len() + site["game.zip"].len(),
    });
    site.insert("game.json".to_owned(), description.to_string().into());
    site.extend(PAGE.map(|(name, text)| (name.to_owned(), text.into())));
    Ok(site)
}
