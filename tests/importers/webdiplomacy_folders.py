"""A small webDiplomacy variant, written the way the site's variants are.

   North Sea | Cold Sea
Alder  |       | Cedar
-------| Birch | Fen
Dale   |       | Elm
       South Sea
"""

from collections.abc import Mapping
from pathlib import Path

from PIL import Image, ImageDraw

_SEAS = {"North Sea": (0, 0, 200, 60), "Cold Sea": (200, 0, 400, 60), "South Sea": (0, 240, 400, 300)}
_LANDS = {
    "Alder": (0, 60, 130, 150),
    "Birch": (130, 60, 270, 240),
    "Cedar": (270, 60, 400, 120),
    "Dale": (0, 150, 130, 240),
    "Elm": (270, 180, 400, 240),
    "Fen": (270, 120, 400, 180),
}
ARMY_LINKS = "ALD-BIR ALD-DAL BIR-CED BIR-DAL BIR-ELM BIR-FEN CED-FEN ELM-FEN"

INSTALL = """<?php
defined('IN_CODE') or die('No direct access.');
require_once("variants/install.php");

InstallTerritory::$Territories = array();
$countries = $this->countries;
$territoryRawData = array(
    array('Alder', 'Coast', 'Yes', 1, 60, 100, 30, 50),
    array('Birch', 'Coast', 'Yes', 0, 200, 150, 100, 75),
    array('Cedar', 'Coast', 'Yes', 2, 330, 90, 165, 45),
    array('Dale', 'Coast', 'Yes', 1, 60, 200, 30, 100),
    array('Elm', 'Coast', 'Yes', 2, 330, 210, 165, 105),
    array('Fen', 'Land', 'No', 2, 330, 150, 165, 75),
    array('North Sea', 'Sea', 'No', 0, 100, 30, 50, 15),
    array('Cold Sea', 'Sea', 'No', 0, 300, 30, 150, 15),
    array('South Sea', 'Sea', 'No', 0, 200, 270, 100, 135),
    array('Birch (North Coast)', 'Coast', 'No', 0, 200, 70, 100, 35),
    array('Birch (South Coast)', 'Coast', 'No', 0, 200, 230, 100, 115),
);
foreach ($territoryRawData as $row) {
    list($name, $type, $supply, $countryID, $x, $y, $sx, $sy) = $row;
    new InstallTerritory($name, $type, $supply, $countryID, $x, $y, $sx, $sy);
}
$bordersRawData = array(
    array('Alder', 'Birch', 'No', 'Yes'),
    array('Alder', 'Dale', 'No', 'Yes'),
    array('Birch', 'Cedar', 'No', 'Yes'),
    array('Birch', 'Dale', 'No', 'Yes'),
    array('Birch', 'Elm', 'No', 'Yes'),
    array('Birch', 'Fen', 'No', 'Yes'),
    array('Cedar', 'Fen', 'No', 'Yes'),
    array('Elm', 'Fen', 'No', 'Yes'),
    array('North Sea', 'Cold Sea', 'Yes', 'No'),
    array('North Sea', 'Alder', 'Yes', 'No'),
    array('Cold Sea', 'Cedar', 'Yes', 'No'),
    array('South Sea', 'Dale', 'Yes', 'No'),
    array('South Sea', 'Elm', 'Yes', 'No'),
    array('Birch (North Coast)', 'North Sea', 'Yes', 'No'),
    array('Birch (North Coast)', 'Cold Sea', 'Yes', 'No'),
    array('Birch (North Coast)', 'Alder', 'Yes', 'No'),
    array('Birch (North Coast)', 'Cedar', 'Yes', 'No'),
    array('Birch (South Coast)', 'South Sea', 'Yes', 'No'),
    array('Birch (South Coast)', 'Dale', 'Yes', 'No'),
    array('Birch (South Coast)', 'Elm', 'Yes', 'No'),
    // More borders.
);
foreach ($bordersRawData as $row) {
    list($from, $to, $fleets, $armies) = $row;
    InstallTerritory::$Territories[$to]->addBorder(InstallTerritory::$Territories[$from], $fleets, $armies);
}
InstallTerritory::runSQL($this->mapID);
// Afterwards.
"""

VARIANT = """<?php
class WoodsVariant extends WDVariant {
    public $id = 900;
    public $mapID = 900;
    public $name = 'Woods';
    public $fullName = 'The Woods';
    public $description = 'Two clans <b>quarrel</b> over timber.';
    public $author = 'Ann Author';
    public $adapter = 'Ada Adapter';
    public $countries = array('Westmark', 'Eastmark');

    public function __construct() {
        parent::__construct();
        $this->variantClasses['drawMap'] = 'Woods';
        $this->variantClasses['adjudicatorPreGame'] = 'Woods';
        // More classes.
    }
    public function initialize() {
        parent::initialize();
        $this->supplyCenterTarget = 4;
    }
    public function turnAsDate($turn) {
        if ($turn == -1) return "Pre-game";
        else return ($turn % 2 ? "Autumn, " : "Spring, ") . (floor($turn / 2) + 1420);
    }
    // More methods.
}
"""

_PRE_GAME = """<?php
class WoodsVariant_adjudicatorPreGame extends adjudicatorPreGame {
    protected $countryUnits = array(
        'Westmark' => array('Alder' => 'Fleet', 'Dale' => 'Army'),
        'Eastmark' => array('Cedar' => 'Army', 'Elm' => 'Fleet'),
    );
}
"""

_DRAW_MAP = """<?php
class WoodsVariant_drawMap extends drawMap {
    protected $countryColors = array(array(230, 200, 160), array(200, 60, 50), array(50, 80, 190));
    protected function resources() {
        if ($this->smallmap) return array('map' => 'variants/Woods/resources/smallmap.png');
        return array('map' => 'variants/Woods/resources/map.png');
    }
}
"""


def _picture() -> Image.Image:
    picture = Image.new("P", (400, 300))
    picture.putpalette([0, 0, 0, 190, 220, 240, *(part for n in range(6) for part in (230, 200, 160 + n))])
    pen = ImageDraw.Draw(picture)
    for index, box in [*((1, box) for box in _SEAS.values()), *enumerate(_LANDS.values(), 2)]:
        pen.rectangle(box, fill=index, outline=0)
    return picture


def woods(
    parent: Path, changes: Mapping[str, str] | None = None, classes: Mapping[str, str] | None = None
) -> Path:
    """Write the folder. `changes` replaces text in its PHP, and `classes` has the bodies of rule classes."""
    files = {
        "install.php": INSTALL,
        "variant.php": VARIANT,
        "classes/adjudicatorPreGame.php": _PRE_GAME,
        "classes/drawMap.php": _DRAW_MAP,
    }
    for kind, body in (classes or {}).items():
        files[f"classes/{kind}.php"] = f"<?php\nclass WoodsVariant_{kind} extends {kind} {{\n{body}\n}}\n"
        files["variant.php"] = files["variant.php"].replace(
            "// More classes.", f"$this->variantClasses['{kind}'] = 'Woods';\n// More classes."
        )
    for old, new in (changes or {}).items():
        assert any(old in text for text in files.values()), old
        files = {name: text.replace(old, new) for name, text in files.items()}
    folder = parent / "Woods"
    for inner in ("classes", "resources"):
        (folder / inner).mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    _picture().save(folder / "resources/map.png")
    return folder
