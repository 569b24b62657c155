<?php

defined('IN_CODE') or exit;

class @NAME@Variant_adjudicatorPreGame extends adjudicatorPreGame
{
	protected $countryUnits = @UNITS@;
@if owners@

	// These centres do not start in the hands of their home power.
	protected function assignTerritories()
	{
		global $DB, $Game;

		parent::assignTerritories();
		@OWNERS@
	}
@end@
@if no_units@

	protected function assignUnits() { }
@end@

	// A unit that starts at sea, or on land that nobody owns, needs a status for its territory too.
	protected function assignUnitOccupations()
	{
		global $DB, $Game;

		$DB->sql_put("INSERT IGNORE INTO wD_TerrStatus (gameID, countryID, terrID)
			SELECT gameID, 0, ".$Game->Variant->deCoastSelect('u.terrID')." FROM wD_Units u WHERE gameID = ".$Game->id);
		parent::assignUnitOccupations();
	}
}
