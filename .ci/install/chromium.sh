# The browser tests of the marking page and the class report.
apt_install chromium chromium-driver
