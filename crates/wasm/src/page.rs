fn main() {
    grantmap_app::start();
}
