#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Install here whatever else the programs need.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)

read -ra packages <<<"@PACKAGES@"
if [ ${#packages[@]} -gt 0 ] && ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}"
fi

# The tools and Python packages that the suites name.
export DEBIAN_FRONTEND=noninteractive
@REQUIREMENTS@

# A binary that can't run here should fail the build, and not a student's submission.
chmod +x "$source/markwell"
"$source/markwell" --version
