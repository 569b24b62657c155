<?php

defined('IN_CODE') or exit;

class @NAME@Variant_processOrderBuilds extends processOrderBuilds
{
	// A power gets a build for each centre beyond its units, as far as it has empty centres of any kind.
	public function create()
	{
		global $DB, $Game;

		$sites = array_fill_keys(array_keys($Game->Members->ByCountryID), 0);
		$counts = $DB->sql_tabl("SELECT countryID, COUNT(*) FROM wD_TerrStatus
			WHERE occupyingUnitID IS NULL AND gameID = {$Game->id}
				AND terrID IN (SELECT id FROM wD_Territories WHERE supply = 'Yes' AND mapID = {$Game->Variant->mapID})
			GROUP BY countryID");
		while ($count = $DB->tabl_row($counts))
			$sites[$count[0]] = (int)$count[1];

		foreach ($Game->Members->ByCountryID as $country => $Member)
		{
			$change = min($Member->supplyCenterNo - $Member->unitNo, $sites[$country]);
			$type = $change > 0 ? 'Build Army' : 'Destroy';
			for ($left = abs($change); $left > 0; $left--)
				$DB->sql_put("INSERT INTO wD_Orders SET type = '$type', countryID = $country, gameID = {$Game->id}");
		}
	}
}
