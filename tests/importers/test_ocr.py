"""Reading lettering with the real models."""

import os
import socket

import pytest
import shapely
from PIL import Image, ImageDraw, ImageFont

from marchland.importers import ocr

pytestmark = pytest.mark.skipif(not ocr.is_installed(), reason="needs the extra ocr")


def test_words_are_read_in_place_whichever_way_they_run_and_with_no_network(monkeypatch):
    monkeypatch.delattr(socket, "socket")
    image, font = Image.new("RGB", (260, 160), "wheat"), ImageFont.load_default(16)
    ImageDraw.Draw(image).text((20, 20), "North Sea", "black", font)
    for left, turn, name in ((150, 90, "Portugal"), (210, -90, "Sweden")):
        ImageDraw.Draw(strip := Image.new("RGB", (90, 24), "wheat")).text((8, 2), name, "black", font)
        image.paste(strip.rotate(turn, expand=True), (left, 50))
    lines = {line.text: line for line in ocr.read_text(image)}
    assert lines.keys() == {"North Sea", "Portugal", "Sweden"}
    north, sea = lines["North Sea"].words
    assert north.box.contains(shapely.Point(35, 30)) and not north.box.contains(shapely.Point(82, 30))
    assert sea.box.contains(shapely.Point(82, 30)) and lines["Sweden"].box.contains(shapely.Point(222, 85))
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_a_blank_picture_has_no_text():
    assert ocr.read_text(Image.new("RGB", (40, 20), "white")) == []
