"""A command and a settings file that give the same numbers again."""

import re
import shlex
from collections.abc import Callable, Iterator
from typing import Any

import tomli_w

from engine.analysis import Analysis
from engine.runs.options import ImportOptions
from engine.runs.proposed import MARK
from engine.runs.table import PASTED, Table
from engine.study import Settings
from engine.wording import number_text
from guiapp.report.document import Block, Code

SETTINGS_FILE, PROJECT_FILE = "settings.toml", "study.stochsense"
_PLAIN_OPTIONS = ("encoding", "separator", "decimal", "header_line", "sheet", "steps", "run_column", "step_column")


def section(analysis: Analysis, number: int = 0) -> Iterator[Block]:
    """Say how to repeat an analysis. One of several has a `number`, which tells its settings file from the others'."""
    name = SETTINGS_FILE.replace(".", f"-{number}.") if number else SETTINGS_FILE
    table, version = analysis.study.table, analysis.result.version
    if from_files := _files_suffice(table):
        words = [*_files(table), *_reading(table.options), "--settings", name]
        yield f"Save the settings below as {name}, in the folder of the runs. There, run:"
    else:
        words = [PROJECT_FILE]
        yield (
            "The runs as they were analysed are kept in the project, and files alone would not restore them. While "
            f"this analysis is the current one, save the project as {PROJECT_FILE}. Then run:"
        )
    yield from _commands(["stochsense", "analyze", *words, "--report", "repeated.html"])
    yield f"With Stochsense {version}, that gives the same numbers on any number of cores. " + (
        "Settings that are not listed have their defaults."
        if from_files
        else "These settings differ from the defaults:"
    )
    yield Code(settings_text(analysis.study.settings), name)


def _commands(words: list[str]) -> Iterator[Block]:
    """Write a command so that every shell takes it; or, if its punctuation prevents that, for two kinds of shell."""

    def line(quote: Callable[[str], str]) -> Code:
        return Code(" ".join(word if re.fullmatch(r"[\w./=-]+", word) else quote(word) for word in words))

    if not any(re.search(r'["$`\\%!\n“”„]', word) for word in words):
        yield line(lambda word: f'"{word}"')
    else:
        yield from (line(shlex.quote), "That is for a POSIX shell. In PowerShell, run:")
        yield line(lambda word: "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'")


def settings_text(settings: Settings) -> str:
    """Write the settings as the file that `--settings` reads. The model and the seed are always stated."""
    compared = settings.in_force(), Settings(model=settings.model)
    stated, defaults = (each.model_dump(mode="json", exclude_none=True) for each in compared)
    changed: dict[str, Any] = {}
    for name, value in stated.items():
        if not isinstance(value, dict):
            changed[name] = value
        elif own := {key: inner for key, inner in value.items() if inner != defaults[name].get(key)}:
            changed[name] = own
    return re.sub(r"\[\n((?: .*,\n)+)\]", _on_one_line, tomli_w.dumps(changed, indent=1))


def _on_one_line(array: re.Match[str]) -> str:
    """Put an array on one line, where tomli-w gives each item its own.

    Its strings hold no line ends, so only the layout changes.
    """
    return "[" + array[1].replace("\n", "").strip(" ,") + "]"


def _files_suffice(table: Table) -> bool:
    """Whether every run came from a file, and the command line can name the files and columns."""
    sources = table.sources
    if not table.raw or not sources or sources[0].appended or MARK in table:
        return False
    all_read = sources[-1].key or sources[-1].rows_before + sources[-1].rows == len(table.raw.columns[0].values)
    named = len({source.name for source in sources}) == len(sources) and all(
        s.encoding or s.sheet or s.format for s in sources
    )
    headings = {column.heading or column.name for column in table.columns}
    known = headings.issuperset([*table.options.roles, *table.options.kinds])
    return bool(all_read and named and known) and sources[0].name != PASTED


def _files(table: Table) -> Iterator[str]:
    for source in table.sources:
        name = f"./{source.name}" if source.name.startswith("-") else source.name
        yield f"--append={name}" if source.appended else name


def _reading(options: ImportOptions) -> Iterator[str]:
    """Write the import options for the command line.

    Each value is joined to its option, so that one which begins with a dash is not taken for another option.
    """
    for name in _PLAIN_OPTIONS:
        if (value := getattr(options, name)) != getattr(ImportOptions(), name):
            yield f"--{name.replace('_', '-')}={'tab' if value == chr(9) else value}"
    yield from (f"--role={name}={role}" for name, role in options.roles.items())
    yield from (f"--kind={name}={kind}" for name, kind in options.kinds.items())
    yield from ["--as-is"] * options.as_is
    for name, label in options.labels.items():
        texts = {"name": label.name, "unit": label.unit, "describe": label.description}
        yield from (f"--{flag}={name}={text}" for flag, text in texts.items() if text)
    if options.failure_values is not None:
        yield from (f"--failure-value={text}" for text in list(map(number_text, options.failure_values)) or ["none"])
