# Every Python on which warm runs are compared with cold ones.
MARKWELL_TEST_PYTHONS=
for version in 3.8 3.9 3.10 3.11 3.12 3.13; do
    conda_install "python$version" "python=$version"
    MARKWELL_TEST_PYTHONS+=${MARKWELL_TEST_PYTHONS:+:}$TOOLS/python$version/bin/python
done
export MARKWELL_TEST_PYTHONS
