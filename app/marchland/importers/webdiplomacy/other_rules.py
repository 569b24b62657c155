"""Methods of a variant's classes that give the map no rule: harmless ones, and rules that cannot be played.

A row has the start of a class's name, a pattern for a method's name, and one for its text as `rules`
condenses it. An empty one matches all.
"""

TOPICS = {
    "adjudicatorPreGame": "the opening position",
    "processGame": "the order of phases or the owners of centres",
    "processMembers": "victory or the count of centres",
    "processMember": "scoring",
    **dict.fromkeys(("userOrderBuilds", "processOrderBuilds", "adjudicatorBuilds"), "builds"),
    **dict.fromkeys(("userOrderRetreats", "processOrderRetreats", "adjudicatorRetreats"), "retreats"),
    **dict.fromkeys(("userOrderDiplomacy", "processOrderDiplomacy"), "moves"),
}
"""What each of the site's classes decides. All others whose name starts with `adj` decide battles."""
BOOKKEEPING = (
    # Kinds of method that mend the site's own workings, or carry out a rule that is read elsewhere.
    ("", "__construct", ""),
    ("", "", r"function(\w+)\(\)\{(return)?parent::\1\(\);\}$"),
    ("adjudicatorPreGame", "assignTerritories", r"\(\$Game->id,0,\$\w+\)"),
    ("adjudicatorPreGame", "assignUnitOccupations|balanceChances|userCountries|assignCountries", ""),
    ("adjudicatorPreGame", "adjudicate|assignUnits", "Variant-Data"),
    ("processGame", "process", r"orderStatus!=None(?!.*INSERT)"),
    ("processGame", "setPhase", "wipeCache"),
    ("processGame", "updateOwners", r"countries\)\+1.*SETretreatingUnitID=NULL"),
    ("processGame", "changePhase", "missedPhases"),
    ("processMembers", "countUnitsSCs", r"^(?!.*UPDATE).*countries\)\+1"),
    ("processMembers", "checkForWinner|check_for_Winner.*", r"maxTurns|\$maxSC"),
    ("processOrderBuilds", "apply", "type=Destroy"),
    ("processOrderDiplomacy", "create", "ORDERBYu.type,t.name"),
    ("userOrderDiplomacy", "checkConvoyPath", ""),
    ("userOrderDiplomacy", "supportMoveFromTerrCheck", r"\{returntrue;\}$"),
    ("adjudicatorDiplomacy", "adjudicate", "moveType=HoldWHEREmoveType=SupportmoveANDgameID.*NOTIN"),
)
_BIDDING = "the powers bid for their home centres"
_ONE_BUILD = "each power opens with one build, and keeps only that centre"
_CANAL = "a canal that fleets pass only when an order permits it"
UNPLAYABLE = (
    ("process", "", r"countries\)\+1.*ORDERBYRAND\(\)", "a unit that appears and moves at random"),
    ("processOrderDiplomacy", "apply", "DELETEFROMu.*retreatingUnitID", "dislodged units never retreat"),
    ("processOrderDiplomacy", "", "turn==0.*type=SupportMove", _BIDDING),
    ("", "", "viaConvoy=No,o.fromTerrID=o.toTerrID|isTransSibOrderSet|TSR", "moves by railway"),
    ("adjudicatorDiplomacy", "", r"SETcountryID=\d+WHEREcountryID=\d", "some powers fight as one"),
    ("adj", "", r"\$min\+=0\.5", "some units fight at a greater strength"),
    ("", "", r"turn-2\)ANDtype=Wait", "some builds must be announced a year ahead"),
    ("", "", r"supplyCenterNo\+1|[rR]ussianEMR", "a power may keep one more unit than it has centres"),
    ("processMembers", "", r"supplyCenterNo--", "a centre that does not count for one power"),
    ("processMember", "", r"(?i)makeBet|PotShare|functionunitCount", "its own scoring"),
    (
        "processMembers",
        "checkForWinner",
        r"wD_MovesArchive.*success=Yes",
        "victory by a move to certain places",
    ),
    ("processGame", "updateOwners", r"Builds&&\$this->turn==0.*DELETEFROMwD_TerrStatus", _ONE_BUILD),
    ("processGame", "process", r"phase==Diplomacy&&\$this->turn==1\)\{parent::process", _BIDDING),
    ("OrderInterface", "", r"/initialbuild\.js", "limits on the opening builds"),
    ("OrderInterface", "", r"/build_\w+\.js", "limits on the builds in some centres"),
    ("processGame", "updateOwners", r"turn!=0.*INNERJOINwD_Moves", _BIDDING),
    (
        "processGame",
        "updateOwners",
        r"count\(\*\).*SETcountryID=0",
        "a centre that is lost with a power's last other",
    ),
    ("userOrderBuilds", "toTerrIDCheck", r"turn==0.*returnfalse", "limits on the opening builds"),
    (
        "userOrderBuilds",
        "",
        r"^(?!.*(turn==0|BuildFleet)).*type==BuildArmy",
        "only armies may be built",
    ),
    (
        "userOrderBuilds",
        "toTerrIDCheck",
        r"type==Destroy[^;]*toTerrID[^;]*returnfalse",
        "units in some provinces may not be disbanded",
    ),
    ("userOrderRetreats", "toTerrIDCheck", r"Unit->type=Army;", "fleets retreat only where armies could"),
    (
        "",
        "",
        r"(?i)suez(Move|Order)|\$this->viaConvoyOptions\[\]=No|UPDATEwD_UnitsuSETu\.countryID=\d",
        _CANAL,
    ),
    ("Chatbox", "", r"(?i)grey|anonym", "anonymous messages"),
)
