<?php

defined('IN_CODE') or exit;

class @NAME@Variant_processMembers extends processMembers
{
	// The count needs somewhere to put the neutral's units and centres.
	function countUnitsSCs()
	{
		$neutral = count($this->Game->Variant->countries) + 1;
		$this->ByCountryID[$neutral] = new stdClass();
		parent::countUnitsSCs();
		unset($this->ByCountryID[$neutral]);
	}
}
