"""Write a command's files into a folder without overwriting anybody's edits."""

import hashlib
import json
import shutil
from io import BytesIO
from pathlib import Path
from typing import IO, Self

LEDGER = ".glmlib-written.json"


class OutputFolder:
    """A folder that remembers what was written to it, and replaces nothing else.

    Use it in a ``with`` block. A file that differs from what glmlib last wrote there
    is kept. With ``beside``, the new version is then written next to it.
    """

    def __init__(self, path: Path, beside: bool = True) -> None:
        self.path, self.beside = path, beside
        self.kept: list[str] = []
        if path.exists() and not path.is_dir():
            raise ValueError(f"{path} is a file. Name a folder to write into.")
        ledger = path / LEDGER
        self._written = json.loads(ledger.read_bytes()) if ledger.exists() else {}

    def __enter__(self) -> Self:
        self.path.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, *exception: object) -> None:
        (self.path / LEDGER).write_text(json.dumps(self._written), encoding="utf-8")
        for message in self.kept:
            print(message)

    def write(self, name: str, content: str | bytes | IO[bytes]) -> Path:
        """Write text, bytes or an open file to ``name``, and say where it went."""
        if isinstance(content, str):
            content = content.encode(errors="replace")
        source = BytesIO(content) if isinstance(content, bytes) else content
        digest, target = _digest(source), self.path / name
        if target.exists():
            with target.open("rb") as file:
                present = _digest(file)
            if present not in (digest, self._written.get(name)):
                return self._keep(name, source)
        target.parent.mkdir(parents=True, exist_ok=True)
        source.seek(0)
        with target.open("wb") as file:
            shutil.copyfileobj(source, file)
        self._written[name] = digest
        return target

    def _keep(self, name: str, source: IO[bytes]) -> Path:
        target = self.path / name
        message = f"Kept {target}, which has been changed."
        if self.beside:
            newer = Path(name).with_suffix(f".new{target.suffix}")
            target = self.write(newer.as_posix(), source)
            message += f" The new version is {target.name}."
        self.kept.append(message)
        return target


def _digest(file: IO[bytes]) -> str:
    file.seek(0)
    digest = hashlib.sha256()
    while block := file.read(2**20):
        digest.update(block)
    return digest.hexdigest()
