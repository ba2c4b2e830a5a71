# shellcheck shell=bash
# Sourced in this folder: installs the Python packages unless they are current.
if ! cat requirements*.txt | cmp -s - .venv/requirements.txt; then
  python3 -m venv --clear .venv
  .venv/bin/pip install --quiet --disable-pip-version-check --no-compile --requirement requirements.txt
  .venv/bin/pip install --quiet --disable-pip-version-check --no-deps --no-compile --requirement requirements-bare.txt
  cat requirements*.txt >.venv/requirements.txt
fi
