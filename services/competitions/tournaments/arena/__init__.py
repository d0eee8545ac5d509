"""An arena: for a set time, whoever is present and free is paired. Each wave is kept as a round."""
