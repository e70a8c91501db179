PYTHON ?= python3
VENV := .venv
X13 := $(CURDIR)/.tools/x13
PIP := $(VENV)/bin/pip install --quiet --constraint constraints.txt
export PATH := $(PATH):$(X13)/bin

.PHONY: run test lint wheel-check benchmark x13

run: $(VENV)/.engine x13
	$(VENV)/bin/joulecast run specs/paper-annual.yaml
	$(VENV)/bin/joulecast run specs/us-electricity.yaml

test: $(VENV)/.everything x13
	$(VENV)/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.everything
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports --no-cache

wheel-check:
	PYTHON=$(PYTHON) .ci/check-install

# DATA is a folder of data sets, and SPECS the specs that read them. See docs/benchmarks.md.
benchmark: $(VENV)/.everything .tools/peers/.installed
	$(VENV)/bin/python benchmarks/accuracy.py --peers .tools/peers/bin/python $(or $(DATA),$(error Say where the data are: make benchmark DATA=folder))

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.engine: pyproject.toml constraints.txt | $(VENV)/bin/pip
	$(PIP) --editable .
	touch $@

$(VENV)/.everything: pyproject.toml constraints.txt | $(VENV)/bin/pip
	$(PIP) --editable '.[pretrained,postgres,cluster,dev]'
	touch $@ $(VENV)/.engine

.tools/peers/.installed: benchmarks/peers.txt
	$(PYTHON) -m venv .tools/peers
	.tools/peers/bin/pip install --quiet --requirement benchmarks/peers.txt
	touch $@

# Only `decompose: x13` needs the Census Bureau's program, so a machine without it carries on.
x13:
	@command -v x13as_ascii >/dev/null || { \
	  conda=$$(command -v micromamba || command -v conda) && \
	  $$conda create --yes --quiet --prefix $(X13) --override-channels --channel conda-forge x13as || \
	  echo "X-13 is not installed. Only 'decompose: x13' needs it: see docs/networks.md."; }
