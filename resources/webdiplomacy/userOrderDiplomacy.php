<?php

defined('IN_CODE') or exit;

class @NAME@Variant_userOrderDiplomacy extends userOrderDiplomacy
{
	protected function typeCheck()
	{
		if ($this->type == 'Convoy' && $this->Unit->type == 'Fleet' && in_array($this->Unit->terrID, $GLOBALS['Variants'][VARIANTID]->convoyCoasts))
			return true;
		return parent::typeCheck();
	}

	// The site's own check may refuse a route along a border that armies cross too.
	protected function checkConvoyPath($start, $end, $through = false, $avoiding = false)
	{
		$route = array_map('intval', $this->convoyPath);
		$fleets = array_slice($route, 1);
		if (!$fleets || $route[0] != $start || in_array($end, $route) || in_array($avoiding ?: -1, $fleets))
			return false;
		if ($through && !in_array($through, $fleets))
			return false;

		$ports = implode(',', $GLOBALS['Variants'][VARIANTID]->convoyCoasts);
		$route[] = (int)$end;
		foreach ($route as $step => $id)
		{
			if ($step == 0)
				$suits = "piece.type = 'Army'";
			elseif ($step <= count($fleets))
				$suits = "piece.type = 'Fleet' AND (place.type = 'Sea' OR place.id IN (".$ports."))";
			else
				$suits = "place.type = 'Coast' AND place.coast <> 'Child'";
			if ($step > 0)
				$suits .= " AND place.id IN (SELECT toTerrID FROM wD_Borders
					WHERE mapID = ".MAPID." AND fromTerrID = ".$route[$step - 1]." AND fleetsPass = 'Yes')";

			if (!$this->sqlCheck("SELECT place.id FROM wD_Territories place
				LEFT JOIN wD_Units piece ON (piece.gameID = ".$this->gameID." AND piece.terrID = place.id)
				WHERE place.mapID = ".MAPID." AND place.id = ".$id." AND ".$suits))
				return false;
		}
		return true;
	}
}
