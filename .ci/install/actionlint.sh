conda_install actionlint actionlint shellcheck
export PATH=$PATH:$TOOLS/actionlint/bin
