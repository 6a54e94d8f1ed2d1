# mypy needs the types of pytest.
pip_install ruff==0.17.8 mypy==2.5.0 pytest
conda_install deny cargo-deny
