"""The folder that remembers each finished run, so that an interrupted design can be resumed."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from engine.errors import InputError
from engine.files import replacing
from engine.simulators.external.run import Outcome
from engine.wording import printable

FORMAT = 1


@dataclass(frozen=True)
class Journal:
    """The folder of a design's finished runs.

    `journal.json` names the design, `outcomes/` has a file per finished run, and `runs/` their working folders.
    """

    folder: Path

    def __reduce__(self) -> tuple[Callable[[str], Journal], tuple[str]]:
        """Travel as text, since a node of another system cannot make this one's kind of path."""
        return _journal_at, (str(self.folder),)

    @property
    def exists(self) -> bool:
        return (self.folder / "journal.json").is_file()

    def begin(self, design: str) -> None:
        """Create the journal for the design with this fingerprint, or check that it belongs to that design."""
        header = json.dumps({"format": FORMAT, "design": design}).encode()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not self.exists:
                if any(path.suffix != ".partial" for path in self.folder.iterdir()):
                    raise InputError(
                        f"{self.folder} holds other files. Choose a new or empty folder for the journal.", "journal"
                    )
                with replacing(self.folder / "journal.json") as file:
                    file.write(header)
            elif (self.folder / "journal.json").read_bytes() != header:
                raise InputError(f"{self.folder} is the journal of another design.", "journal")
            (self.folder / "outcomes").mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot keep a journal in {self.folder}: {error.strerror}. Choose another.") from error

    def outcome(self, row: int) -> Outcome | None:
        try:
            match json.loads(self._file(row).read_bytes()):
                case {"simulator": str(simulator), "outputs": dict(outputs), "failure": str(failure)}:
                    return Outcome(simulator, {name: float(value) for name, value in outputs.items()}, failure)
            raise ValueError("not an outcome")
        except FileNotFoundError:
            return None
        except (OSError, ValueError, TypeError, OverflowError, RecursionError) as error:
            raise InputError(f"Cannot read {self._file(row)}. Delete that file to make its run again.") from error

    def record(self, row: int, outcome: Outcome) -> None:
        with replacing(self._file(row)) as file:
            file.write(json.dumps(asdict(outcome)).encode())

    def list_failures(self, lines: Iterable[str]) -> None:
        with replacing(self.folder / "failures.txt") as file:
            file.write("".join(f"{printable(line)}\n" for line in lines).encode())

    def forget(self, row: int) -> None:
        self._file(row).unlink(missing_ok=True)

    def run_folder(self, row: int) -> Path:
        return self.folder / "runs" / str(row)

    @contextmanager
    def claim(self, row: int) -> Iterator[None]:
        """Wait until no other process is making this run, and keep the others waiting until it is recorded."""
        lock = self.folder / "locks" / str(row)
        with FileLock(lock):
            yield
        with suppress(OSError):  # the run is recorded, so nobody needs the lock again
            lock.unlink()

    def _file(self, row: int) -> Path:
        return self.folder / "outcomes" / f"{row}.json"


def _journal_at(folder: str) -> Journal:
    return Journal(Path(folder))
