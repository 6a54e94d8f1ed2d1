pip_install ruff==0.17.8 mypy==2.5.0
conda_install deny cargo-deny
