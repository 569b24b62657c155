<?php

defined('IN_CODE') or exit;

class @NAME@Variant_processGame extends processGame
{
@if opening@
	// The game opens with builds, which belong to the first turn.
	protected function changePhase()
	{
		if ($this->phase == 'Pre-game')
		{
			$this->setPhase('Builds');
			$this->archiveTerrStatus();
			return false;
		}
		if ($this->phase != 'Builds' || $this->turn > 0)
			return parent::changePhase();

		// Coming from any other phase, setPhase would start the second turn.
		$this->phase = 'Pre-game';
		return parent::changePhase();
	}
@end@
@if neutrals@

	// A dislodged neutral unit is disbanded at once, and causes no retreat phase.
	protected function updateOwners()
	{
		global $DB;

		$neutral = count($this->Variant->countries) + 1;
		$dislodged = $DB->sql_tabl("SELECT u.id FROM wD_Units u
			INNER JOIN wD_TerrStatus ts ON (ts.gameID = u.gameID AND ts.retreatingUnitID = u.id)
			WHERE u.gameID = ".$this->id." AND u.countryID = ".$neutral);
		while ($unit = $DB->tabl_row($dislodged))
		{
			$DB->sql_put("UPDATE wD_TerrStatus SET retreatingUnitID = NULL WHERE gameID = ".$this->id." AND retreatingUnitID = ".$unit[0]);
			$DB->sql_put("DELETE FROM wD_Units WHERE id = ".$unit[0]);
		}
		parent::updateOwners();
	}
@end@
@if rebuild@

	// As each Spring begins, an army appears in every empty centre that is still neutral.
	protected function cleanTerrStatus()
	{
		global $DB;

		parent::cleanTerrStatus();
		if ($this->turn % 2) return;

		$empty = $DB->sql_tabl("SELECT terrID, countryID FROM wD_TerrStatus
			WHERE terrID IN (SELECT id FROM wD_Territories WHERE supply = 'Yes' AND type <> 'Sea' AND mapID = ".$this->Variant->mapID.")
				AND gameID = ".$this->id." AND occupyingUnitID IS NULL AND countryID = ".(count($this->Variant->countries) + 1));
		while ($centre = $DB->tabl_row($empty))
		{
			$DB->sql_put("INSERT INTO wD_Units SET type = 'Army', terrID = ".$centre[0].", countryID = ".$centre[1].", gameID = ".$this->id);
			$DB->sql_put("UPDATE wD_TerrStatus SET occupyingUnitID = LAST_INSERT_ID() WHERE gameID = ".$this->id." AND terrID = ".$centre[0]);
		}
	}
@end@
}
