#!/bin/bash
# VPL runs this among the student's files, and then runs the vpl_execution that it creates.
set -euo pipefail

# Some jails leave binary files in base 64.
find . -type f -name '*.b64' -print0 | while IFS= read -rd '' coded; do
    [ -e "${coded%.b64}" ] || base64 -di "$coded" >"${coded%.b64}" || true
    rm "$coded"
done

# A student's file could have taken the bundle's name.
if ! echo "@SHA256@  markwell.bin" | sha256sum --check --status; then
    echo "markwell.bin is not the one made with this vpl_evaluate.sh. Tell your instructor."
    exit 1
fi

rm -rf .markwell vpl_execution
mkdir -p .markwell/work
tar -xzf markwell.bin -C .markwell --no-same-owner --touch
rm markwell.bin
for file in *; do
    case $file in
        vpl_* | common_script.sh | default_*.sh) ;;
        *) mv -- "$file" .markwell/work/ ;;
    esac
done

# The cases are deleted from the disk before any of the student's code runs.
cat >vpl_execution <<'SCRIPT'
#!/bin/bash
[ ! -f vpl_environment.sh ] || . ./vpl_environment.sh
export MARKWELL_SANDBOX=${MARKWELL_SANDBOX:-full,namespaces,landlock,user,none}
exec <.markwell/course.tar
rm -f .markwell/course.tar
exec .markwell/markwell evaluate vpl @QUOTEDID@ .markwell/work
SCRIPT
chmod +x vpl_execution
