"""Reading the lettering in a picture, offline, with RapidOCR: the extra `ocr`."""

import math
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageOps
from shapely import Polygon
from shapely.affinity import affine_transform

from marchland.mapgen.inputs import Progress, no_progress

HOW_TO_INSTALL = 'To read them, start Marchland with run.py, or run pip install ".[ocr]" in its folder.'
SURE = 0.9
"""A word with less confidence than this should be checked."""

_PIXELS, _MAX_ZOOM = 5_000_000, 2.5
"""A picture is resized to this many pixels, which bounds the time and makes small print legible."""
_STRIDE, _HEIGHT = 32, 48
"""The detector's input is a multiple of the first each way. The recogniser's is as high as the second."""
LEGIBLE = 0.6
_MARGIN, _STRETCH = 0.13, 1.2
"""Small print runs together, so a line is stretched before it is read."""
_WORD = re.compile(r"\(\w[^()]*\)|\w+[a-z]{2}(?<!Mac)(?=[A-HJ-Z])|\w+(?:[-'’.&]\w+)*[.-]?|&")
"""A line that runs beside a word is read as a stroke or as half a bracket, which this leaves out."""

Corners = NDArray[np.float64]


class Word(NamedTuple):
    text: str
    box: Polygon
    """The rectangle round it, at any angle, in the picture's pixels. It starts at the word's top left."""
    confidence: float
    """From 0 to 1: that of its least certain character."""


class TextLine(NamedTuple):
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def box(self) -> Polygon:
        first, last = (self.words[end].box.exterior.coords for end in (0, -1))
        return Polygon([first[0], last[1], last[2], first[3]])

    @property
    def confidence(self) -> float:
        return min(word.confidence for word in self.words)

    def transformed(self, matrix: Sequence[float]) -> "TextLine":
        """Move it by a matrix, as shapely's `affine_transform` takes it."""
        return TextLine(tuple(word._replace(box=affine_transform(word.box, matrix)) for word in self.words))


class _Reading(NamedTuple):
    text: str
    confidences: list[float]
    places: list[float]
    """The middle of each character, as a fraction of the line's length."""

    def score(self, par: float) -> float:
        return sum(confidence - par for confidence in self.confidences)


def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def read_text(image: Image.Image, progress: Progress = no_progress) -> list[TextLine]:
    """Return each line of text in an opaque picture, from the top down. Call `is_installed` first."""
    progress(0, "Finding the names")
    boxes, lines = _detect(image := image.convert("RGB")), []
    for done, box in enumerate(boxes):
        progress(0.5 + 0.5 * done / len(boxes), "Reading the names")
        lines += _read_box(image, box)
    return lines


def _detect(image: Image.Image) -> Corners:
    zoom = min(math.sqrt(_PIXELS / (image.width * image.height)), _MAX_ZOOM)
    width, height = (max(1, round(side * zoom / _STRIDE)) * _STRIDE for side in image.size)
    resized = image.resize((width, height), Image.Resampling.BICUBIC)
    boxes = _engine()(resized, use_rec=False).boxes
    return np.reshape([] if boxes is None else boxes, (-1, 4, 2)) * np.divide(image.size, resized.size)


def _read_box(image: Image.Image, box: Corners) -> list[TextLine]:
    """A border may spoil a letter, or the box may leave one out, so a doubtful line is cut out again."""

    def read(corners: Corners, before: float = 0, margin: float = 0) -> tuple[_Reading, Corners]:
        cut = _cut_out(image, _grown(corners, before + margin, margin, margin))
        return _recognise(cut), _grown(corners, before + margin, margin, 0)

    first, corners = max(map(read, _ways_up(box)), key=lambda each: each[0].score(LEGIBLE))
    tries = [(first, corners)]
    if len(first.text) > 1 and min(first.confidences) < SURE:
        tries += [read(corners, margin=margin) for margin in (-_MARGIN, _MARGIN)]
    if re.match(r"\W?[a-z]{3}", first.text):
        tries += [read(corners, before) for before in (0.5, 1)]
    reading, corners = max(tries, key=lambda each: (bool(each[0].text), each[0].score(SURE)))
    words = tuple(_words(reading, corners))
    return [TextLine(words)] if words and reading.score(LEGIBLE) > 0 else []


