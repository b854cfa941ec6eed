"""`bayeslib binder`: links that open each lesson on Binder."""

import argparse
import re
import shutil
import subprocess
from urllib.parse import quote, unquote, urlsplit

from bayeslib.commands import course
from bayeslib.language import N_, _

SUMMARY = N_("Print a Binder link for each lesson.")
BINDER = "https://mybinder.org/v2"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "url",
        metavar="REPO_URL",
        nargs="?",
        help=_("your public copy of the course (default: the git remote)"),
    )
    parser.add_argument("--ref", help=_("a branch, tag or commit (default: the main branch)"))


def git_remote() -> str:
    """The address of `origin`, or else of the first remote, in the current folder."""
    listed = ""
    if shutil.which("git"):
        listed = subprocess.run(["git", "remote", "-v"], capture_output=True, text=True).stdout
    remotes = dict(re.findall(r"^(\S+)\t(.+) \(fetch\)", listed, re.MULTILINE))
    if not remotes:
        raise ValueError(
            _("There is no git remote here. Publish the course, then give its address as REPO_URL.")
        )
    return remotes.get("origin", next(iter(remotes.values())))


def launch_address(url: str, ref: str | None = None) -> str:
    """Binder's address for a repository, given as git or a browser shows it. Passwords are left out."""
    url = url.strip()
    if "://" not in url:  # git@host:owner/name, or host/owner/name
        url = "ssh://" + url.replace(":", "/", 1)
    parts = urlsplit(url)
    host = (parts.hostname or "").removeprefix("www.")
    path, *branch = re.split(r"(?:/-)?/tree/", parts.path.strip("/"), maxsplit=1)
    name = path.removesuffix(".git")
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", host) or not name or (host == "github.com" and "/" not in name):
        raise ValueError(
            _("Binder needs a public repository. Give its web address, with its owner and name.")
        )
    ref = quote(ref or (unquote(branch[0]) if branch else "HEAD"), safe="")
    if host == "github.com":
        return f"{BINDER}/gh/{'/'.join(name.split('/')[:2]).removesuffix('.git')}/{ref}"
    if host == "gitlab.com":
        return f"{BINDER}/gl/{quote(name, safe='')}/{ref}"
    # Binder has no key for SSH, so it is given the same repository on the web.
    web = parts.scheme in ("http", "https")
    site = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if web else f"https://{host}"
    return f"{BINDER}/git/{quote(f'{site}/{path}', safe='')}/{ref}"


def run(args: argparse.Namespace) -> int:
    address = launch_address(args.url or git_remote(), args.ref)
    for lesson in course.lessons(args.lang):
        print(f"{lesson.stem}  {address}?urlpath={quote(f'lab/tree/{lesson}', safe='')}")
    return 0
