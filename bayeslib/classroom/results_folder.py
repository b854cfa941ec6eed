"""The folder of results. A run replaces only what an earlier run wrote, and only once all is ready."""

import hashlib
import os
import re
import shutil
import tempfile
from pathlib import Path, PurePosixPath

from bayeslib.language import _

GRADEBOOK, REPORT, FEEDBACK = "grades.csv", "report.html", "feedback"
LEDGER = ".bayeslib-written"
UNFINISHED = ".bayeslib-unfinished-"


def page_name(file: str) -> str:
    """Where a submission's feedback goes. It depends on the submission's path alone, never on what is inside.

    >>> page_name("group 2/../hw1 (1).ipynb")
    'feedback/group_2_hw1_1-a5c34ab8e7.html'
    """
    words = re.findall(r"[^\W_]+", str(PurePosixPath(file).with_suffix("")))
    digest = hashlib.sha256(file.encode("utf-8", "surrogatepass")).hexdigest()[:10]
    return f"{FEEDBACK}/{'_'.join(words)[:50] or 'notebook'}-{digest}.html"


class ResultsFolder:
    """Inside `with`, files are written aside. If it ends well they move into place, the gradebook last.

    The ledger has a digest of each file written, so a file that the teacher added or edited is never lost.
    """

    def __init__(self, folder: Path, submissions: Path, fingerprint: str) -> None:
        pages, source = (folder / FEEDBACK).resolve(), submissions.resolve()
        if (
            folder.resolve().is_relative_to(source)
            or pages.is_relative_to(source)
            or source.is_relative_to(pages)
        ):
            message = _("The results would be mixed with the submissions in {path}. Choose another --out.")
            raise ValueError(message.format(path=submissions))
        self.folder, self._fingerprint = folder, fingerprint
        ledger = folder / LEDGER
        self._earlier = set(ledger.read_text("ascii", "replace").split()) if ledger.is_file() else set()
        self._written: dict[str, str] = {}
        self._require_replaceable(GRADEBOOK)
        self._require_replaceable(REPORT)

    def __enter__(self) -> "ResultsFolder":
        self.folder.mkdir(parents=True, exist_ok=True)
        for abandoned in self.folder.glob(f"{UNFINISHED}*"):
            shutil.rmtree(abandoned)
        self._aside = Path(tempfile.mkdtemp(prefix=UNFINISHED, dir=self.folder))
        (self._aside / FEEDBACK).mkdir()
        return self

    def write(self, name: str, text: str) -> None:
        self._require_replaceable(name)
        content = text.encode("utf-8", "replace")  # A file's name, or JSON, can hold half a character.
        (self._aside / name).write_bytes(content)
        self._written[name] = self._digest(name, content)

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        try:
            if kind is None:
                self._move_into_place()
        finally:
            shutil.rmtree(self._aside, ignore_errors=True)

    def _move_into_place(self) -> None:
        (self.folder / FEEDBACK).mkdir(exist_ok=True)
        # If this is interrupted, the next run must know the old files and the new.
        self._keep_ledger(self._earlier | set(self._written.values()))
        for path in list((self.folder / FEEDBACK).iterdir()):
            if (name := f"{FEEDBACK}/{path.name}") not in self._written and self._is_ours(name):
                path.unlink()
        for name in sorted(self._written, key=lambda name: name == GRADEBOOK):
            os.replace(self._aside / name, self.folder / name)
        self._keep_ledger(set(self._written.values()))

    def _keep_ledger(self, digests: set[str]) -> None:
        (self._aside / LEDGER).write_text("\n".join(sorted(digests)), "ascii")
        os.replace(self._aside / LEDGER, self.folder / LEDGER)

    def _digest(self, name: str, content: bytes) -> str:
        return hashlib.sha256(os.fsencode(f"{self._fingerprint}/{name}/") + content).hexdigest()[:24]

    def _is_ours(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and self._digest(name, path.read_bytes()) in self._earlier

    def _require_replaceable(self, name: str) -> None:
        if os.path.lexists(self.folder / name) and not self._is_ours(name):
            message = _(
                "{path} has been edited, or is not from grading this handout, so it is not overwritten. "
                "Rename it, or choose another --out."
            )
            raise ValueError(message.format(path=self.folder / name))
