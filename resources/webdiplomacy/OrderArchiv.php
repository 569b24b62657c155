<?php

defined('IN_CODE') or exit;

class @NAME@Variant_OrderArchiv extends OrderArchiv
{
	public function __construct()
	{
		parent::__construct();
		$this->countryIDToName[count($this->countryIDToName) + 1] = @NEUTRAL@;
	}
}
