"""The command line. It imports nothing heavy until it knows what to run, so `--help` is instant."""

import argparse
import atexit
import gc
import io
import os
import sys
from importlib import import_module

from webpage_assistant.command.errors import CommandError

_SIGNING_IN = "Asks for an admin's email and password, unless OPEN_WEBUI_TOKEN holds a token or API key."


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace"
        )  # A page may hold what the terminal's encoding lacks.
    if arguments is None:
        # A program this short gains nothing from collecting, which slows loading libraries and exiting.
        gc.disable()
        atexit.register(gc.freeze)
    options = _parser().parse_args(arguments)
    try:
        status: int = import_module(f"webpage_assistant.command.{options.command}").run(options)
    except CommandError as error:
        print(f"webpage-assistant: {error}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # As with `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="webpage-assistant",
        description="Read web pages as the Open WebUI plugins do, or install and check them.",
    )
    commands = parser.add_subparsers(dest="command", required=True)

    read = commands.add_parser("read", help="show what the model would get for some links")
    read.add_argument("urls", nargs="+", metavar="URL")
    read.add_argument(
        "--focus", default="", metavar="TEXT", help="a question; chooses the sections of a long page"
    )
    read.add_argument("--part", type=int, default=1, metavar="N", help="which part of a long page")
    read.add_argument("--json", action="store_true", help="print a JSON list")
    valves = read.add_argument_group("valves", "Defaults and ranges are those of the plugins.")
    for flag, meaning in {
        "--max-links": "how many links are opened",
        "--page-timeout-seconds": "time for one page",
        "--max-characters-per-page": "size of an excerpt or a part",
        "--part-tokens": "cut into the tool's parts of this size instead",
    }.items():
        valves.add_argument(flag, type=int, metavar="N", help=meaning)
    for *flags, meaning in (
        ("--allowed-private-hosts", "--allow-private-host", "internal hosts that may be read"),
        ("--blocked-hosts", "hosts that are never opened"),
        ("--redirect-hosts", "where a redirect may lead"),
    ):
        valves.add_argument(*flags, action="append", metavar="HOST", help=f"{meaning}; may be repeated")
    valves.add_argument("--read-pdfs", action="store_true", help="read linked PDFs too")
    valves.add_argument("--browser-url", metavar="URL", help="a Playwright server for JavaScript pages")

    install = commands.add_parser(
        "install",
        help="create or upgrade the plugins and templates in an Open WebUI",
        description=_SIGNING_IN,
    )
    install.add_argument("--url", required=True, help="the address of Open WebUI")
    install.add_argument(
        "--model", metavar="ID", help="the model that answers; may be left out when upgrading"
    )
    install.add_argument(
        "--share",
        action="append",
        default=[],
        metavar="GROUP",
        help="let a group, or 'everyone', use the templates, the Pipe and its model; may be repeated",
    )
    install.add_argument(
        "--restore-templates", action="store_true", help="add again the templates that were deleted"
    )

    check = commands.add_parser(
        "check", help="say what is wrong with an installation, and how to mend it", description=_SIGNING_IN
    )
    check.add_argument("--url", required=True, help="the address of Open WebUI")

    build = commands.add_parser("build", help="write the plugin files and the templates")
    build.add_argument(
        "--output", default=".", metavar="FOLDER", help="where pipes/, filters/ and templates/ go"
    )
    build.add_argument("--check", action="store_true", help="write nothing; fail if a file is out of date")
    return parser
