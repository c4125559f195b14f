mod camera;
mod shapes;
