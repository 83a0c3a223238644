"""The programs whose files say what their columns are. To add one, add it to `EXPORTERS`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine.diagnostics import warning
from engine.runs.options import Role
from engine.runs.table import Column, Raw, Source
from engine.wording import counted

NETLOGO_RUN, NETLOGO_STEP = "[run number]", "[step]"
_DAKOTA_RESPONSE = r"(response_fn|obj_fn|least_sq_term|nln_(in)?eq_con)(_\d+)?"


@dataclass(frozen=True)
class Exporter:
    """A program's way of naming columns. Every pattern but the banner must fit a whole name."""

    name: str
    signs: tuple[str, ...] = ()  # its files have a column that fits each of these,
    banner: str = ""  # or this in their first lines
    roles: Mapping[str, Role] = field(default_factory=dict)  # the first that fits decides
    first_output: str = ""  # the other columns are outputs from the first that fits this,
    earlier: Role | None = "input"  # and have this role before it
    finished: tuple[str, str] | None = None  # a column, and what it holds for a run whose outputs count

    def wrote(self, names: Sequence[str], source: Source) -> bool:
        if source.exporter:
            return source.exporter == self.name
        if self.banner:
            return bool(re.search(self.banner, "\n".join(source.first_lines), re.M))
        return bool(self.signs) and all(any(re.fullmatch(sign, name) for name in names) for sign in self.signs)

    def roles_of(self, names: Sequence[str]) -> list[Role | None]:
        fitting = (j for j, name in enumerate(names) if name and re.fullmatch(self.first_output, name))
        first = next(fitting, 0)
        return [
            next((role for pattern, role in self.roles.items() if re.fullmatch(pattern, name)), None)
            or (None if not first else "output" if j >= first else self.earlier)
            for j, name in enumerate(names)
        ]


EXPORTERS = (
    Exporter(
        "Dakota",
        (f"(eval|mcmc)_id|{_DAKOTA_RESPONSE}",),
        roles={"(eval|mcmc)_id|interface": "id"},
        first_output=_DAKOTA_RESPONSE,
    ),
    Exporter(
        "NetLogo BehaviorSpace",
        (re.escape(NETLOGO_RUN), re.escape(NETLOGO_STEP)),
        roles={re.escape(NETLOGO_RUN): "id", re.escape(NETLOGO_STEP): "ignored"},
        first_output=re.escape(NETLOGO_STEP),
    ),
    Exporter("ANSYS Workbench", roles={"Name": "id"}),
    Exporter("SimLab", roles={".*": "input"}),
    # Swept parameters have plain names, and results have descriptions.
    Exporter("COMSOL", banner=r"^\W*%.*COMSOL", first_output=r"(?!\w+( \(.*\))?$).*", earlier=None),
    Exporter(
        "Optuna",
        ("number", r"value|values_.+", "params_.+"),
        roles={"number|": "id", "value|values_.+": "output", "params_.+": "input", ".*": "ignored"},
        finished=("state", "COMPLETE"),
    ),
    Exporter("Mesa", ("RunId", "iteration"), roles={"RunId|iteration|AgentID": "id", "Step": "ignored"}),
    Exporter(
        "SPOTPY",
        (r"like\d*", "par.+", "chain"),
        roles={r"like\d*|simulation.*": "output", "par.+": "input", "chain": "id"},
    ),
    Exporter("PEST++", ("real_name",), roles={"real_name": "id"}),
    Exporter(
        "jEPlus",
        ("Job_ID", "@@.+@@"),
        roles={"#|Job_ID": "id", "@@.+@@|WeatherFile|ModelFile": "input", r"c\d+:.*": "output", ".*": "ignored"},
    ),
    Exporter(
        "TreeAge",
        ("Iteration", r"(Cost|Effectiveness|NMB) \(.+\)"),
        roles={
            "Iteration": "id",
            r"(Cost|Eff(ectiveness)?|NMB|NHB) \(.+\)": "output",
            r".+ \(.+\)|Optimal Strategy": "ignored",  # trackers, which are also per strategy
            ".+": "input",
        },
    ),
    Exporter("Colibri", ("in:.+", "out:.+"), roles={"in:.+": "input", "out:.+": "output", ".*": "ignored"}),
    Exporter(
        "RAVEN",
        ("ProbabilityWeight", "PointProbability"),
        roles={"prefix": "id", "PointProbability|ProbabilityWeight-.+": "ignored"},
    ),
)


def with_declared_roles(raw: Raw) -> Raw:
    """Give one file's columns the roles that the program which wrote it declares."""
    names, source = (
        [column.name for column in raw.columns],
        raw.sources[0] if raw.sources else Source(name="", sha256=""),
    )
    if not (exporter := next((each for each in EXPORTERS if each.wrote(names, source)), None)):
        return raw
    reason = f"its name or place in a file from {exporter.name}"
    columns = [
        replace(column, role=role, reason=reason) if role and not column.reason else column
        for column, role in zip(raw.columns, exporter.roles_of(names), strict=True)
    ]
    sources = tuple(each.model_copy(update={"exporter": exporter.name}) for each in raw.sources)
    raw = Raw(tuple(columns), sources, raw.diagnostics)
    if exporter.finished and exporter.finished[0] in names:
        return _without_unfinished(raw, columns[names.index(exporter.finished[0])], exporter.finished[1])
    return raw


def _without_unfinished(raw: Raw, state: Column, finished: str) -> Raw:
    unfinished = np.isin(state.values, [k for k, level in enumerate(state.levels) if not level.endswith(finished)])
    if not unfinished.any():
        return raw
    columns = tuple(
        replace(column, values=np.where(unfinished, np.nan, column.values)) if column.role == "output" else column
        for column in raw.columns
    )
    text = f"The {state.name} of {counted(int(unfinished.sum()), 'run')} is not {finished}, so they count as failed."
    return Raw(columns, raw.sources, (*raw.diagnostics, warning("unfinished_runs", text)))
