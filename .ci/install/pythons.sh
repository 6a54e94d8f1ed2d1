# Every Python on which warm runs are compared with cold ones.
MARKWELL_TEST_PYTHONS=
for version in 3.8 3.9 3.10 3.11 3.12 3.13; do
    conda_install "python$version" "python=$version"
    MARKWELL_TEST_PYTHONS+=${MARKWELL_TEST_PYTHONS:+:}$TOOLS/python$version/bin/python
done
export MARKWELL_TEST_PYTHONS

# Both kinds of Python 2, for JES.
conda_install python2.7 python=2.7
export MARKWELL_TEST_PYTHON2=$TOOLS/python2.7/bin/python2.7
apt_install jython
