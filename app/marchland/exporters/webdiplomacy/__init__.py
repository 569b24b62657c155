"""Writing a variant's folder for a site that runs webDiplomacy or vDiplomacy."""
