<?php

defined('IN_CODE') or exit;

class @NAME@Variant_drawMap extends drawMap
{
	protected $countryColors = @FILLS@;

	// The colours of the names, which are drawn last, when the palette may be full.
	protected $nameColors = @INKS@;

	protected function resources()
	{
		$size = $this->smallmap ? 'small' : '';
		return array(
			'map' => 'variants/@NAME@/resources/'.$size.'map.png',
			'names' => 'variants/@NAME@/resources/'.$size.'mapNames.png',
			'standoff' => 'images/icons/cross.png',
			'fleet' => 'contrib/'.$size.'fleet.png',
			'army' => 'contrib/'.$size.'army.png'
		);
	}

	// The site's own limit is too low for a large map.
	protected function loadImages()
	{
		ini_set('memory_limit', '128M');
		parent::loadImages();
	}

	// Reserve the colours that are needed later. A land's entry would not do, since it changes with its owner.
	protected function loadColors()
	{
		parent::loadColors();
		foreach (array_merge($this->nameColors, $this->countryColors) as $color)
			$this->reserved[implode(',', $color)] = imagecolorallocate($this->map['image'], $color[0], $color[1], $color[2]);
	}

	protected $reserved = array();
@if flood_fill@

	// There are more lands than palette entries, so each is filled from a point in each of its parts.
	public function colorTerritory($terrID, $countryID)
	{
		$parts = $this->smallmap ? $this->smallLandParts : $this->landParts;
		if (!isset($this->countryColors[$countryID], $parts[$terrID])) return;

		foreach ($parts[$terrID] as $at)
			imagefill($this->map['image'], $at[0], $at[1], $this->reserved[implode(',', $this->countryColors[$countryID])]);
	}

	protected $landParts = @PARTS@;

	protected $smallLandParts = @SMALL_PARTS@;
@end@
}
