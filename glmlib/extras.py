"""Say how to install a library that the base install leaves out."""

from importlib.util import find_spec


def require(*libraries: str) -> None:
    """Stop, and say what to install, if a later chapter's library is missing.

    Parameters
    ----------
    *libraries : str
        The names by which they are imported, such as ``"glmm"``.

    Raises
    ------
    ModuleNotFoundError
        Naming the extra of glmlib that installs them.
    """
    if missing := [name for name in libraries if find_spec(name) is None]:
        raise ModuleNotFoundError(
            f"This notebook needs glmlib's 'later' extra, because {missing[0]} is not "
            'installed. In the book\'s folder, run: pip install ".[later]". Then '
            "restart the kernel.",
            name=missing[0],
        )
