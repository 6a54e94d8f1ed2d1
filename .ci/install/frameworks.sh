# The unit test frameworks, and the tools that write JUnit XML.
apt_install junit4 junit5 libassertj-core-java libgtest-dev libgmock-dev catch2 cmake

# Markwell looks for these where a user installs them: in the Python and the commands on PATH.
python3 -c 'import pytest, gradescope_utils' 2>/dev/null || user_pip_install pytest gradescope-utils
if ! command -v jest >/dev/null; then
    command -v npm >/dev/null || apt_install npm
    as_root npm install --global --silent --no-audit --no-fund --ignore-scripts jest@30
fi

if ! command -v cargo-nextest >/dev/null; then
    conda_install nextest cargo-nextest
    export PATH=$PATH:$TOOLS/nextest/bin
fi

conda_install catch3 catch2=3
export MARKWELL_TEST_CATCH3=$TOOLS/catch3

# Unity has no package of its own. Debian's source package of cJSON has its three files.
if [ ! -f "$TOOLS/unity/unity.c" ]; then
    mkdir -p "$TOOLS/unity"
    package=$(apt-get download --print-uris libcjson1 | cut -d"'" -f2)
    version=$(basename "$package" | cut -d_ -f2 | cut -d- -f1)
    /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User="$(id -un)" download-file \
        "$(dirname "$package")/cjson_$version.orig.tar.gz" "$TOOLS/unity/cjson.tar.gz"
    tar -xzf "$TOOLS/unity/cjson.tar.gz" -C "$TOOLS/unity" --strip-components 4 \
        --wildcards '*/tests/unity/src/unity*'
    sed -i '/unity_config.h"/d' "$TOOLS/unity/unity_internals.h" # This line is cJSON's own.
fi
export MARKWELL_TEST_UNITY=$TOOLS/unity
