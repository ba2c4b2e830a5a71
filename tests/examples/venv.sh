# shellcheck shell=bash
# Sourced in this folder: installs the Python packages unless they are current.
if ! cmp -s requirements.txt .venv/requirements.txt; then
  python3 -m venv --clear .venv
  .venv/bin/pip install --quiet --disable-pip-version-check --requirement requirements.txt
  cp requirements.txt .venv/
fi
