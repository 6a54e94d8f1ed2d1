# The languages beyond C, Python 3 and Rust, and Valgrind for memory checks.
apt_install g++ make default-jdk-headless nodejs r-base-core valgrind
