# The languages beyond C, Python 3 and Rust.
apt_install g++ default-jdk-headless nodejs
