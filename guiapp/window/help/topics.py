"""The help's topics, as Markdown. Measures, priors and settings are explained by their own declarations."""

import re
from importlib.resources import files

from engine import __version__
from engine.measures.catalogue import MEASURES, Measure
from engine.models.catalogue import MODELS
from engine.models.model import Model
from engine.record import Record
from engine.study import Sampling
from guiapp.pages import STEPS
from guiapp.window.preferences import home
from guiapp.window.widgets.form import bounds_of, title_of

TOPICS = (*STEPS, "measures", "priors", "simulator", "projects", "keyboard", "about")


def text_of(topic: str) -> str:
    """resources/help/TOPIC.md, with each {placeholder} filled in."""
    return (
        (files("resources") / "help" / f"{topic}.md")
        .read_text("utf-8")
        .format(
            measures="\n\n".join(map(_measure, MEASURES.values())),
            models="\n".join(f"- **{_literal(model.title)}.** {_literal(model.summary)}" for model in MODELS.values()),
            priors="\n\n".join(_priors(model) for model in MODELS.values() if model.priors.model_fields),
            sampling=_fields(Sampling),
            version=__version__,
            home=_literal(str(home())),
        )
    )


def heading_of(key: str) -> str:
    """The heading under which a measure or a setting is explained."""
    kinds: list[type[Record]] = [Sampling, *(model.priors for model in MODELS.values())]
    fields = {name: field for kind in kinds for name, field in kind.model_fields.items()}
    return MEASURES[key].name if key in MEASURES else title_of(key, fields[key]) if key in fields else key


def _measure(measure: Measure) -> str:
    unit = f" It is in {measure.unit}." if measure.unit else ""
    return f"### {_literal(measure.name)}\n\n{_literal(measure.meaning)}{unit}"


def _priors(model: Model) -> str:
    return f"## {_literal(model.title)}\n\n{_literal(model.method)}\n\n{_fields(model.priors)}"


def _fields(kind: type[Record]) -> str:
    sections = []
    for name, field in kind.model_fields.items():
        default = ("off", "on")[field.default] if isinstance(field.default, bool) else field.default
        default = f"{default:g}" if isinstance(default, float) else default
        facts = [f"Default: {'automatic' if default is None else default}", bounds_of(field)]
        sections.append(
            f"### {_literal(title_of(name, field))}\n\n"
            f"{_literal(field.description or '')} *{'; '.join(filter(None, facts))}.*"
        )
    return "\n\n".join(sections)


def _literal(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#|&~])", r"\\\1", text)
