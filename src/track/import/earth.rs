//! From longitude and latitude to metres on a flat map.

use glam::{DVec2, DVec3};

/// The WGS 84 ellipsoid: its radius at the equator in metres, and its eccentricity squared.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;

/// Whether `place` can be a longitude and a latitude, in degrees.
pub fn is_on_earth(place: DVec2) -> bool {
    place.x.abs() <= 360.0 && place.y.abs() <= 90.0
}

/// Gives a place's metres east and north of `origin`, on the plane that touches the earth there.
/// That shortens a line 10 km away by about a millionth.
pub fn map_around(origin: DVec2) -> impl Fn(DVec2) -> DVec2 {
    let (sin, cos) = libm::sincos(origin.x.to_radians());
    let east = DVec3::new(-sin, cos, 0.0);
    let (centre, north) = (in_space(origin), up(origin).cross(east));
    move |place| {
        let offset = in_space(place) - centre;
        DVec2::new(offset.dot(east), offset.dot(north))
    }
}

fn up(place: DVec2) -> DVec3 {
    let (sin_longitude, cos_longitude) = libm::sincos(place.x.to_radians());
    let (sin_latitude, cos_latitude) = libm::sincos(place.y.to_radians());
    DVec3::new(cos_latitude * cos_longitude, cos_latitude * sin_longitude, sin_latitude)
}

/// In metres from the earth's centre.
fn in_space(place: DVec2) -> DVec3 {
    let up = up(place);
    let radius = RADIUS / (1.0 - ECCENTRICITY_SQUARED * up.z * up.z).sqrt();
    up * DVec3::new(radius, radius, radius * (1.0 - ECCENTRICITY_SQUARED))
}
