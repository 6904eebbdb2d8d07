# The conda route to the same environment. The libraries come from pyproject.toml,
# because conda-forge's builds of some are older than the book needs.
name: glm-book
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - pip:
      - -e .[lab,course,book,dev]
