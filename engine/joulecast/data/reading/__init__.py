"""From a source's bytes to dated numbers: sources, grids of cells, headers, layouts, observations."""
