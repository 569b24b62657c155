<?php

defined('IN_CODE') or exit;

require_once 'variants/install.php';

// Name, type, supply centre, country, and the unit's place on the large map and on the small one.
// The classes name territories by their position in this list, so add new ones at its end.
$territoryRawData=@TERRITORIES@;

// From, to, whether fleets pass, and whether armies do.
$bordersRawData=@BORDERS@;

// Another variant may have been installed in the same request.
InstallTerritory::$Territories = array();
$places = array();
foreach ($territoryRawData as $row)
	$places[$row[0]] = new InstallTerritory($row[0], $row[1], $row[2], $row[3], $row[4], $row[5], $row[6], $row[7]);
foreach ($bordersRawData as $row)
	$places[$row[0]]->addBorder($places[$row[1]], $row[2], $row[3]);

InstallTerritory::runSQL($this->mapID);
@if one_way@

// The installer makes every border go both ways. These go one way only.
global $DB;
@CLOSINGS@

@end@
InstallCache::terrJSON($this->territoriesJSONFile(), $this->mapID);
