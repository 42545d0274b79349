"""The public routes, one module an area. A route's function name is its operation id."""
