# The languages beyond C, Python 3 and Rust.
apt_install g++ make default-jdk-headless nodejs r-base-core
