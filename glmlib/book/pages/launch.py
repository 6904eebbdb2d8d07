"""Turn on the Binder and Colab buttons once a fork's address is in _config.yml.

They open the student's edition, since a hub copies the whole of the branch it is given.
"""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from ...notebooks.fork import BRANCH, fork_address

SERVICES = {
    "binderhub_url": "https://mybinder.org",
    "colab_url": "https://colab.research.google.com",
}


def add_buttons(app: Sphinx, config: Config) -> None:
    options = config.html_theme_options
    options["repository_url"] = address = fork_address(Path(app.srcdir))
    options["repository_branch"] = BRANCH
    if not address:  # a hub's button would have nothing to fetch
        options["launch_buttons"] = {}
        return
    buttons = options.setdefault("launch_buttons", {})
    buttons["notebook_interface"] = "jupyterlab"
    for name, service in SERVICES.items():
        on_github_only = name == "colab_url"
        if not buttons.get(name) and ("//github.com/" in address or not on_github_only):
            buttons[name] = service


def register(app: Sphinx) -> None:
    app.connect("config-inited", add_buttons)
