"""A module for each public function, under its name. The subpackages hold what several of them share."""
