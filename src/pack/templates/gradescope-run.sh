#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -d source ] || cd ..

# If the kernel denies namespaces and Landlock, programs run under a user id of their own.
# These modes then deny them the cases and the results. Without even that, nothing runs.
mkdir -p results
chmod go= . source results
export MARKWELL_SANDBOX=${MARKWELL_SANDBOX:-full,namespaces,landlock,user}

chmod u+x source/markwell
exec source/markwell evaluate gradescope @QUOTEDID@ submission --metadata submission_metadata.json \
    <source/course.tar >results/results.json
