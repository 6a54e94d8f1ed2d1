# The packages for the tests of notebooks, tables and plots.
python3 -c 'import pandas, matplotlib' 2>/dev/null || user_pip_install pandas matplotlib
