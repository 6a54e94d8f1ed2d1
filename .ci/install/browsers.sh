# The browser tests of the marking page and the class report.
apt_install chromium chromium-driver
conda_install geckodriver geckodriver
export PATH=$PATH:$TOOLS/geckodriver/bin
# Ubuntu has no package firefox-esr.
if grep -qx ID=debian /etc/os-release; then
    apt_install firefox-esr
else
    conda_install firefox firefox
    export PATH=$TOOLS/firefox/bin:$PATH
fi
