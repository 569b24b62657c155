<?php

defined('IN_CODE') or exit;

class @NAME@Variant extends WDVariant
{
	// Both must be this variant's number in config.php, and no other variant may have it.
	public $id = @NUMBER@;
	public $mapID = @NUMBER@;

	public $name = '@NAME@';
	public $fullName = @TITLE@;
	public $description = @DESCRIPTION@;
	public $author = @AUTHOR@;

	public $countries = @COUNTRIES@;
@if convoys@

	// The coastal territories in which a fleet may convoy.
	public $convoyCoasts = @CONVOYS@;
@end@

	public function __construct()
	{
		parent::__construct();

		@CLASSES@
	}

	public function initialize()
	{
		// Installing wipes whatever map has this number.
		if (class_exists('Config') && isset(Config::$variants[$this->mapID]) && Config::$variants[$this->mapID] != $this->name)
			throw new Exception('Another variant has the number '.$this->mapID.'. Change $id and $mapID in variants/@NAME@/variant.php.');

		parent::initialize();
		$this->supplyCenterTarget = @VICTORY@;
	}
@if neutrals@

	// Neutral units belong to a country after the last, which has no player.
	public function countryID($countryName)
	{
		if ($countryName == @NEUTRAL@)
			return count($this->countries) + 1;
		return parent::countryID($countryName);
	}
@end@

	public function turnAsDate($turn)
	{
		if ($turn == -1) return l_t('Pre-game');
		return @DATE@;
	}

	public function turnAsDateJS()
	{
		return @DATE_SCRIPT@;
	}
}
