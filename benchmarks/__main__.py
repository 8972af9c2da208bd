"""`python -m benchmarks FOLDER [NAME...]` runs the named benchmarks, or all of them."""

import argparse
from importlib import import_module
from pathlib import Path

NAMES = (
    *("facts", "long_pages", "excerpts", "tokens", "answers", "pdfs"),
    *("features", "first_token", "long_chats", "bystanders", "crowds", "load"),
)

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("folder", type=Path, help="holds wcxb/, xquad/ and pdfs/")
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
options = parser.parse_args()
if unknown := set(options.names) - set(NAMES):
    parser.error(f"no such benchmark: {', '.join(unknown)}")
for name in options.names or NAMES:
    import_module(f"benchmarks.{name}").main(options.folder)
