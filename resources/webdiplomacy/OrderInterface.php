<?php

defined('IN_CODE') or exit;

class @NAME@Variant_OrderInterface extends OrderInterface
{
	// Let the order form offer what the variant's rules allow.
	protected function jsLoadBoard()
	{
		parent::jsLoadBoard();
		libHTML::$footerIncludes[] = '../variants/@NAME@/resources/rules.js';
@if convoys@
		$this->runAfter('loadModel', 'allowConvoysOnCoasts('.json_encode(libVariant::$Variant->convoyCoasts).');');
@end@
@if anywhere@
		$this->runAfter('loadBoard', 'allowBuildsAnywhere();');
@end@
	}

	private function runAfter($step, $script)
	{
		$call = l_jf($step).'();';
		libHTML::$footerScript = str_replace($call, $call.$script, libHTML::$footerScript);
	}
}
