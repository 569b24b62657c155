@if convoys@
// The order form convoys only at sea, so a coast in which a fleet may convoy passes for one.
function allowConvoysOnCoasts(ids) {
	if (context.phase != 'Diplomacy') return;
	var ports = Units.values()
		.filter(function(unit) { return unit.type == 'Fleet' && ids.indexOf(Number(unit.terrID)) >= 0; })
		.map(function(unit) { return Territories.get(unit.terrID); });
	if (!ports.length) return;

	// vDiplomacy has a type for such a place. webDiplomacy has none.
	var methods = ConvoyGroupClass.prototype, afloat = /Strait/.test(methods.loadFleet) ? 'Strait' : 'Sea';
	function setType(type) { ports.forEach(function(port) { port.type = type; }); }
	setType(afloat);

	// While the form looks for convoys, it must not see the borders that only armies cross.
	function byWater(name, type) {
		var method = methods[name];
		methods[name] = function() {
			var undo = Territories.values().map(function(place) {
				var borders = place.Borders, cache = place.getBorderTerritoriesCache;
				place.Borders = borders.filter(function(border) { return border.f; });
				place.getBorderTerritoriesCache = undefined;
				return function() { place.Borders = borders; place.getBorderTerritoriesCache = cache; };
			});
			setType(type);
			var result = method.apply(this, arguments);
			setType(afloat);
			undo.forEach(function(step) { step(); });
			return result;
		};
	}
	byWater('loadCoasts', 'Coast');
	['loadFleet', 'pathArmyToCoast', 'pathArmyToCoastWithFleet', 'pathArmyToCoastWithoutFleet'].forEach(
		function(name) { byWater(name, afloat); });
}
@end@
@if anywhere@
// The order form offers builds in SupplyCenters, which would hold only home centres.
function allowBuildsAnywhere() {
	if (context.phase != 'Builds') return;
	SupplyCenters = Territories.values().filter(function(site) {
		var centre = site.coastParent;
		return centre.supply && centre.ownerCountryID == context.countryID && !centre.Unit;
	});
}
@end@