def _grown(corners: Corners, before: float, after: float, beside: float) -> Corners:
    """Move a box's sides outwards, by fractions of its height."""
    along, down = corners[1] - corners[0], corners[3] - corners[0]
    along *= math.hypot(*down) / math.hypot(*along)
    return (
        corners + np.outer((-before, after, after, -before), along) + np.outer((-1, -1, 1, 1), beside * down)
    )


def _ways_up(box: Corners) -> list[Corners]:
    """Return the box's corners from each that may be the text's top left. Tall text may run up or down."""
    tallness = math.dist(box[0], box[3]) / math.dist(box[0], box[1])
    return [box] * (tallness < 2) + [np.roll(box, turn, axis=0) for turn in (1, -1) if tallness > 1.2]


def _cut_out(image: Image.Image, corners: Corners) -> Image.Image:
    length, height = (math.ceil(math.dist(corners[0], corners[end])) for end in (1, 3))
    zoom = math.ceil(_HEIGHT / height)
    quad = corners[[0, 3, 2, 1]].ravel().tolist()
    upright = image.transform(
        (length * zoom, height * zoom), Image.Transform.QUAD, quad, Image.Resampling.BICUBIC
    )
    grey = ImageOps.autocontrast(upright.convert("L"))
    return grey.resize((math.ceil(_STRETCH * _HEIGHT * length / height), _HEIGHT)).convert("RGB")


def _recognise(line: Image.Image) -> _Reading:
    read = _engine().recognize_txt([np.asarray(line)])
    text, details = read.txts[0], read.word_results[0]
    if not text.strip():
        return _Reading("", [], [])
    letters = [index for index, character in enumerate(text) if not character.isspace()]
    columns = np.interp(range(len(text)), letters, np.concatenate(details.word_cols))
    return _Reading(text, details.confs, ((columns + 0.5) / details.line_txt_len).tolist())


def _words(reading: _Reading, corners: Corners) -> Iterator[Word]:
    text, confidences, places = reading
    along = corners[1] - corners[0]
    margin = 0.4 * math.dist(corners[0], corners[3]) / math.hypot(*along)
    for match in _WORD.finditer(text):
        first, last = match.span()
        start, end = max(0, places[first] - margin), min(1, places[last - 1] + margin)
        box = shapely.Polygon(corners[[0, 0, 3, 3]] + np.outer((start, end, end, start), along))
        # A line that touches a letter is read as an accent, but seldom with confidence.
        letters = (
            letter if confidence > SURE else unicodedata.normalize("NFD", letter)[0]
            for letter, confidence in zip(match[0], confidences[first:last], strict=True)
        )
        yield Word(_mend_strokes("".join(letters)), box, min(confidences[first:last]))


def _mend_strokes(word: str) -> str:
    """In many typefaces I and l are the same stroke, so choose by their place in the word.

    A stroke or a ring before a capital is a line or a dot.
    """
    word = re.sub(r"^[a-zOQ\d](?=[A-Z][a-z]{2})|^[A-Z](?=[A-Z][a-z]{3})", "", word)
    return re.sub(r"^l(?=[b-df-hj-np-tv-xz][a-z])", "I", re.sub(r"(?<=[a-z])I(?=[a-z]|$)", "l", word))


@cache
def _engine() -> Any:
    # ONNX Runtime reports to Microsoft unless it finds this as it loads. Windows needs the call too.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    # RapidOCR downloads a model that it misses, unless it is given the model's path.
    models = Path(rapidocr.__file__).parent / "models"
    return rapidocr.RapidOCR(
        params={
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Global.return_word_box": True,
            "Global.log_level": "critical",
            "Det.limit_side_len": _STRIDE,
            "Det.box_thresh": 0.3,  # The default loses curved names, which fill little of their box.
            "Det.use_dilation": False,
            "Rec.rec_img_shape": [3, _HEIGHT, 2 * _HEIGHT],  # The default pads a word to a sentence's width.
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
