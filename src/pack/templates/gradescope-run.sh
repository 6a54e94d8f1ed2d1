#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -d source ] || cd ..

# Where the kernel refuses namespaces and Landlock, programs run under a user id of their own.
# These modes then keep them from the cases and the results. With less than that, nothing runs.
mkdir -p results
chmod go= . source results
export MARKWELL_SANDBOX=${MARKWELL_SANDBOX:-full,namespaces,landlock,user}

chmod u+x source/markwell
exec source/markwell evaluate gradescope @WORD@ submission --metadata submission_metadata.json \
    <source/course.tar >results/results.json
