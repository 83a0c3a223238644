"""The report as it will read, on white whatever the theme."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QImage, QPalette
from PySide6.QtWidgets import QTextBrowser

from engine.jobs import Job, Progress
from guiapp.project import Project
from guiapp.report import previewing

_WIDTH = 790


@dataclass(frozen=True)
class Rendered:
    html: str
    images: dict[str, QImage]


def rendering(project: Project, pixel_ratio: float) -> Job[Rendered]:
    preview, images = (yield from previewing(project, pixel_ratio)), {}
    for name, contents in preview.images.items():
        yield Progress("Preparing the preview", 1.0)
        images[name] = QImage.fromData(contents)
    return Rendered(preview.html, images)


class Preview(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._images: dict[str, QImage] = {}
        self.setAccessibleName("Preview of the report")
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.Base, QColor("white"))
        palette.setColor(QPalette.ColorRole.Text, QColor("#1f2933"))
        self.setPalette(palette)
        self.document().setDocumentMargin(24)
        self.setMinimumWidth(400)
        self.setMaximumWidth(_WIDTH)

    def show_report(self, report: Rendered) -> None:
        self._images = report.images
        self.document().clear()
        self.setHtml(report.html)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Supply only the report's own images, never a file."""
        return self._images.get(QUrl(name).toString())
