"""Findings as a column of sentences."""

from collections.abc import Iterator, Sequence
from html import escape

from PySide6.QtWidgets import QTextBrowser

from engine.wording import counted
from guiapp.findings.sentences import Finding
from guiapp.findings.summary import Topic
from guiapp.window.theme import theme

_MOST_NOTES = 12


class Findings(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Findings")
        self.setTabChangesFocus(True)
        self.setMinimumWidth(240)
        self.document().setDocumentMargin(12)

    def tell(self, findings: Sequence[Finding], headlines: int = 0) -> None:
        """Show findings. The first sentences may stand out as headlines, and the warnings follow them at once."""
        colours, told = theme.colours, [finding.text for finding in findings if not finding.warning]
        parts = [_paragraph(text, "font-size:large; font-weight:600") for text in told[:headlines]]
        parts += [_paragraph(f"⚠ {text}", f"color:{colours.warning}") for text, warning in findings if warning]
        parts += [_paragraph(text) for text in told[headlines:]]
        self.setHtml("".join(parts))

    def answer(self, topics: Sequence[Topic], notes: Sequence[str]) -> None:
        """Show each question above its answer. The last is on trust, and comes first if it has warnings."""
        parts = []
        for question, findings in sorted(topics, key=lambda topic: topic is not topics[-1] or not _warns(topic)):
            parts.append(_paragraph(question, f"font-weight:600; margin-bottom:1px; color:{theme.colours.accent}"))
            parts.append(_paragraph(" ".join(text for text, warning in findings if not warning)))
            parts += [
                _paragraph(f"⚠ {text}", f"color:{theme.colours.warning}") for text, warning in findings if warning
            ]
        self.setHtml("".join([*parts, *_notes(notes)]))


def _notes(notes: Sequence[str]) -> Iterator[str]:
    muted, more = f"color:{theme.colours.muted}", len(notes) - _MOST_NOTES
    yield from [_paragraph("Notes", f"{muted}; font-weight:600; margin-top:16px")] * bool(notes)
    yield from (_paragraph(text, muted) for text in notes[:_MOST_NOTES])
    yield from [_paragraph(f"More > Tables has {counted(more, 'more note')}.", muted)] * (more > 0)


def _warns(topic: Topic) -> bool:
    return any(finding.warning for finding in topic.findings)


def _paragraph(text: str, style: str = "") -> str:
    return f'<p style="white-space:pre-wrap; margin-top:0; margin-bottom:8px; {style}">{escape(text)}</p>'
