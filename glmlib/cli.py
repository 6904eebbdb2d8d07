"""The ``glmlib`` command. Each subcommand imports its own libraries when it runs."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Options = argparse.Namespace


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name need not suit the terminal
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options.run(options)
    except ModuleNotFoundError as error:
        if not options.extra:
            raise
        raise SystemExit(
            f"glmlib {options.command} needs the {options.extra!r} extra, because "
            f"{error.name} is not installed. Install glmlib again with "
            f'[{options.extra}], as in: pip install ".[{options.extra}]"'
        ) from None
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        raise SystemExit(f"glmlib {options.command}: {cause}") from None
    except ValueError as error:
        raise SystemExit(f"glmlib {options.command}: {error}") from None


def _copy(options: Options) -> None:
    """Lay out the book's sources in a folder. Changed files are kept."""
    from .book.sources import copy_book

    copy_book(options.folder, options.without_solutions)


def _assign(options: Options) -> None:
    """Make a master into a handout for the class and a worked version for staff."""
    roster = _roster(options)
    from .course.master import read_master
    from .course.setting.assign import assign

    assign(read_master(options.master, options.course), roster, options.out)


def _grade(options: Options) -> None:
    """Grade a folder or zip of submissions, without running them."""
    roster = _roster(options)
    from .course.grading.grade import grade
    from .course.master import read_master

    master = read_master(options.master, options.course)
    choices = options.numbers_only, options.accept_master
    grade(master, options.submissions, roster, options.out, *choices)


def _roster(options: Options) -> list[Any]:
    """Read the class first, so that its workers can start during the slow imports."""
    from .course.roster import read_roster
    from .course.workers import start_workers

    roster = read_roster(options.roster, options.id_column) if options.roster else []
    start_workers(len(roster))
    return roster


def _gradebook(options: Options) -> None:
    """Gather the grades of a course's assignments in one table."""
    from .course.grading.course_gradebook import write_gradebook

    write_gradebook(options.folders, options.out)


def _pdf(options: Options) -> None:
    """Print the whole book to one PDF file."""
    from .book.pdf.printing import write_pdf

    write_pdf(options.book, options.out)


def _slides(options: Options) -> None:
    """Make a slide deck from each chapter, or from a deck that you have edited."""
    from .book.slides.writing import write_slides

    write_slides(options.notebooks, options.out)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="glmlib", description="Copy, publish and teach from the book."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(run: Callable[[Options], None], extra: str) -> argparse.ArgumentParser:
        name, about = run.__name__[1:], run.__doc__
        subparser = commands.add_parser(name, help=about, description=about)
        subparser.set_defaults(run=run, extra=extra)
        return subparser

    copy = command(_copy, extra="")
    copy.add_argument("folder", type=Path, metavar="DIR")
    copy.add_argument(
        "--without-solutions",
        action="store_true",
        help="leave out the solutions, the outputs and the homework masters",
    )

    assign, grade = command(_assign, "course"), command(_grade, "course")
    for each in (assign, grade):
        each.add_argument("master", type=Path, metavar="MASTER", help="a notebook")
        each.add_argument(
            "--course",
            required=True,
            metavar="KEY",
            help="any name for this run of the course; the same for assign and grade",
        )
        each.add_argument(
            "--roster",
            required=each is grade,
            type=Path,
            metavar="FILE",
            help="the class list, as CSV or .xlsx",
        )
        each.add_argument(
            "--id-column", metavar="NAME", help="the roster's column of student ids"
        )
        each.add_argument("--out", required=True, type=Path, metavar="DIR")
    grade.add_argument(
        "submissions", type=Path, metavar="SUBMISSIONS", help="a folder or a zip"
    )
    grade.add_argument(
        "--numbers-only",
        action="store_true",
        help="grade the marked questions alone, and leave out the written ones",
    )
    grade.add_argument(
        "--accept-master",
        action="store_true",
        help="trust the master, though it differs from the handout or few get its key",
    )

    gradebook = command(_gradebook, "course")
    gradebook.add_argument(
        "folders", nargs="+", type=Path, metavar="DIR", help="an --out folder of grade"
    )
    gradebook.add_argument(
        "--out", type=Path, default=Path("gradebook.csv"), metavar="FILE"
    )

    pdf = command(_pdf, "book")
    pdf.add_argument("book", nargs="?", type=Path, default=Path(), metavar="BOOK")
    pdf.add_argument("--out", type=Path, default=Path("glm-book.pdf"), metavar="FILE")

    slides = command(_slides, "book")
    slides.add_argument("notebooks", nargs="+", type=Path, metavar="NOTEBOOK")
    slides.add_argument("--out", type=Path, default=Path("slides"), metavar="DIR")
    return parser
