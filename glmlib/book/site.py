"""Build the HTML book, and serve it to a browser on this computer."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"


def build_site(book: Path, output: Path, *options: str) -> Path:
    """Run ``jupyter-book build`` into ``output``, and give the folder of the pages."""
    command = [sys.executable, "-X", "utf8", "-c", JUPYTER_BOOK, "build", str(book)]
    result = subprocess.run(
        [*command, "--path-output", str(output), "-q", *options],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode:
        raise ValueError(f"The book in {book} did not build:\n{result.stderr}")
    return output / "_build" / "html"


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args: object) -> None:
        pass


@contextmanager
def serve(site: Path) -> Iterator[str]:
    """Give the address of a folder, for the length of a ``with`` block."""
    handler = partial(_QuietHandler, directory=str(site))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
