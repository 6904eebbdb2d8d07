name: Book

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 1 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.12", "3.13"]
    env:
      UV_PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run
      - run: python tools/check_install.py
      - if: matrix.python == '3.12'
        run: python tools/check_colab.py
      - if: matrix.python == '3.13'
        uses: actions/upload-pages-artifact@v3
        with:
          path: _build/html
      - if: matrix.python == '3.13'
        uses: actions/upload-artifact@v4
        with:
          name: edition
          path: _build/html/glm-book.zip

  # The book was written on Linux, so a failure here does not hold up publication.
  other-systems:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install ".[lab,exact]"
      - run: jupyter execute chapters/06_poisson_regression.ipynb

  students:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    concurrency: students
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: edition
      - run: |
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR@users.noreply.github.com"
          python3 tools/publish_edition.py glm-book.zip

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4

  # A failure here is notice of what the next upgrade will change. It publishes nothing.
  newest-libraries:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Lift the pins and upper bounds, except on the site's builder
        run: sed -i -E '/jupyter-book|sphinx|myst/!s/[~=]=/>=/; /^exclude-newer/d' pyproject.toml
      - run: python -m pip install uv && python -m uv run pytest
