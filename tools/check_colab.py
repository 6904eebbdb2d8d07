"""Install glmlib among Colab's versions of the libraries, and run Chapters 1 to 8.

    python tools/check_colab.py [--python 3.12]

It fails if the install replaces one of those libraries, or if a chapter raises an error
or disagrees with its text or its answer keys. It needs uv and a network.
"""

import argparse
import json
import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from check_install import ROOT, UV, run

# Colab publishes its list in the repository googlecolab/backend-info. These must
# stay. SciPy, statsmodels, numba and the Bayesian libraries are replaced.
COLAB = """
ipykernel==6.17.1 ipython==7.34.0 jupyter-client==7.4.9 lazy-loader==0.4
matplotlib==3.10.0 nbclient==0.10.4 nbformat==5.10.4 numpy==2.1.3 pandas==2.2.3
patsy==1.0.2 pillow==11.3.0 pyarrow==18.1.0 pyyaml==6.0.3 rich==13.9.4
scikit-learn==1.6.1 seaborn==0.13.2 threadpoolctl==3.6.0
tornado==6.5.1 traitlets==5.7.1 xarray==2025.12.0
"""
DISAGREES = re.compile(r"This run gave|Exercise [\w.]+: not yet|\w+Warning")


def faults(notebook: Path, scripts: Path) -> list[str]:
    """Run a chapter, and list the complaints that its stored outputs do not make."""

    def complaints() -> dict[str, str]:
        """Give each by its opening words, since a sampler's numbers vary."""
        cells = json.loads(notebook.read_bytes())["cells"]
        outputs = (output for cell in cells for output in cell.get("outputs", []))
        text = "".join(line for output in outputs for line in output.get("text", []))
        lines = filter(DISAGREES.search, text.splitlines())
        return {re.sub(r"\d", "", line)[:32]: line for line in lines}

    stored = complaints()
    command: list[str | Path] = [scripts / "jupyter-execute", "--inplace", notebook]
    run(*command, cwd=notebook.parent, PATH=f"{scripts}:/usr/bin:/bin")
    return [f"{notebook.name}: {y}" for x, y in complaints().items() if x not in stored]


def main() -> None:
    """Run the check."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default="3.12")
    python = parser.parse_args().python
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scripts, into = folder / "env/bin", ["--python", "env"]
        run(*UV, "venv", "--python", python, "env", cwd=folder)
        for wanted in (COLAB.split(), [ROOT]):  # one after the other, as on Colab
            run(*UV, "pip", "install", *into, "--compile-bytecode", *wanted, cwd=folder)
        present = run(*UV, "pip", "freeze", *into, cwd=folder).split()
        if replaced := set(COLAB.split()) - set(present):
            raise SystemExit(f"Installing glmlib replaces {sorted(replaced)}.")
        chapters = sorted(ROOT.glob("chapters/0[1-8]_*.ipynb"))
        copies = [Path(shutil.copy(path, folder)) for path in chapters]
        with ThreadPoolExecutor(2) as pool:
            found = pool.map(faults, copies, [scripts] * len(copies))
        if lines := [line for each in found for line in each]:
            raise SystemExit("\n".join(lines))
    print(f"{len(chapters)} chapters run with Colab's versions.")


if __name__ == "__main__":
    main()
