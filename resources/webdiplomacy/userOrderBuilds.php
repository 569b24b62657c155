<?php

defined('IN_CODE') or exit;

class @NAME@Variant_userOrderBuilds extends userOrderBuilds
{
	// A power may build in any empty centre that it owns.
	protected function toTerrIDCheck()
	{
		if ($this->type == 'Build Army')
			$suits = "site.type <> 'Sea' AND site.coast <> 'Child'";
		elseif ($this->type == 'Build Fleet')
			$suits = "site.type <> 'Land' AND site.coast <> 'Parent'";
		else
			return parent::toTerrIDCheck();

		$this->toTerrID = (int)$this->toTerrID;
		return $this->sqlCheck("SELECT site.id FROM wD_Territories site
			INNER JOIN wD_Territories centre ON (centre.mapID = site.mapID AND centre.id = site.coastParentID)
			INNER JOIN wD_TerrStatus ts ON (ts.gameID = ".$this->gameID." AND ts.terrID = centre.id)
			WHERE site.mapID = ".MAPID." AND site.id = ".$this->toTerrID." AND ".$suits."
				AND centre.supply = 'Yes' AND ts.occupyingUnitID IS NULL AND ts.countryID = ".$this->countryID);
	}
}
