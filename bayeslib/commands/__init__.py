"""The `bayeslib` command. Each subcommand is a module with `SUMMARY`, `add_arguments` and `run`."""

import argparse
import io
import sys
from importlib import import_module

from bayeslib.language import LANGUAGES, _, set_language

COMMANDS = ("start", "binder", "assign", "grade")


def _language_option() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bayeslib", add_help=False, allow_abbrev=False)
    parser.add_argument(
        "--lang", choices=LANGUAGES, type=str.lower, default="en", help=_("the language (default: en)")
    )
    return parser


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bayeslib", description=_("A course on Bayesian decision theory."))
    commands = parser.add_subparsers(dest="command", required=True)
    for name in COMMANDS:
        module = import_module(f"bayeslib.commands.{name}")
        summary = _(module.SUMMARY)
        command = commands.add_parser(
            name, parents=[_language_option()], help=summary, description=summary, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def parse(arguments: list[str]) -> argparse.Namespace:
    """Read a command line. The language comes first, so that help and errors are in it."""
    language, arguments = _language_option().parse_known_args(arguments)
    set_language(language.lang)
    parser = _parser()
    args, unknown = parser.parse_known_args(arguments)
    if unknown and args.command == "start":
        # In `--ip 127.0.0.1`, the address belongs to JupyterLab's option and is not the folder.
        for option in [word for word in unknown if word.startswith("--") and "=" not in word]:
            at = arguments.index(option)
            if at + 1 < len(arguments) and not arguments[at + 1].startswith("-"):
                arguments[at : at + 2] = [f"{option}={arguments[at + 1]}"]
        args, unknown = parser.parse_known_args(arguments)
        args.jupyter_options += unknown
    elif unknown:
        parser.parse_args(arguments)  # Names what is unknown, and exits.
    args.lang = language.lang
    return args


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A redirected Windows console may have no Chinese or ω.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = parse(sys.argv[1:] if arguments is None else arguments)
        return args.run(args)
    except ValueError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        return 130
    print(f"bayeslib: {message}", file=sys.stderr)
    return 1
